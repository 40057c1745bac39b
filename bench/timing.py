"""Runs a program, and measures its time and memory."""

import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

TELLSET = "target/release/tellset"


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float


def once(*command: str | Path, stdin: Path = Path(os.devnull)) -> Cost:
    """The time on the clock and the peak resident memory of one run."""
    with stdin.open("rb") as source:
        start = time.perf_counter()
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(command, stdin=source, stdout=quiet, stderr=quiet)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


def best(*command: str | Path, stdin: Path = Path(os.devnull)) -> Cost:
    """The fastest of up to nine runs. It stops after two seconds in all."""
    costs = [once(*command, stdin=stdin)]
    while len(costs) < 9 and sum(cost.seconds for cost in costs) < 2:
        costs.append(once(*command, stdin=stdin))
    return min(costs)
