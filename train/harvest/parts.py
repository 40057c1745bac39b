"""A message as constant text and holes."""

import re
from typing import NotRequired, TypedDict

from .source import Source
from .syntax import last_name


class Hole(TypedDict):
    name: str
    spec: str
    choices: NotRequired[list[str]]


Part = str | Hole

WORD = re.compile(r"[A-Za-z]{2}")
# Left by a mistake in the program, or for a later step to fill.
UNFILLED = re.compile(r"%[-\d.l]*[sdvu]\b|\{\d?\}|[$#%]\{")
CONDITIONAL = re.compile(
    r'.*\?\s*(?:_\()?("\d+")\)?\s*:\s*(?:_\()?("\d+")[\s)]*'
    r'|\(?("\d+")\s+if\s.*\selse\s+("\d+")\)?'
    r'|if\s.*\{\s*("\d+")\s*\}\s*else\s*\{\s*("\d+")\s*\}',
    re.DOTALL,
)
SUBSCRIPT = re.compile(r'(?:\[|\.get\()(?:("\d+")|:([a-z_]+))[\])]$')
OBJECT_DUMP = re.compile(r"^JSON\.stringify\(|^json\.dumps\(|\binspect\b")
ESCAPE = re.compile(
    r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([0-7]{1,3})|(\n\s*|.))"
)
NAMED_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "e": "\x1b", "a": "", "b": ""}
COLOUR_OR_CONTROL = re.compile(r"\x1b\[[\d;]*\w|[\x00-\x08\x0b-\x1f\ud800-\udfff]")


def hole(source: Source, expression: str, spec: str = "s") -> Hole:
    if spec == "s" and OBJECT_DUMP.search(expression):
        spec = "o"
    result: Hole = {"name": last_name(expression), "spec": spec}
    if subscript := SUBSCRIPT.search(expression):
        key = (
            (source.language == "ruby" and subscript[2])
            or plain_text(source, subscript[1] or "")
            or ""
        )
        if key.isidentifier():
            result["name"] = key
    conditional = CONDITIONAL.fullmatch(expression.strip())
    if conditional and expression.count("?") <= 1:
        texts = [plain_text(source, text) for text in conditional.groups() if text]
        if None not in texts:
            result["choices"] = [(text or "").partition("\n")[0] for text in texts]
    return result


def plain_text(source: Source, expression: str) -> str | None:
    """The text of an expression that is one literal without interpolations."""
    literal = source.literal(expression)
    if literal is None or (literal.opener and literal.opener in literal.body):
        return None
    return literal.body if literal.raw else unescape(literal.body)


def unescape(text: str) -> str:
    def resolve(match: re.Match[str]) -> str:
        if digits := match[1] or match[2] or match[3]:
            return chr(int(digits, 16))
        if match[4]:
            return chr(int(match[4], 8))
        return "" if match[5][0] == "\n" else NAMED_ESCAPES.get(match[5], match[5])

    return ESCAPE.sub(resolve, text)


def merged(parts: list[Part]) -> list[Part]:
    """The parts with neighbouring texts joined and empty ones dropped."""
    result: list[Part] = []
    for part in parts:
        if isinstance(part, str) and result and isinstance(result[-1], str):
            result[-1] += part
        elif part:
            result.append(part)
    return result


def first_line(parts: list[Part]) -> list[Part]:
    """The first line that the message prints, or nothing if that is no usable text."""
    line: list[Part] = []
    for part in merged(parts):
        if not isinstance(part, str):
            line.append(part)
            continue
        text = COLOUR_OR_CONTROL.sub("", part)
        text, newline, _ = (text if line else text.lstrip("\n")).partition("\n")
        line.append(text)
        if newline:
            break
    return merged(line) if has(WORD, line) and not has(UNFILLED, line) else []


def has(pattern: re.Pattern[str], parts: list[Part]) -> bool:
    return any(isinstance(part, str) and pattern.search(part) for part in parts)
