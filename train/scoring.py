"""Scores a fit on logs that it has not seen."""

import json
from pathlib import Path

from bench.metrics import lines, mean, scores, show

from .engine import Engine
from .inputs import log, write_json_lines
from .simulate.logs import Line


def label(line: dict[str, object]) -> str:
    return f"#{line['statement']}"


def show_simulated(engine: Engine, logs: Path) -> None:
    truths = (
        list(map(label, json.loads(row)["lines"]))
        for row in logs.read_text().splitlines()
    )
    results = [
        scores(*pair) for pair in zip(engine.templates(logs), truths, strict=True)
    ]
    show(f"{len(results)} logs of held-out programs", mean(results))


def show_labelled(engine: Engine, folder: Path) -> None:
    """`folder` has the layout that bench/accuracy.py reads."""
    paths = sorted(folder.glob("*.labels"))
    texts = (lines(path.with_suffix(".raw.log").read_bytes()) for path in paths)
    write_json_lines(
        engine.work / "real",
        (log("", [Line(line, 0, 0, []) for line in text]) for text in texts),
    )
    found = engine.templates(engine.work / "real")
    results = [
        scores(templates, lines(path.read_bytes()))
        for path, templates in zip(paths, found, strict=True)
    ]
    show(f"{len(results)} real logs in {folder.name}", mean(results))
