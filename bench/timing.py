"""Runs a program, and measures its time and memory."""

import math
import os
import resource
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path

TELLSET = "target/release/tellset"


@dataclass(order=True)
class Cost:
    seconds: float
    megabytes: float


def once(
    *command: str | Path, stdin: Path = Path(os.devnull), patience: float = 60
) -> Cost:
    """The time on the clock and the peak resident memory of one run.

    A run that is stopped after `patience` seconds takes for ever.
    """
    with stdin.open("rb") as source:
        start = time.perf_counter()
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(command, stdin=source, stdout=quiet, stderr=quiet)
        stopper = threading.Timer(patience, process.kill)
        stopper.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        stopper.cancel()
    process.returncode = os.waitstatus_to_exitcode(status)
    if seconds >= patience:
        seconds = math.inf
    elif process.returncode not in (0, 1):
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


def best(
    *command: str | Path, stdin: Path = Path(os.devnull), patience: float = 60
) -> Cost:
    """The fastest of up to nine runs. It starts no more after a second in all."""
    costs: list[Cost] = []
    while len(costs) < 9 and sum(cost.seconds for cost in costs) < 1:
        costs.append(once(*command, stdin=stdin, patience=patience))
    return min(costs)


def children_seconds() -> float:
    """The processor time of all child processes that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def cpu_seconds(*command: str | Path, text: str = "") -> float:
    """The processor time of one run on `text`, which other work disturbs least."""
    before, quiet = children_seconds(), subprocess.DEVNULL
    subprocess.run(command, input=text.encode(), stdout=quiet, stderr=quiet, check=True)
    return children_seconds() - before
