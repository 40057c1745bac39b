"""Brackets, arguments and names in code whose literals are masked."""

import re
from functools import cache

BRACKET = re.compile(r"[(\[{)\]}]")
INNERMOST_GROUP = re.compile(r"[(\[{][^(\[{)\]}]*[)\]}]")
IDENTIFIER = re.compile(r"(?<![\w$])[A-Za-z_$][\w$]*")
# Bounds the search in code that the lexer misread.
MAX_SPAN = 4000
CAST = re.compile(
    r"^\((?:[\w ]+\*+ ?|[\w ]+)\)\s*(?=[\w(*&])|\s+as\s+\w+$|^(?:await|new)\s+"
)
ALTERNATIVE = r"\|\||\?\?|\?:|\bor\b|\bif\b|(?<=\s)[-+*/%](?=\s)|[/+]"
# Functions and methods that say how a value is shown, not what it is.
PRESENTATION = re.compile(
    r"str|repr|int|float|string|String|list|sorted|tuple|round|u?int\d+|float\d+|[fiu]\d+"
    r"|to_?[sS]tr\w*|to_[saif]|inspect|display|c_str|clone|as_\w+|unwrap\w*|valueOf|format"
    r"|stringify|dumps|join|decode|encode|l?r?strip|trim|toFixed|get|Load|load|value|data"
    r"|to(?:Lower|Upper)Case|lower|upper|self|this|\w+_cast|N?_|NULL|null|None|nil"
    r"|JSON|json|Round|Truncate|chalk|clc|bold|cyan|green|red|yellow|blue|underline"
)


def closing(code: str, opening: int) -> int | None:
    """Where the bracket at `opening` closes."""
    depth = 0
    for bracket in BRACKET.finditer(code, opening, opening + MAX_SPAN):
        depth += 1 if bracket[0] in "([{" else -1
        if depth == 0:
            return bracket.start()
    return None


def enclosed(code: str, opening: int) -> str:
    return code[opening + 1 : closing(code, opening) or opening]


@cache
def bracket_or(separator: str) -> re.Pattern[str]:
    return re.compile(rf"([(\[{{])|([)\]}}])|{separator}")


def split(code: str, separator: str = ",", limit: int | None = None) -> list[str]:
    """The first `limit` pieces between separators that are outside all brackets."""
    pieces: list[str] = []
    depth, start, end = 0, 0, len(code)
    for match in bracket_or(separator).finditer(code):
        depth += bool(match[1]) - bool(match[2])
        if depth < 0:
            end = match.start()
            break
        if depth == 0 and not match[2]:
            pieces.append(code[start : match.start()].strip())
            start = match.end()
            if len(pieces) == limit:
                return pieces
    return [*pieces, code[start:end].strip()]


def arguments(code: str) -> list[str]:
    return [piece for piece in split(code) if piece]


def head(code: str, separator: str) -> str:
    return split(code, separator, limit=1)[0]


def outermost(code: str) -> str:
    """The code without its brackets and their contents."""
    count = 1
    while count:
        code, count = INNERMOST_GROUP.subn(" ", code)
    return code


def chain_before(code: str, end: int) -> str:
    """The receivers and calls that lead up to `end`, such as `log.With(x).`."""
    depth, start = 0, end
    while start > max(0, end - MAX_SPAN):
        character = code[start - 1]
        depth += (character == ")") - (character == "(")
        if depth < 0:
            break
        if depth == 0 and not (character.isalnum() or character in "_.:->?@$("):
            # A chain goes on over a line break that has a dot on either side.
            before = code[max(0, start - 80) : start].rstrip()
            if not character.isspace() or "." not in (before[-1:], code[start]):
                break
        start -= 1
    return code[start:end].strip()


def last_name(expression: str) -> str:
    """The last identifier that says what the expression's value is."""
    expression = head(CAST.sub("", expression.strip()), ALTERNATIVE)
    branches = split(expression, r"\s\?\s")
    if len(branches) > 1:
        return last_name(head(branches[1], r"\s:\s")) or last_name(branches[0])
    for name in reversed(IDENTIFIER.findall(outermost(expression))):
        if not PRESENTATION.fullmatch(name):
            return str(name)
    # Only presentation is left, as in `str(port)`, so the value is inside.
    bracket = BRACKET.search(expression)
    inner = head(enclosed(expression, bracket.start()), ",") if bracket else ""
    names = IDENTIFIER.findall(expression)
    return (inner and last_name(inner)) or (names[-1] if names else "")
