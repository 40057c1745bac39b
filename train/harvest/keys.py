"""The key-value pairs of structured loggers."""

import re

from .parts import plain_text
from .source import Source
from .syntax import arguments, enclosed

TYPED_FIELD = re.compile(r"(?:zap|slog|log|logger)\.(\w+)\(")
CHAINED_FIELDS = re.compile(r"\b(With\w*|Str|Int\d*|Err|Dur|Bool)\(")
MAP = re.compile(r"[\w.\[\]]*(?:\{\})?\{")
MAP_ENTRY = re.compile(r'("\d+"|\w+)\s*:\s*(.+)|(\w+)', re.DOTALL)
TRACING_FIELD = re.compile(r"(?:([\w.]+)\s*=\s*[%?]?|[%?])(.+)", re.DOTALL)
KEY = re.compile(r"[A-Za-z_][\w.-]*")


def pair(source: Source, key: str, value: str) -> list[str]:
    """The key and its value's expression, with the value's literals put back."""
    written = re.sub(
        r'"(\d+)"', lambda match: f'"{source.literals[int(match[1])].body}"', value
    )
    return [key, " ".join(written.split())]


def listed_keys(source: Source, fields: list[str]) -> list[list[str]]:
    """Reads alternating keys and values, typed fields and maps."""
    keys = []
    remaining = iter(fields)
    for field in remaining:
        if typed := TYPED_FIELD.match(field):
            keys += call_keys(source, typed[1], enclosed(field, typed.end() - 1))
        elif opening := MAP.match(field):
            keys += map_keys(source, enclosed(field, opening.end() - 1))
        elif KEY.fullmatch(key := plain_text(source, field) or "") and (
            value := next(remaining, "")
        ):
            keys.append(pair(source, key, value))
    return keys


def call_keys(source: Source, name: str, inside: str) -> list[list[str]]:
    if name in ("Error", "Err", "WithError"):
        return [pair(source, "error", inside)]
    return listed_keys(source, arguments(inside))


def map_keys(source: Source, inside: str) -> list[list[str]]:
    entries = filter(None, map(MAP_ENTRY.fullmatch, arguments(inside)))
    return [
        pair(source, plain_text(source, key) or key, entry[2] or key)
        for entry in entries
        if (key := entry[1] or entry[3])
    ]


def chained_keys(source: Source, chain: str) -> list[list[str]]:
    return [
        key
        for call in CHAINED_FIELDS.finditer(chain)
        for key in call_keys(source, call[1], enclosed(chain, call.end() - 1))
    ]


def tracing_keys(source: Source, fields: list[str]) -> list[list[str]]:
    matches = filter(None, map(TRACING_FIELD.fullmatch, fields))
    return [pair(source, match[1] or match[2], match[2]) for match in matches]
