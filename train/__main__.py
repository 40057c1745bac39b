"""Harvests statements, simulates logs, fits the score, and prints how well it does on what it has not seen."""

import argparse
import shutil
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from bench.metrics import mean, show

from . import fitting
from .engine import ROOT, Engine, build
from .harvest import DEFAULT_CACHE, harvest
from .inputs import write_logs, write_phrases
from .labelled import read_folder
from .simulate.programs import load_all
from .simulate.values import Stock

# Simulated logs come in this many files, which are made and read side by side.
FILES, LOGS_PER_FILE = 2, 1100
# Each so manieth program makes logs for testing, and none for fitting.
HELD_OUT = 12
FOLDS = 5


def train(engine: Engine, cache: Path, labelled_folder: Path | None) -> None:
    labelled = read_folder(labelled_folder) if labelled_folder else []
    programs = load_all(cache)
    stock, fitted_on = Stock.of(programs), [each for at, each in enumerate(programs) if at % HELD_OUT]
    logs = [engine.work / f"logs-{number}" for number in range(FILES)]
    with ProcessPoolExecutor() as processes:
        written = processes.map(partial(write_logs, fitted_on, stock, LOGS_PER_FILE), logs)
        write_phrases(programs, engine.work)
        write_logs(programs[::HELD_OUT], stock, LOGS_PER_FILE // 8, engine.work / "held-out")
        list(written)
    engine.write_counts()
    fits = fitting.fit_simulated(engine, logs)
    if labelled:
        show("Real logs, by simulation alone", mean(list(fitting.score_labelled(engine, labelled).values())))
        results = fitting.cross_validate(engine, fits, labelled, FOLDS)
        for name, result in results.items():
            show(f"  {name}", result)
        show("Real logs, cross-validated", mean(list(results.values())))
        fitting.correct(engine, fits, labelled)
    show("Simulated, other programs", mean(fitting.score_simulated(engine, engine.work / "held-out")))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train", description=__doc__)
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE, help="where the packages are kept")
    parser.add_argument("--labelled", type=Path, metavar="FOLDER", help="real logs to correct the score on")
    arguments = parser.parse_args()
    harvest(arguments.cache)
    build()
    with tempfile.TemporaryDirectory() as work:
        engine = Engine(Path(work), Path(work) / "fitted")
        engine.fitted.mkdir()
        train(engine, arguments.cache, arguments.labelled)
        shutil.copytree(engine.fitted, ROOT / "crates/mine/fitted", dirs_exist_ok=True)


if __name__ == "__main__":
    main()
