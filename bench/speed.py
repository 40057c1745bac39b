"""Times tellset. Run from the repository's root, with `pip install logfold drain3`:

python bench/speed.py peers [LOG...]   learn against other miners; synthetic logs by default
python bench/speed.py threads LOG...   two threads against one, on each log ten times over
python bench/speed.py memory [LOG...]  peak memory, on an input and on ten times as much
python bench/speed.py commands         every command, through the CLI, Rust and Python
"""

import argparse
import math
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import inputs
from timing import TELLSET, Cost, best, once

MILLION = 1_000_000
LOGDRAIN = "target/peers/release/logdrain-peer"
# Some peers take quadratic time on some logs. They are stopped, and count as slower than the rest.
PATIENCE = 15
# Each prints the seconds that it takes for the whole log, without starting Python.
LOGFOLD = """
import sys, time, logfold
def run():
    start = time.perf_counter()
    logfold.analyze(sys.argv[1], format="plain", strategy="sequential")
    return time.perf_counter() - start
first = run()
print(min(first, run()) if first < 1 else first)
"""
DRAIN3 = """
import sys, time, drain3.template_miner_config as config, drain3
miner = drain3.TemplateMiner(config=config.TemplateMinerConfig())
lines = open(sys.argv[1], errors="replace").readlines()
start = time.perf_counter()
for done, line in enumerate(lines, 1):
    miner.add_log_message(line)
    if time.perf_counter() - start > 1:
        break
print((time.perf_counter() - start) * len(lines) / done)
"""


def python_peer(program: str, log: Path) -> float:
    command: list[str | Path] = [
        "timeout",
        str(PATIENCE),
        sys.executable,
        "-c",
        program,
        log,
    ]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode == 124:
        return math.inf
    done.check_returncode()
    return float(done.stdout)


def learn(logs: list[Path], threads: int) -> Cost:
    return best(TELLSET, "learn", "--threads", str(threads), *logs)


def one_round(log: Path) -> tuple[Cost, Cost, Cost]:
    return learn([log], 1), learn([log], 2), Cost(python_peer(LOGFOLD, log), math.nan)


def peers(logs: list[Path]) -> None:
    manifest = "bench/logdrain/Cargo.toml"
    build = ["--manifest-path", manifest, "--target-dir", "target/peers"]
    subprocess.run(["cargo", "build", "--quiet", "--release", *build], check=True)
    names = ["tellset", "2 threads", "logfold", "logdrain", "drain3", "wc -l"]
    print(
        f"{'seconds':30}", *(f"{name:>9}" for name in names), "  vs peer  2 vs 1    MB"
    )
    ratios, gains = [], []
    for log in logs or [inputs.log(name, MILLION) for name in inputs.MAKERS]:
        # Rounds take turns, so that a busy moment does not favour one program.
        rounds = [one_round(log) for _ in range(3)]
        one, two, fastest = (min(costs) for costs in zip(*rounds, strict=True))
        logfold = fastest.seconds
        logdrain = best(LOGDRAIN, log, patience=min(3 * logfold, PATIENCE)).seconds
        others = [logfold, logdrain, python_peer(DRAIN3, log)]
        ratios.append(min(others) / one.seconds)
        gains.append(one.seconds / two.seconds)
        times = [one.seconds, two.seconds, *others, best("wc", "-l", log).seconds]
        cells = (f"{seconds:9.3f}" for seconds in times)
        summary = f"{ratios[-1]:9.1f} {gains[-1]:7.2f} {one.megabytes:5.0f}"
        print(f"{log.name:30}", *cells, summary, flush=True)
    for name, values in [("against the fastest peer", ratios), ("two threads", gains)]:
        mean = statistics.geometric_mean(values)
        print(f"{name}: geometric mean {mean:.2f}, least {min(values):.2f}")


def memory(logs: list[Path]) -> None:
    cases = {log.name: ([log], [log] * 10) for log in logs}
    for name, lines in [("user-names", 5 * MILLION), ("random-words", MILLION)]:
        cases[f"{name}, {lines:,} lines"] = (
            [inputs.log(name, lines // 10)],
            [inputs.log(name, lines)],
        )
    print(f"{'':32} a tenth, or once      in full, or ten times")
    for name, sizes in cases.items():
        costs = [once(TELLSET, "learn", *files) for files in sizes]
        print(
            f"{name:32}",
            *(f"{c.seconds:7.2f} s {c.megabytes:5.0f} MB   " for c in costs),
        )


def log_commands(log: Path, folder: Path) -> dict[str, float]:
    model = folder / "model.tellset"
    model.unlink(missing_ok=True)
    runs: dict[str, list[str | Path]] = {
        "learn": ["learn", log],
        "learn -o": ["learn", log, "-o", model],
        "sample": ["learn", log, "--sample"],
        "parse": ["parse", log],
        "parse -m": ["parse", log, "-m", model],
        "csv": ["parse", log, "-m", model, "--format", "csv"],
        "parquet": ["parse", log, "-m", model, "-o", folder / "rows.parquet"],
        "diff": ["diff", log, log],
        "report": ["report", log, "-o", folder / "page.html"],
        "show": ["show", model],
        "merge": ["merge", model, model, "-o", folder / "merged.tellset"],
        "export": ["export", model, "--to", "regex"],
    }
    times = {
        name: best(TELLSET, *arguments).seconds for name, arguments in runs.items()
    }
    return times | {"watch": best(TELLSET, "watch", stdin=log).seconds}


def threads(logs: list[Path]) -> None:
    gains = [
        learn([log] * 10, 1).seconds / learn([log] * 10, 2).seconds for log in logs
    ]
    mean = statistics.geometric_mean(gains)
    print(f"two threads: geometric mean {mean:.2f}, least {min(gains):.2f}")


def commands() -> None:
    sizes = [("200-statements", 100), *((name, MILLION) for name in inputs.MAKERS)]
    logs = [inputs.log(name, lines) for name, lines in sizes]
    with tempfile.TemporaryDirectory() as folder:
        for log in logs:
            times = log_commands(log, Path(folder))
            if log == logs[0]:
                print(f"{'CLI, milliseconds':30}", *(f"{name:>8}" for name in times))
            print(
                f"{log.name:30}",
                *(f"{1000 * t:8.1f}" for t in times.values()),
                flush=True,
            )
    others: list[list[str | Path]] = [
        [
            "cargo",
            "run",
            "--quiet",
            "--release",
            "-p",
            "tellset",
            "--example",
            "timing",
            *logs,
        ],
        [sys.executable, "bench/python.py"],
        [sys.executable, "bench/learners.py"],
    ]
    for other in others:
        subprocess.run(other, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("what", choices=["peers", "threads", "memory", "commands"])
    parser.add_argument("logs", nargs="*", type=Path)
    arguments = parser.parse_args()
    subprocess.run(["cargo", "build", "--quiet", "--release"], check=True)
    if arguments.what == "commands":
        commands()
    else:
        {"peers": peers, "threads": threads, "memory": memory}[arguments.what](
            arguments.logs
        )


if __name__ == "__main__":
    main()
