"""Writes what the engine's side of fitting reads: the programs' phrases, and simulated logs."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from random import Random

from . import names
from .simulate.logs import Line, Records
from .simulate.programs import Program, text_of
from .simulate.values import Stock

# A program with fewer statements makes no logs, but its phrases count.
FEWEST_STATEMENTS = 30
# Errors are worded as statements are, but some programs have far more of them.
MOST_ERRORS = 300
# A log has few candidates for its header, so each run is written with several.
HEADERS_PER_RUN = 7


def write_json_lines(path: Path, rows: Iterable[object]) -> None:
    with path.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def log(program: str, lines: list[Line]) -> object:
    return {"program": program, "lines": [vars(line) for line in lines]}


def phrases(program: Program) -> object:
    texts: dict[str, bool | None] = {
        text_of(error, "0"): None for error in program.errors[:MOST_ERRORS]
    }
    for statement in program.statements:
        texts[text_of(statement.parts, "0")] = (
            statement.level in ("warn", "error", "fatal") if statement.level else None
        )
    words = [
        *program.constants,
        *program.classes,
        *(member for members in program.enums for member in members),
    ]
    return {
        "name": program.name,
        "statements": list(texts.items()),
        "values": [word for word in words if " " not in word],
        "argument_words": names.argument_words(program),
        "typed_words": names.typed_words(program),
    }


def write_phrases(programs: Sequence[Program], folder: Path) -> None:
    write_json_lines(folder / "programs", map(phrases, programs))
    write_json_lines(folder / "names", names.usual_names(programs))


def write_logs(
    programs: Sequence[Program], stock: Stock, count: int, path: Path
) -> None:
    """Writes about `count` logs to `path`, and shorter ones for fitting headers beside it."""
    shares = {
        program.name: len(program.statements) ** 0.5
        for program in programs
        if len(program.statements) >= FEWEST_STATEMENTS
    }
    runs = [
        (
            program.name,
            Records.of(Random(f"{path.name} {program.name} {number}"), program, stock),
        )
        for program in programs
        for number in range(
            round(count * shares.get(program.name, 0) / sum(shares.values()))
        )
    ]
    write_json_lines(path, (log(name, run.lines()) for name, run in runs))
    short = (
        log(name, run.few().lines())
        for name, run in runs
        for _ in range(HEADERS_PER_RUN)
    )
    write_json_lines(path.with_suffix(".short"), short)
