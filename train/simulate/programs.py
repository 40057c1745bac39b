"""The harvested programs."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from pathlib import Path

# A level that a program writes into its own format.
LEVEL_TAG = re.compile(r"^\s*\[(TRACE|DEBUG|INFO|WARN|WARNING|ERR|ERROR)\]\s*")
# Arguments that are the same text at each call of one statement.
CALL_SITE = re.compile(r"__\w+__|HERE|MYNAME|func|fn|myname|FUNC_NAME|G_STRFUNC")


@dataclass(frozen=True)
class Hole:
    name: str
    spec: str
    choices: tuple[str, ...] = ()


Format = tuple[str | Hole, ...]


@dataclass(frozen=True)
class Statement:
    file: str
    level: str
    parts: Format
    keys: tuple[tuple[str, Hole], ...] = ()


@dataclass(frozen=True)
class Program:
    name: str
    language: str
    statements: list[Statement]
    errors: list[Format]
    constants: list[str]
    classes: list[str]
    enums: list[list[str]]


def text_of(parts: Format, hole: str) -> str:
    return "".join(part if isinstance(part, str) else hole for part in parts)


def is_readable(parts: Format) -> bool:
    text = text_of(parts, " ")
    return (
        len(text) < 200
        and text.replace("\t", " ").isprintable()
        and bool(re.search(r"[A-Za-z]{2}", text))
    )


def load(path: Path) -> Program:
    found = json.loads(path.read_text())

    def parts(raw: list[str | dict[str, str]]) -> Format:
        return tuple(
            LEVEL_TAG.sub("", part)
            if isinstance(part, str)
            else Hole(part["name"], part["spec"], tuple(part.get("choices", ())))
            for part in raw
        )

    statements = [
        Statement(
            raw["file"],
            raw["level"],
            parts(raw["parts"]),
            tuple(
                (key, Hole(key, "s"))
                for key, _ in raw.get("keys", ())
                if re.fullmatch(r"[A-Za-z][\w.-]*", key)
            ),
        )
        for raw in found["statements"]
    ]
    return Program(
        found["package"],
        found["language"],
        [statement for statement in statements if is_readable(statement.parts)],
        [error for error in map(parts, found["errors"]) if is_readable(error)],
        [text for text in found["constants"] if text.isprintable()],
        found["classes"],
        found["enums"],
    )


def load_all(cache: Path) -> list[Program]:
    return [load(path) for path in sorted((cache / "statements").glob("*.json"))]


def twin_words(programs: Sequence[Program]) -> dict[str, list[str]]:
    """For each word, those that alone tell a statement from one with that word."""
    twins: dict[str, list[str]] = {}
    for program in programs:
        places: dict[tuple[str, ...], set[str]] = {}
        for statement in program.statements:
            words = text_of(statement.parts, "0").split()
            for at, word in enumerate(words):
                if word.isalpha() and len(words) > 2:
                    places.setdefault((*words[:at], "", *words[at + 1 :]), set()).add(
                        word
                    )
        for word, other in sorted(
            {
                pair
                for words in places.values()
                if len(words) < 6
                for pair in permutations(words, 2)
            }
        ):
            twins.setdefault(word, []).append(other)
    return twins
