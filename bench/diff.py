"""Measures `tellset diff` on labelled logs: python bench/diff.py CORPUS [--large LOG...]

CORPUS holds, at any depth, pairs NAME.raw.log and NAME.labels with one label a line.
"""

import argparse
import json
import random
import statistics
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from timing import TELLSET, children_seconds

TRIALS = 40


@dataclass
class Tool:
    binary: str
    folder: Path
    redact: bool

    def run(self, *arguments: str | Path) -> bytes:
        done = subprocess.run(
            [self.binary, *arguments], capture_output=True, check=False
        )
        if done.returncode not in (0, 1):
            raise RuntimeError(done.stderr.decode())
        return done.stdout

    def write(self, name: str, lines: Sequence[bytes]) -> Path:
        path = self.folder / name
        path.write_bytes(b"".join(line + b"\n" for line in lines))
        return path

    def new(
        self, before: Sequence[bytes], after: Sequence[bytes]
    ) -> list[tuple[int, int]]:
        """The index in `after` of each new statement's first line, and its count."""
        earlier, later = (
            self.write("before.log", before),
            self.write("after.log", after),
        )
        if self.redact:
            self.run("learn", earlier, "--redact", "-o", self.folder / "before.tellset")
            earlier = self.folder / "before.tellset"
        found = json.loads(self.run("diff", earlier, later, "--format", "json"))
        return [(new["first_line"] - 1, new["count"]) for new in found["new"]]

    def cpu_seconds(self, *arguments: str | Path) -> float:
        start = children_seconds()
        self.run(*arguments)
        return children_seconds() - start


def labelled(corpus: Path) -> Iterator[tuple[Path, str, list[bytes], list[bytes]]]:
    """Each raw log of the corpus, with its title, lines and labels."""
    for log in sorted(corpus.rglob("*.raw.log")):
        name = log.name.removesuffix(".raw.log")
        labels = log.with_name(f"{name}.labels").read_bytes().splitlines()
        yield log, f"{log.parent.name}/{name}", log.read_bytes().splitlines(), labels


def without_each(
    lines: list[bytes], labels: list[bytes], trials: int = TRIALS
) -> Iterator[tuple[bytes, list[bytes]]]:
    """Some of the labels, each with the lines that have another."""
    known = sorted(set(labels))
    for label in random.Random(1).sample(known, min(trials, len(known))):
        yield (
            label,
            [line for line, own in zip(lines, labels, strict=True) if own != label],
        )


def take_one_out(
    tool: Tool, lines: list[bytes], labels: list[bytes], trials: int, verbose: bool
) -> Counter[str]:
    """Diffs the log without one statement against the whole log."""
    tally = Counter[str]()
    for label, rest in without_each(lines, labels, trials):
        are_its = [labels[first] == label for first, _ in tool.new(rest, lines)]
        tally.update(
            {"trials": 1, "found": int(any(are_its)), "alone": int(all(are_its))}
        )
        if verbose and set(are_its) != {True}:
            print(
                "   ",
                "others new:" if are_its else "missed:",
                lines[labels.index(label)][:200],
            )
    return tally


def halves(
    tool: Tool, lines: list[bytes], labels: list[bytes], splits: int
) -> Counter[str]:
    """Counts the lines called new although the other random half has their statement."""
    tally = Counter[str]()
    for seed in range(splits):
        order = random.Random(seed).sample(range(len(lines)), len(lines))
        before, after = sorted(order[::2]), sorted(order[1::2])
        seen = {labels[at] for at in before}
        unseen = Counter(labels[at] for at in after if labels[at] not in seen)
        tally["lines"] += len(after)
        for first, count in tool.new(
            [lines[at] for at in before], [lines[at] for at in after]
        ):
            # Only lines with the label of the template's first line are excused.
            excused = min(count, unseen[labels[after[first]]])
            unseen[labels[after[first]]] -= excused
            tally["wrongly new"] += count - excused
    return tally


def cost(tool: Tool, log: Path) -> float:
    """The CPU time of a diff of the log's halves, over that of `learn` on both together."""
    lines = log.read_bytes().splitlines()
    middle = len(lines) // 2
    files = (
        tool.write("before.log", lines[:middle]),
        tool.write("after.log", lines[middle:]),
    )
    return statistics.median(
        tool.cpu_seconds("diff", *files, "--format", "json")
        / tool.cpu_seconds("learn", *files, "--format", "json")
        for _ in range(5)
    )


def row(name: str, tally: Counter[str], ratio: float) -> str:
    found, alone = (tally[key] / tally["trials"] for key in ("found", "alone"))
    wrong = tally["wrongly new"] / tally["lines"]
    return f"{name:24}{tally['trials']:7}{found:8.1%}{alone:14.1%}{wrong:13.2%}{ratio:7.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--binary", default=TELLSET)
    parser.add_argument(
        "--trials", type=int, default=TRIALS, help="statements taken out of each log"
    )
    parser.add_argument(
        "--splits", type=int, default=3, help="random halvings of each log"
    )
    parser.add_argument("--redact", action="store_true", help="redact the earlier side")
    parser.add_argument(
        "--large", type=Path, nargs="*", default=[], help="more logs to time"
    )
    parser.add_argument(
        "--verbose", action="store_true", help="print the failed trials"
    )
    args = parser.parse_args()
    print(f"{'log':24} trials   found  nothing else  wrongly new   cost")
    with tempfile.TemporaryDirectory() as folder:
        tool, total, ratios = (
            Tool(args.binary, Path(folder), args.redact),
            Counter[str](),
            [],
        )
        for log, title, lines, labels in labelled(args.corpus):
            tally = take_one_out(tool, lines, labels, args.trials, args.verbose)
            tally.update(halves(tool, lines, labels, args.splits))
            total.update(tally)
            ratios.append(cost(tool, log))
            print(row(title, tally, ratios[-1]), flush=True)
        if ratios:
            print(row("all", total, statistics.median(ratios)))
        for log in args.large:
            print(f"{log.name:66}{cost(tool, log):7.2f}")


if __name__ == "__main__":
    main()
