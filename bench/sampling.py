"""Checks `learn --sample`: its promise, its time on a large file, and its templates.

Run from the repository's root, after `cargo build --release`:

    python3 bench/sampling.py [promise] [time] [templates] [--corpus FOLDER...]

A corpus folder holds NAME.raw.log and NAME.labels, with the true statement of each line.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from inputs import clock, word
from timing import TELLSET, children_seconds

EPSILON = 0.001
LINES = 300_000

Labelled = list[tuple[str, bytes]]


def tellset(*arguments: object) -> bytes:
    command = [TELLSET, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True).stdout


def sample(log: Path, seed: int, *options: object) -> int:
    """Samples `log`, and returns how many records were drawn."""
    found = json.loads(
        tellset("learn", log, "--sample", "--seed", seed, "--format", "json", *options)
    )
    if not found["stopped"]:
        raise SystemExit(f"{log} was read whole")
    return int(found["records"])


def templates_of_lines(log: Path, model: Path) -> list[bytes]:
    return tellset("parse", log, "-m", model, "--format", "template").splitlines()


def zipf_log() -> Labelled:
    """Sixty statements with shares that fall as 1 / rank², each with a number and a name."""
    source = random.Random(1)
    names = [word(source) for _ in range(300)]
    formats = []
    for _ in range(60):
        parts = [word(source) for _ in range(source.randint(4, 9))] + ["{0}", "{1}"]
        source.shuffle(parts)
        formats.append(" ".join(parts))
    weights = [rank**-2 for rank in range(1, len(formats) + 1)]
    lines = []
    for label in source.choices(formats, weights, k=LINES):
        message = label.format(source.randrange(10**6), source.choice(names))
        lines.append((label, f"{clock(source)} INFO {message}\n".encode()))
    return lines


def text(lines: Labelled) -> bytes:
    return b"".join(line for _, line in lines)


def promise(folder: Path, runs: int) -> None:
    lines = zipf_log()
    short = [b"ok\n", b"k\n", b"retry\n"]
    logs = {
        "Sorted by statement": text(sorted(lines)),
        "Three statements of 0.11% each, as short lines at the end": text(lines)
        + b"".join(line * int(1.1 * EPSILON * LINES) for line in short),
    }
    log, model = folder / "promise.log", folder / "promise.tellset"
    print("| Log | Runs that missed over 0.1% | Most missed | Median draws |")
    print("|---|---|---|---|")
    for name, contents in logs.items():
        log.write_bytes(contents)
        draws, missed = [], []
        for seed in range(runs):
            draws.append(sample(log, seed, "-o", model))
            found = templates_of_lines(log, model)
            missed.append(found.count(b"") / len(found))
        failures = sum(share > EPSILON for share in missed)
        median = statistics.median(draws)
        print(f"| {name} | {failures} of {runs} | {max(missed):.3%} | {median:,.0f} |")


def seconds() -> tuple[float, float]:
    """The clock, and the processor time of all finished commands."""
    return time.perf_counter(), children_seconds()


def scaling(folder: Path) -> None:
    block, log = text(zipf_log()), folder / "large.log"
    print(
        "| Size | Seconds | Processor seconds | Draws | Full `learn`, processor seconds |"
    )
    print("|---|---|---|---|---|")
    for megabytes in (300, 10_000):
        with log.open("ab") as file:
            while file.tell() < megabytes * 10**6:
                file.write(block)
        # The full run also brings the file into the cache.
        before = seconds()
        tellset("learn", log)
        start = seconds()
        seeds = range(7)
        draws = statistics.mean(sample(log, seed) for seed in seeds)
        wall, cpu = ((b - a) / len(seeds) for a, b in zip(start, seconds()))
        full = start[1] - before[1]
        print(
            f"| {megabytes:,} MB | {wall:.2f} | {cpu:.2f} | {draws:,.0f} | {full:.1f} |"
        )
    log.unlink()


def common_fga(labels: list[str], found: list[bytes]) -> float:
    """The F1 score of exact groups, on the lines of statements with a share of 10 epsilon."""
    sizes = Counter(labels)
    least = 10 * EPSILON * len(labels)
    pairs = {
        pair for pair in zip(labels, found, strict=True) if sizes[pair[0]] >= least
    }
    truths, groups = (Counter(side) for side in zip(*pairs))
    exact = sum(truths[label] == groups[group] == 1 for label, group in pairs)
    return 2 * exact / (len(truths) + len(groups))


def labelled_logs(corpus: list[Path]) -> Iterator[tuple[str, list[str], bytes]]:
    lines = zipf_log()
    yield "generated", [label for label, _ in lines], text(lines)
    for path in sorted(path for folder in corpus for path in folder.glob("*.labels")):
        labels = (
            path.read_bytes().decode(errors="replace").removesuffix("\n").split("\n")
        )
        contents = path.with_suffix(".raw.log").read_bytes().removesuffix(b"\n") + b"\n"
        yield f"{path.parent.name}/{path.stem}", labels, contents


def templates(folder: Path, corpus: list[Path]) -> None:
    small, log, model = (folder / name for name in ("small.log", "log", "tellset"))
    print("| Log | FGA, full | FGA, sampled | Draws |\n|---|---|---|---|")
    for name, labels, contents in labelled_logs(corpus):
        small.write_bytes(contents)
        # Repeats change no share, and make the log worth sampling.
        log.write_bytes(contents * -(-LINES // len(labels)))
        tellset("learn", small, "-o", model)
        full = common_fga(labels, templates_of_lines(small, model))
        draws = sample(log, 0, "-o", model)
        sampled = common_fga(labels, templates_of_lines(small, model))
        print(f"| {name} | {full:.3f} | {sampled:.3f} | {draws:,} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["promise", "time", "templates"])
    parser.add_argument("--corpus", nargs="+", type=Path, default=[])
    parser.add_argument("--runs", type=int, default=100, help="seeds for the promise")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        parts = {
            "promise": lambda: promise(folder, args.runs),
            "time": lambda: scaling(folder),
            "templates": lambda: templates(folder, args.corpus),
        }
        for part in args.parts:
            parts[part]()
            print(flush=True)


if __name__ == "__main__":
    main()
