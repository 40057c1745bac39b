"""One simulated run of a program."""

import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from random import Random

from .headers import Headers
from .kinds import kind_of
from .programs import CALL_SITE, Format, Hole, Program, Statement, text_of
from .statements import few_statements, many_statements
from .values import Maker, Stock, Values

UNIT = re.compile(
    r"\s?(ms|s|sec|seconds|bytes|[KMG]i?B|%|times|minutes|entries|items)(?![A-Za-z])"
)
# Texts, each of which is a value or not.
Message = list[tuple[str, bool]]


@dataclass(frozen=True)
class Line:
    """Its places are offsets in bytes."""

    text: str
    statement: int
    message: int
    values: list[tuple[int, int]]


def quoted(value: str, language: str) -> str:
    if language != "python":
        return f'"{value}"'
    return f"'{value}'" if re.fullmatch(r"\D[^({<\[']*", value) else value


def another_language(random: Random) -> dict[int, int]:
    """Turns words into others that no program has. Hexadecimal digits stay what they are."""
    letters = string.ascii_lowercase[6:]
    others = "".join(random.sample(letters, len(letters)))
    return str.maketrans(letters + letters.upper(), others + others.upper())


class Run:
    def __init__(self, random: Random, program: Program, stock: Stock) -> None:
        self.random, self.values = random, Values(random, program, stock)
        self.pools: dict[str, list[str]] = {}
        # Arguments of different names often hold the same few things.
        self.things = random.randint(2, 12)
        # Most applications print a few statements very often, with very many values.
        self.is_narrow = random.random() < 0.3
        self.business = random.choice([10, 40] if self.is_narrow else [0.5, 1, 2, 4, 8])

    def pool(self, hole: Hole, before: str, after: str) -> list[str]:
        """The values that `hole` takes between these texts."""
        if hole.choices:
            return list(hole.choices)
        random = self.random
        word_before = "".join(re.findall(r"([a-z]+)\W{0,3}$", before.lower()))
        kind = "number" if UNIT.match(after) else kind_of(hole, word_before)
        if hole.spec == "s" and before[-2:].isalpha() and kind != "number":
            kind = "ending" if not hole.name or after.startswith(" ") else "addition"
        name = f"{kind} {hole.name}"
        if name not in self.pools:
            shared = (
                f"{kind} {random.randrange(self.things)}"
                if kind in ("entity", "path", "address", "error")
                else name
            )
            if shared not in self.pools:
                maker: Maker = getattr(self.values, kind or "anything")()
                if kind not in ("addition", "ending") and random.random() < (
                    0.01 if kind == "number" else 0.07
                ):
                    maker = self.values.with_aside(maker)
                weights = (
                    [0.5, 1, 2, 3, 3, 3, 3, 2, 2]
                    if self.is_narrow
                    else [3, 3, 3, 4, 3, 2, 1, 0.3, 0]
                )
                size = random.choices([1, 2, 3, 5, 8, 14, 40, 120, 600], weights)[0]
                self.pools[shared] = [
                    maker()
                    for _ in range(
                        max(
                            size * (1 + 4 * (kind == "person")), 120 * (kind == "prose")
                        )
                    )
                ]
            is_optional = kind != "number" and random.random() < 0.05
            self.pools[name] = self.pools[shared] + [""] * is_optional * (
                1 + len(self.pools[shared]) // 4
            )
        return self.pools[name]

    def messages(self, statement: Statement) -> Iterator[Message]:
        random = self.random
        parts: Format = statement.parts
        for key, hole in statement.keys:
            parts += (f" {key}=", hole)
        columns: list[tuple[list[str], bool]] = []
        for at, part in enumerate(parts):
            if isinstance(part, str):
                columns.append(([part], False))
            elif CALL_SITE.fullmatch(part.name):
                columns.append(
                    (
                        [f"{PurePosixPath(statement.file).stem}_{self.values.noun()}"],
                        False,
                    )
                )
            else:
                pool = self.pool(
                    part, text_of(parts[:at], "0"), text_of(parts[at + 1 :], "0")
                )
                if (
                    random.random() < (0.1 if self.is_narrow else 0.3)
                    and part.name != "prose"
                ):
                    pool = random.sample(pool, random.randint(1, min(2, len(pool))))
                if part.spec == "q":
                    pool = [
                        quoted(value, self.values.program.language) for value in pool
                    ]
                elif at >= len(statement.parts):
                    pool = [f'"{value}"' if " " in value else value for value in pool]
                columns.append((pool, True))
        count = (
            1
            if random.random() < 0.25 / (1 + self.is_narrow)
            else 1 + int(self.business * 4 * (random.paretovariate(0.9) - 0.8))
        )
        go_together = random.random() < 0.4 and all(
            len(pool) < 100 for pool, _ in columns
        )
        for _ in range(
            min(
                count,
                3 * max(len(pool) for pool, _ in columns),
                500 if self.is_narrow else 150,
            )
        ):
            index = random.randrange(840)
            yield [
                (
                    pool[index % len(pool)] if go_together else random.choice(pool),
                    is_value,
                )
                for pool, is_value in columns
            ]


@dataclass(frozen=True)
class Records:
    """What one run of a program has to say: statements, each with its messages."""

    values: Values
    messages: list[tuple[Statement, list[Message]]]

    @staticmethod
    def of(random: Random, program: Program, stock: Stock) -> "Records":
        run = Run(random, program, stock)
        statements = (few_statements if run.is_narrow else many_statements)(run.values)
        cipher = another_language(random) if random.random() < 0.08 else {}
        messages = [
            (
                statement,
                [
                    [(text.translate(cipher), is_value) for text, is_value in message]
                    for message in run.messages(statement)
                ],
            )
            for statement in statements
        ]
        return Records(run.values, messages)

    def few(self) -> "Records":
        """Those of some neighbouring statements."""
        random = self.values.random
        count = int(len(self.messages) ** random.random() ** 0.5) + 1
        start = random.randrange(max(1, len(self.messages) - count))
        return Records(self.values, self.messages[start : start + count])

    def lines(self) -> list[Line]:
        """As a log, with a header of its own or none."""
        headers = Headers(self.values) if self.values.random.random() < 0.85 else None
        lines: dict[str, Line] = {}
        for number, (statement, messages) in enumerate(self.messages):
            for message in messages:
                text = headers.of(statement) if headers else ""
                start, values = len(text.encode()), []
                for piece, is_value in message:
                    at = len(text.encode())
                    text += piece
                    if is_value:
                        values.append((at, len(text.encode())))
                lines.setdefault(text, Line(text, number, start, values))
        return list(lines.values())
