"""The logging statements of a file."""

from collections.abc import Iterator
from itertools import takewhile
from typing import NotRequired, TypedDict

from .calls import Call, calls
from .keys import chained_keys, listed_keys, tracing_keys
from .levels import level_of, logs, may_log
from .messages import appended, message, text_of
from .parts import Part, first_line, plain_text
from .source import Source


class Statement(TypedDict):
    file: str
    level: str
    parts: list[Part]
    keys: NotRequired[list[list[str]]]


def statements(source: Source) -> Iterator[Statement]:
    for call in calls(source, may_log):
        if not logs(call.name, call.chain, source.language):
            continue
        parts, keys = printed(source, call)
        if line := first_line(parts):
            level = level_of(call, line)
            statement: Statement = {"file": source.path, "level": level, "parts": line}
            if keys:
                statement["keys"] = keys
            yield statement


def printed(source: Source, call: Call) -> tuple[list[Part], list[list[str]]]:
    """The message of a logging call, and its keys."""
    if source.language == "go":
        return printed_by_go(source, call)
    parts, rest = message(source, call.name, call.arguments)
    if source.language == "rust":
        fields = takewhile(lambda given: not source.literal(given), call.arguments)
        return parts, tracing_keys(source, list(fields))
    if source.language == "javascript":
        if call.arguments[0].startswith("{"):
            return parts, listed_keys(source, call.arguments[:1])
        if len(rest) == 1 and (keys := listed_keys(source, rest)):
            return parts, keys
        parts += appended(source, rest, " ")
    if source.language == "ruby" and parts and str(parts[-1]).endswith(":"):
        # A topic and its message, as in `logger.info "Source:", path`.
        parts += appended(source, rest[:1], " ")
    return parts, []


def printed_by_go(source: Source, call: Call) -> tuple[list[Part], list[list[str]]]:
    given = call.arguments
    texts = [plain_text(source, argument) for argument in given]
    if call.name == "Log" and "msg" in texts[:-1]:
        # go-kit has the message as one of the pairs.
        at = texts.index("msg")
        others = given[:at] + given[at + 2 :]
        return text_of(source, given[at + 1]) or [], listed_keys(source, others)
    if call.name == "Log" and len(given) % 2 == 0:
        return [], []
    parts, rest = message(source, call.name, given)
    keys = chained_keys(source, call.chain)
    if call.name == "ErrorS" and given[0] != "nil":
        keys.append(["err", "err"])
    is_line = call.name.endswith("ln")
    if not is_line and (listed := listed_keys(source, rest)):
        return parts, keys + listed
    if not call.name.endswith(("f", "S")):
        values = [value for value in rest if not value.endswith("...")]
        ends_in_space = bool(parts) and str(parts[-1]).endswith(" ")
        parts += appended(source, values, "" if ends_in_space and not is_line else " ")
    return parts, keys
