"""Seeded logs for the benchmarks. All made-up ones but the first defeat the shape cache.

python bench/inputs.py LOG...   inflates each log to a million lines, and prints the new paths
"""

import json
import random
import re
import string
import sys
import tempfile
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

CACHE = Path(tempfile.gettempdir()) / "tellset-bench"

Maker = Callable[[random.Random], Iterator[str]]


def word(source: random.Random, shortest: int = 3, longest: int = 9) -> str:
    return "".join(
        source.choices(string.ascii_lowercase, k=source.randint(shortest, longest))
    )


def clock(source: random.Random) -> str:
    second = source.randrange(86_400)
    return f"2026-11-03T{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}.{source.randrange(1000):03}Z"


def statements(count: int) -> Maker:
    def make(source: random.Random) -> Iterator[str]:
        words = [word(source) for _ in range(3000)]
        formats = []
        for _ in range(count):
            parts = source.choices(words, k=source.randint(4, 9)) + ["{0}", "id={1}"]
            source.shuffle(parts)
            formats.append(" ".join(parts))
        while True:
            message = source.choice(formats).format(
                source.randrange(999), source.getrandbits(30)
            )
            yield f"{clock(source)} INFO {message}"

    return make


def hexadecimal_ids(source: random.Random) -> Iterator[str]:
    verbs = ["started", "finished", "linked to", "sampled with"]
    while True:
        trace, span, parent = (source.getrandbits(bits) for bits in (128, 32, 24))
        yield f"{clock(source)} INFO trace {trace:032x} span {span:08x} {source.choice(verbs)} {parent:06x}"


def nested_json(source: random.Random) -> Iterator[str]:
    names = [word(source) for _ in range(5000)]
    messages = ["request served", "cache miss", "job queued", "token renewed"]
    while True:
        record = {
            "time": clock(source),
            "level": "info",
            "msg": source.choice(messages),
            "user": {
                "name": source.choice(names),
                "roles": source.sample(names, source.randrange(4)),
            },
            "http": {
                "path": f"/{source.choice(names)}",
                "status": 200,
                "ms": source.random(),
            },
        }
        yield json.dumps(record, separators=(",", ":"))


def free_text(source: random.Random) -> Iterator[str]:
    words = [word(source) for _ in range(20_000)]
    while True:
        text = " ".join(source.choices(words, k=source.randint(2, 14)))
        yield f"{clock(source)} INFO comment {source.randrange(10**6)} was posted: {text}"


def user_names(source: random.Random) -> Iterator[str]:
    while True:
        yield f"{clock(source)} INFO login by {word(source, 8, 12)} took {source.randrange(900)} ms"


def random_words(source: random.Random) -> Iterator[str]:
    while True:
        yield " ".join(word(source) for _ in range(source.randint(3, 12)))


MAKERS: dict[str, Maker] = {
    "200-statements": statements(200),
    "20000-statements": statements(20_000),
    "hexadecimal-ids": hexadecimal_ids,
    "nested-json": nested_json,
    "free-text": free_text,
    "user-names": user_names,
    "random-words": random_words,
}


def inflated(small: Path) -> Maker:
    """Random lines of `small`, with the digits of each number drawn anew."""
    lines = small.read_text(encoding="utf-8", errors="replace").splitlines()
    # Digits in a word, as in `sha256`, are part of the statement.
    number = re.compile(r"(?<![A-Za-z0-9])[0-9]{2,}")

    def make(source: random.Random) -> Iterator[str]:
        def redrawn(found: re.Match[str]) -> str:
            return "".join(source.choices(string.digits, k=len(found[0])))

        while True:
            yield number.sub(redrawn, source.choice(lines))

    return make


def log(name: str, lines: int, maker: Maker | None = None) -> Path:
    """The log of this kind and length, made on first use."""
    path = CACHE / f"{name}.{lines}.log"
    if not path.exists():
        CACHE.mkdir(exist_ok=True)
        unfinished = path.with_suffix(".part")
        made = (maker or MAKERS[name])(random.Random(1))
        with unfinished.open("w", encoding="utf-8") as file:
            file.writelines(f"{line}\n" for line in islice(made, lines))
        unfinished.rename(path)
    return path


if __name__ == "__main__":
    for small in map(Path, sys.argv[1:]):
        print(log(small.name.partition(".")[0], 1_000_000, inflated(small)))
