"""Harvests statements, simulates logs, fits the score, and prints how well it does on what it has not seen."""

import argparse
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from . import fitting, scoring
from .engine import ROOT, Engine, build
from .harvest import DEFAULT_CACHE, harvest
from .inputs import write_logs, write_phrases
from .simulate.programs import load_all
from .simulate.values import Stock

# Simulated logs come in this many files, which are made and read side by side.
FILES, LOGS_PER_FILE = 2, 1200
# Each so manieth program makes logs for testing, and none for fitting.
HELD_OUT = 12


def train(engine: Engine, cache: Path) -> None:
    programs = load_all(cache)
    stock, fitted_on = (
        Stock.of(programs),
        [each for at, each in enumerate(programs) if at % HELD_OUT],
    )
    logs = [engine.work / f"logs-{number}" for number in range(FILES)]
    with ProcessPoolExecutor() as processes:
        written = processes.map(
            partial(write_logs, fitted_on, stock, LOGS_PER_FILE), logs
        )
        write_phrases(programs, engine.work)
        write_logs(
            programs[::HELD_OUT], stock, LOGS_PER_FILE // 8, engine.work / "held-out"
        )
        list(written)
    engine.write_counts()
    fitting.fit(engine, logs)
    scoring.show_simulated(engine, engine.work / "held-out")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train", description=__doc__)
    parser.add_argument(
        "--cache", type=Path, default=DEFAULT_CACHE, help="where the packages are kept"
    )
    parser.add_argument(
        "folders",
        nargs="*",
        type=Path,
        help="real logs with labels, which are scored and never fitted on",
    )
    arguments = parser.parse_args()
    harvest(arguments.cache)
    build()
    with tempfile.TemporaryDirectory() as work:
        engine = Engine(Path(work), Path(work) / "fitted")
        engine.fitted.mkdir()
        train(engine, arguments.cache)
        shutil.copytree(engine.fitted, ROOT / "crates/mine/fitted", dirs_exist_ok=True)
        for folder in arguments.folders:
            scoring.show_labelled(engine, folder)


if __name__ == "__main__":
    main()
