"""Turns the placeholders of printf and brace formats into holes."""

import re
from collections.abc import Callable

from .parts import Hole, Part, hole, merged, plain_text
from .source import Source
from .syntax import arguments as split_arguments

VERB = re.compile(
    r"%(?:(?P<percent>%)|\{(?P<ruby_key>\w+)\}|(?:\((?P<key>\w+)\)|\[(?P<index>\d+)\]|(?P<position>\d+)\$)?"
    r"(?P<flags>[-+#0']*[\d*]*(?:\.[\d*]*)?)"
    # The first alternative is nginx's way to give an integer's size after its sign.
    r"(?P<verb>[uxX][idlzADLO](?![a-z])|(?:hh|ll|[hlLzjt])?[diouxXfg]|[A-Za-z]))"
)
VERB_SPECS = {
    letter: spec
    for spec, letters in {
        "d": "diuoz",
        "x": "xX",
        "f": "feEgG",
        "p": "p",
        "q": "qr",
        "m": "m",
    }.items()
    for letter in letters
}
FIELD = re.compile(
    r"\{\{|\}\}|\{(?P<field>[\w.\[\]]*)(?P<style>(?:![rsa])?(?:[:,](?:[^{}]|\{\w*\})*)?)\}"
)
KEYWORD = re.compile(r"(\w+)\s*=(?!=)\s*(.*)", re.DOTALL)
JAVA_VARARGS = re.compile(r"new \w+ ?\[\]\s*\{")
DICTIONARY_ENTRY = re.compile(r'("\d+")\s*:\s*(.*)', re.DOTALL)


class Values:
    """The arguments after a format, handed out as its placeholders ask for them."""

    def __init__(self, source: Source, arguments: list[str]) -> None:
        self.source = source
        self.positional: list[str] = []
        self.named: dict[str, str] = {}
        self.used = 0
        if arguments and (array := JAVA_VARARGS.match(arguments[0])):
            arguments = split_arguments(arguments[0][array.end() :])
        for argument in arguments:
            keyword = KEYWORD.fullmatch(argument)
            if keyword and source.language in ("python", "rust"):
                self.named[keyword[1]] = keyword[2]
                continue
            self.positional.append(argument)
            if source.language == "python" and argument.startswith("{"):
                for entry in split_arguments(argument[1:]):
                    if pair := DICTIONARY_ENTRY.fullmatch(entry):
                        self.named[plain_text(source, pair[1]) or ""] = pair[2]

    def take(self, key: str = "") -> str:
        if key and not key.isdigit():
            return self.named.get(key, key)
        index = int(key) if key else self.used
        self.used = max(self.used, index + 1)
        return self.positional[index] if index < len(self.positional) else ""

    def unused(self) -> list[str]:
        return self.positional[self.used :]


def substitute(
    parts: list[Part],
    pattern: re.Pattern[str],
    replace: Callable[[re.Match[str]], Part],
) -> list[Part]:
    result: list[Part] = []
    for part in merged(parts):
        if not isinstance(part, str):
            result.append(part)
            continue
        position = 0
        for match in pattern.finditer(part):
            result += [part[position : match.start()], replace(match)]
            position = match.end()
        result.append(part[position:])
    return merged(result)


def fill_printf(parts: list[Part], values: Values) -> list[Part]:
    language = values.source.language
    holes: list[Hole] = []

    def replace(match: re.Match[str]) -> Part:
        if match["percent"]:
            return "%"
        if match["ruby_key"]:
            return (
                hole(values.source, match["ruby_key"])
                if language == "ruby"
                else match[0]
            )
        if match["verb"] == "n":
            return "\n"
        spec = verb_spec(match["verb"], match["flags"], language)
        if spec == "m":
            return {"name": "errno", "spec": spec}
        for _ in range(match["flags"].count("*")):
            values.take()
        ordinal = match["index"] or match["position"]
        key = str(max(int(ordinal) - 1, 0)) if ordinal else match["key"] or ""
        holes.append(hole(values.source, values.take(key), spec))
        return holes[-1]

    filled = substitute(parts, VERB, replace)
    # C checks its formats, so a miscount means a project's own verbs or a macro's
    # hidden arguments, and no name is better than a neighbour's.
    if language == "c" and values.used != len(values.positional):
        for misaligned in holes:
            misaligned["name"] = ""
            misaligned.pop("choices", None)
    return filled


def verb_spec(verb: str, flags: str, language: str) -> str:
    if verb == "v" and ("+" in flags or "#" in flags):
        return "o"
    if language == "javascript" and verb in "joO":
        return "o"
    return VERB_SPECS.get(verb[0] if verb[0] in "uxX" else verb[-1], "s")


def fill_braces(parts: list[Part], values: Values) -> list[Part]:
    def replace(match: re.Match[str]) -> Part:
        if match["field"] is None:
            return match[0][0]
        if ".*" in match["style"]:
            values.take()
        key, attributes = re.split(r"(?=[.\[])|$", match["field"], maxsplit=1)
        expression = values.take(key) + attributes
        return hole(values.source, expression, style_spec(match["style"]))

    return substitute(parts, FIELD, replace)


def style_spec(style: str) -> str:
    """The spec for what follows the name in a brace placeholder, such as `:.2f`."""
    if style.startswith("!r"):
        return "q"
    if style.endswith("?"):
        return "o"
    if re.fullmatch(r":[^%]*[dxXfegp]", style):
        return VERB_SPECS[style[-1]]
    return "f" if re.search(r"\.[\d*]+%?$", style) else "s"
