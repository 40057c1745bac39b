"""Fits the questions one after the other, since each is asked of what the earlier ones have made."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import lightgbm

from bench.metrics import scores

from . import forests
from .engine import Engine
from .inputs import log, write_json_lines
from .labelled import Labelled

# In the engine's order, each with its number of trees. More are slower, and hardly better.
QUESTIONS = {"header": 200, "word": 50, "word-again": 120, "pair": 200, "span": 60, "span-again": 120}
# So many simulated rows stand beside the real ones.
BESIDE_REAL = 40_000


@dataclass(frozen=True)
class Fit:
    forest: lightgbm.Booster
    some_rows: forests.Rows


def fit_simulated(engine: Engine, logs: Sequence[Path]) -> dict[str, Fit]:
    fits = {}
    for question in QUESTIONS:
        (engine.fitted / f"{question}.trees").write_bytes(b"")
    for question, trees in QUESTIONS.items():
        rows = engine.rows(question, [path.with_suffix(".short") for path in logs] if question == "header" else logs)
        forest = forests.fit(rows, trees)
        (engine.fitted / f"{question}.trees").write_bytes(forests.packed(forest))
        (engine.fitted / f"{question}.features").write_text("".join(f"{name}\n" for name in rows.names))
        fits[question] = Fit(forest, rows.thinned(BESIDE_REAL))
    return fits


def correct(engine: Engine, fits: dict[str, Fit], labelled: Sequence[Labelled]) -> None:
    """Writes the trees of `fits`, corrected on the `labelled` logs if there are any."""
    for question, fit in fits.items():
        (engine.fitted / f"{question}.trees").write_bytes(forests.packed(fit.forest))
    if not labelled:
        return
    write_json_lines(engine.work / "real", (log("", excerpt) for each in labelled for excerpt in each.excerpts()))
    for question, fit in fits.items():
        added = forests.correct(fit.forest, fit.some_rows, engine.rows(question, [engine.work / "real"]))
        with (engine.fitted / f"{question}.trees").open("ab") as file:
            file.write(forests.packed(added))


def score_simulated(engine: Engine, logs: Path) -> list[dict[str, float]]:
    truths = ([f"#{line['statement']}" for line in json.loads(row)["lines"]] for row in logs.read_text().splitlines())
    return [scores(found, labels) for found, labels in zip(engine.templates(logs), truths, strict=True)]


def score_labelled(engine: Engine, labelled: Sequence[Labelled]) -> dict[str, dict[str, float]]:
    write_json_lines(engine.work / "scored", (log("", each.lines) for each in labelled))
    found = engine.templates(engine.work / "scored")
    return {each.name: scores(templates, each.labels) for each, templates in zip(labelled, found, strict=True)}


def cross_validate(engine: Engine, fits: dict[str, Fit], labelled: Sequence[Labelled], folds: int) -> dict[str, dict[str, float]]:
    """The scores of each log, by trees that were corrected on the other folds."""
    results = {}
    for fold in range(min(folds, len(labelled))):
        correct(engine, fits, [each for at, each in enumerate(labelled) if at % folds != fold])
        results |= score_labelled(engine, labelled[fold::folds])
    return dict(sorted(results.items()))
