"""Finds the calls in a file that are given a string literal."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .source import Source
from .syntax import MAX_SPAN, arguments, chain_before, closing, head

CALLEE = re.compile(r"\b(\w++!?) ?(?=\()")
# Ruby needs no brackets, and its loggers also take a block.
RUBY_CALLEE = re.compile(r'\b(\w++) *(?=[("{]|[A-Z][\w:]*, *")')
RUBY_STATEMENT_END = r"(?<![,+])\n|\s(?:if|unless)\s"
STREAM = re.compile(r"\s*<<")


@dataclass(frozen=True)
class Call:
    name: str
    # The receivers and calls before the name.
    chain: str
    arguments: list[str]


def calls(source: Source, wanted: Callable[[str, str], bool]) -> Iterator[Call]:
    """The calls whose name, given with the language, is `wanted`."""
    code, language = source.code, source.language
    for callee in (RUBY_CALLEE if language == "ruby" else CALLEE).finditer(code):
        if wanted(callee[1], language):
            given = arguments_at(code, callee.end(), language)
            if any('"' in argument for argument in given):
                yield Call(callee[1], chain_before(code, callee.start()), given)


def arguments_at(code: str, start: int, language: str) -> list[str]:
    if code[start] not in "({":
        return arguments(head(code[start : start + MAX_SPAN], RUBY_STATEMENT_END))
    end = closing(code, start)
    if end is None:
        return []
    given = arguments(code[start + 1 : end])
    if language == "c" and len(given) == 1 and given[0].startswith('("'):
        # Older than variadic macros: `DEBUG(("…", x))`.
        return arguments(given[0][1:])
    if language == "c" and (stream := STREAM.match(code, end + 1)):
        # What is streamed is the message, so a literal in the brackets is only a tag.
        streamed = head(code[stream.end() : end + MAX_SPAN], ";")
        return [*(argument for argument in given if '"' not in argument), streamed]
    return given
