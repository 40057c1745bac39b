"""Times the Python package beside the command and its peers: python bench/python.py [LOG...]

It needs a release build of both, and the packages drain3, logfold, polars and psutil.
With --spark it times `tellset.spark` instead. Each figure is the best of several runs.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial, reduce
from pathlib import Path
from typing import Any

import inputs
import logfold
import polars
import psutil
import pyarrow
import tellset
from drain3 import TemplateMiner
from drain3.template_miner_config import TemplateMinerConfig
from timing import TELLSET, children_seconds

DRAIN3_LINES = 50_000


def cpu_time() -> float:
    """Of this process and its ended children, on all threads."""
    return time.process_time() + children_seconds()


def best(
    work: Callable[[], object], clock: Callable[[], float], runs: int = 3
) -> float:
    def once() -> float:
        start = clock()
        work()
        return clock() - start

    return min(once() for _ in range(runs))


def line_by_line(add: Callable[[str], object], lines: list[str]) -> None:
    for line in lines:
        add(line)


def compare(log: Path, binary: str, threads: int, clock: Callable[[], float]) -> None:
    lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
    few, model = lines[:DRAIN3_LINES], tellset.learn(log)
    column, series = pyarrow.array(lines, pyarrow.large_string()), polars.Series(lines)
    learn = partial(tellset.learn, threads=threads)
    command = [binary, "learn", str(log), "--threads", str(threads)]

    def drain3() -> None:
        line_by_line(TemplateMiner(config=TemplateMinerConfig()).add_log_message, few)

    # The name, the work, and the row to compare with.
    rows: list[tuple[str, Callable[[], object], str | None]] = [
        (
            "command",
            lambda: subprocess.run(command, capture_output=True, check=True),
            None,
        ),
        ("learn(path)", lambda: learn(log), "command"),
        ("learn(Arrow column)", lambda: learn(column), "command"),
        ("learn(Polars column)", lambda: learn(series), "command"),
        ("logfold add_many", lambda: logfold.Miner().add_many(lines), None),
        ("learn(list)", lambda: learn(lines), "logfold add_many"),
        ("Drain3 add_log_message", drain3, None),
        (
            "Watcher.add",
            lambda: line_by_line(tellset.Watcher().add, lines),
            "Drain3 add_log_message",
        ),
        ("Model.match", lambda: line_by_line(model.match, few), None),
        ("Model.parse(path)", lambda: model.parse(log), None),
        ("Model.parse(column)", lambda: model.parse(column), None),
    ]
    size, saved = log.stat().st_size / 1e6, len(model.to_bytes()) / 1e3
    print(
        f"\n{log.name}: {len(lines):,} lines, {size:.0f} MB, a model of {saved:,.0f} kB"
    )
    rates: dict[str, float] = {}
    for name, work, peer in rows:
        count = len(few if name.startswith(("Drain3", "Model.match")) else lines)
        rates[name] = count / best(work, clock) / 1e6
        ratio = f"{rates[name] / rates[peer]:7.2f} x {peer}" if peer else ""
        print(f"  {name:24}{rates[name]:7.2f} M lines/s{ratio}", flush=True)


def tree_cpu_time() -> float:
    """Of this process and all below it: Spark's JVM and its Python workers."""
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    return float(sum(sum(process.cpu_times()[:4]) for process in processes))


def on_spark(log: Path, copies: int) -> None:
    import tellset.spark
    from pyspark.sql import DataFrame, SparkSession

    os.environ.update(PYSPARK_PYTHON=sys.executable, SPARK_LOCAL_IP="127.0.0.1")
    settings: dict[str, Any] = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    with (
        SparkSession.builder.master("local[1]")
        .config(map=settings)
        .getOrCreate() as spark
    ):
        frame = reduce(DataFrame.union, [spark.read.text(str(log))] * copies)
        parsed = tellset.spark.parse(frame, tellset.learn(log))
        gigabytes = copies * log.stat().st_size / 1e9
        print(f"\n{copies} copies of {log.name} on Spark, one task at a time")
        works: dict[str, Callable[[], object]] = {
            "Spark's own scan": frame.write.format("noop").mode("overwrite").save,
            "learn": lambda: tellset.spark.learn(frame),
            "parse": parsed.write.format("noop").mode("overwrite").save,
        }
        for name, work in works.items():
            pace = best(work, tree_cpu_time, 2) / gigabytes
            print(
                f"  {name:24}{1000 / pace:7.0f} MB/s {pace / 3.6:6.1f} core-hours a terabyte",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="*", type=Path, help="default: a synthetic log")
    parser.add_argument("--binary", default=TELLSET)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument(
        "--wall", action="store_true", help="time by the wall clock, not by CPU time"
    )
    parser.add_argument(
        "--spark",
        type=int,
        metavar="COPIES",
        help="time Spark instead, on so many copies",
    )
    given = parser.parse_args()
    for log in given.logs or [inputs.log("200-statements", 1_000_000)]:
        if given.spark:
            on_spark(log, given.spark)
        else:
            compare(
                log,
                given.binary,
                given.threads,
                time.perf_counter if given.wall else cpu_time,
            )


if __name__ == "__main__":
    main()
