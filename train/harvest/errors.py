"""The texts that a file gives to its exceptions and error values."""

import re
from collections.abc import Iterator
from functools import cache

from .calls import Call, calls
from .levels import is_cpp_exception, logs, may_log
from .messages import SPACE, message
from .parts import Part, first_line, has
from .source import Source

EXCEPTION_CLASS = r"(?:[A-Z]\w*)?(?:Error|Exception)"
CONSTRUCTORS = {
    "go": r"New|Errorf|Wrapf?",
    "java": EXCEPTION_CLASS,
    "javascript": EXCEPTION_CLASS,
    "python": EXCEPTION_CLASS,
    "ruby": r"raise|fail",
    "rust": r"error|(?:bail|anyhow|eyre|ensure|format_err)!|context|Err",
}


@cache
def makes_error(name: str, language: str) -> bool:
    if language == "c":
        return is_cpp_exception(name)
    return bool(re.fullmatch(CONSTRUCTORS[language], name))


def error_texts(source: Source) -> Iterator[list[Part]]:
    for call in calls(source, makes_error):
        if not is_lookalike(call, source.language):
            parts, _ = message(source, call.name, call.arguments)
            # A lone word is a code or a parameter's name.
            if has(SPACE, parts) and (line := first_line(parts)):
                yield line


def is_lookalike(call: Call, language: str) -> bool:
    if language == "go":
        return not call.chain.endswith(("errors.", "fmt.", "status."))
    return may_log(call.name, language) and logs(call.name, call.chain, language)
