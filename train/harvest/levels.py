"""Tells from its names whether a call logs, and at which level."""

import re
from functools import cache

from .calls import Call
from .parts import Part
from .syntax import outermost

LEVELS = {
    word: level
    for level, words in {
        "trace": "trace finest finer silly",
        "debug": "debug dbg fine verbose verb debugs dprintf",
        "info": "info information informational notice note inf",
        "warn": "warn warning warnx wrn",
        "error": "error err errx severe exception perror",
        "fatal": "fatal crit critical emerg alert panic",
    }.items()
    for word in words.split()
}
WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
LOG_WORD = re.compile(
    r"\w{0,5}log(?<!dialog)(?<!catalog)(?<!backlog)(?<!epilog)(?:ger|ging|f|x|it|msg)?|logprintf"
)
# These words name methods of much besides loggers.
COMMON_METHOD = re.compile(
    r"(?i)(?:err|error|exception|note|alert|panic|print\w*|msg)f?"
)
PLAIN_METHOD = re.compile(r"(?i)log[fv]?|print(?:f|ln)?|msgf?")
LOGGER_WORDS = frozenset(["console", "l", "lg", "ll", "sugar", "ui", "entry", "level"])
NOT_LOGGING = re.compile(
    r"set|get|is|new|create|open|openlog|init|register|add|parse|append|assert|snprintf"
    r"|sprintf|strerror|format|enabled|with|wrap|make|match|cmp|reply|send|json"
    r"|deprecated|gcc|find|check|smtp|cli|page|hexdump"
)
CPP_EXCEPTION = re.compile(
    r"[A-Z][A-Za-z]+(?:Error|Exception)|(?:runtime|logic)_error|invalid_argument"
)
NOT_LOGGERS = frozenset(["warnings.", "t.", "tb.", "b."])
LEVEL_ARGUMENT = re.compile(r"(?=.*(?:[A-Z]{3}|Log|Level)|:)[\w.:|&\s]+")
LEVEL_TAG = re.compile(r"\[[A-Za-z]+\]|[A-Z]+:")


@cache
def words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in WORDS.findall(name))


@cache
def level_in(name: str) -> str:
    for word in words(name):
        for stem in (
            word,
            re.sub(r"(?:f|ln|w|v)$", "", word),
            word.removeprefix("log"),
        ):
            if stem in LEVELS:
                return LEVELS[stem]
    return ""


def mentions_log(name: str) -> bool:
    return any(LOG_WORD.fullmatch(word) for word in words(name))


def is_cpp_exception(name: str) -> bool:
    return bool(CPP_EXCEPTION.fullmatch(name)) and not mentions_log(name)


@cache
def may_log(name: str, language: str) -> bool:
    """A quick test on the callee's own name, which rules out most calls."""
    if any(map(NOT_LOGGING.fullmatch, words(name))):
        return False
    if language == "rust":
        return (
            name.endswith("!")
            and name not in ("panic!", "err!", "compile_error!")
            and (bool(level_in(name)) or mentions_log(name))
        )
    if language == "c":
        if is_cpp_exception(name):
            return False
        wrapper = {"msg", "message", "report"}.intersection(words(name))
        return bool(wrapper or level_in(name) or mentions_log(name))
    if words(name)[:1] == ("log",) or PLAIN_METHOD.fullmatch(name):
        return True
    # Allows `InfoS` and `DebugContext`, but not `ValueError` or `errorResponse`.
    first, *suffixes = words(name) or ("",)
    return bool(level_in(first)) and {"s", "context", "depth", "once", "f"}.issuperset(
        suffixes
    )


def logs(name: str, chain: str, language: str) -> bool:
    """Whether a call that `may_log` does, given the receivers before its name."""
    if language in ("c", "rust"):
        return True
    receivers = outermost(chain)
    if mentions_log(receivers) or LOGGER_WORDS.intersection(words(receivers)[-1:]):
        return True
    if name == "Log":
        return bool(level_in(receivers))
    is_class = name[0].isupper() and language != "go"
    return not (is_class or COMMON_METHOD.fullmatch(name) or receivers in NOT_LOGGERS)


def level_of(call: Call, line: list[Part]) -> str:
    """The level in a constant argument, the callee, its receivers or the text's tag."""
    if re.search(r"\bV\([3-9]", call.chain):
        return "debug"
    constants = [LEVEL_ARGUMENT.fullmatch(argument) for argument in call.arguments]
    text_at = next(at for at, argument in enumerate(call.arguments) if '"' in argument)
    leading = [constant[0] for constant in constants[:text_at] if constant]
    # After the text it is a level in Ant's `log("…", MSG_WARN)`, but mostly a value.
    trailing = [c[0] for c in constants[text_at:] if c and "MSG_" in c[0]]
    tag = LEVEL_TAG.match(line[0]) if isinstance(line[0], str) else None
    clues = [
        # `log_error(LOG_DEBUG, …)` logs at debug, but `error(TRACE_ID, …)` does not.
        *(leading if mentions_log(call.name) else []),
        call.name,
        *leading,
        *trailing,
        outermost(call.chain),
        tag[0] if tag else "",
    ]
    return next(filter(None, map(level_in, clues)), "")
