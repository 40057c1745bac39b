"""Works out what a string expression, or a call's list of arguments, would print."""

import re

from .formats import FIELD, KEYWORD, VERB, Values, fill_braces, fill_printf, style_spec
from .parts import Part, has, hole, unescape
from .source import BRACED, Literal, Source
from .syntax import arguments, closing, enclosed, split

INTERPOLATIONS = {
    "{": re.compile(rf"(\{{\{{|\}}\}}|{BRACED})"),
    "${": re.compile(rf"(?<!\\)\$({BRACED})"),
    "#{": re.compile(rf"(?<!\\)#({BRACED})"),
}
F_STRING_FIELD = re.compile(r"(.*?)(=?)((?:![rsa])?(?::[^\[\]()]*)?)", re.DOTALL)
FORMATTER = re.compile(
    r"&?(?:(?P<braces>format(?:_args)?!|MessageFormat\.format)"
    r"|(?P<printf>fmt\.(?:Sprintf|Errorf)|(?:String|util(?:_1)?)\.format|sprintf|format)"
    r"|N?_|gettext|i18n\.G|errors\.New|String::from|(?:chalk|clc|colors)[\w.]*|)\s*\("
)
FORMAT_METHOD = re.compile(r"\.\s*format(?:ted)?\(")
CONVERSION = re.compile(r"\s*\.(?:to_string|to_owned|into|as_str|c_str|strip)\(\)$")
SIDE_BY_SIDE = re.compile(r'"\d+"|\w+(?:\([^()]*\))?')
SPACE = re.compile(" ")
INTEGER_MACRO = re.compile(r"PRI_?([diuxXo])\w+")


def text_of(source: Source, expression: str) -> list[Part] | None:
    """The parts of an expression that is built around string literals."""
    if '"' not in expression:
        return None
    expression = CONVERSION.sub("", expression.strip())
    if literal := source.literal(expression):
        return interpolated(source, literal)
    for read in (concatenation, formatter_call, format_operator, adjacent_literals):
        if parts := read(source, expression):
            return parts
    return None


def text_or_hole(source: Source, expression: str) -> list[Part]:
    parts = text_of(source, expression)
    return [hole(source, expression)] if parts is None else parts


def interpolated(source: Source, literal: Literal) -> list[Part]:
    pattern = INTERPOLATIONS.get(literal.opener)
    parts: list[Part] = []
    for index, piece in enumerate(
        pattern.split(literal.body) if pattern else [literal.body]
    ):
        if index % 2 == 0:
            parts.append(piece if literal.raw else unescape(piece))
        elif piece in ("{{", "}}"):
            parts.append(piece[0])
        else:
            code, spec = source.mask(piece[1:-1]), "s"
            if literal.opener == "{" and (field := F_STRING_FIELD.fullmatch(code)):
                code, spec = field[1], style_spec(field[3])
                if field[2] and '"' not in code:
                    parts.append(f"{code}=")
            parts.append(hole(source, code, spec))
    return parts


def concatenation(source: Source, expression: str) -> list[Part] | None:
    operands = split(expression, r"\+|<<")
    # A conditional binds more loosely, so the operands are not all printed.
    if len(operands) < 2 or len(split(expression, r"\s\?\s|\sif\s")) > 1:
        return None
    parts = [
        part
        for operand in operands
        if operand and not operand.startswith("std::")
        for part in text_or_hole(source, operand)
    ]
    return parts if any(isinstance(part, str) for part in parts) else None


def formatter_call(source: Source, expression: str) -> list[Part] | None:
    """Reads `format!(…)` and its kin, translations and plain brackets."""
    call = FORMATTER.match(expression)
    if not call or closing(expression, call.end() - 1) != len(expression) - 1:
        return None
    first, *rest = split(expression[call.end() : -1])
    parts = text_of(source, first)
    if parts and (call["braces"] or call["printf"]):
        fill = fill_braces if call["braces"] else fill_printf
        return fill(parts, Values(source, [value for value in rest if value]))
    return parts


def format_operator(source: Source, expression: str) -> list[Part] | None:
    """Reads `"…" % values` and `"…".format(values)`."""
    left, *right = split(expression, "%")
    if len(right) == 1 and (parts := text_of(source, left)):
        listed = right[0].startswith("(") or right[0].startswith("[")
        values = arguments(enclosed(right[0], 0)) if listed else right
        return fill_printf(parts, Values(source, values))
    method = FORMAT_METHOD.search(expression)
    if method and (parts := text_of(source, expression[: method.start()])):
        fill = fill_printf if source.language == "java" else fill_braces
        values = arguments(enclosed(expression, method.end() - 1))
        return fill(parts, Values(source, values))
    return None


def adjacent_literals(source: Source, expression: str) -> list[Part] | None:
    if SIDE_BY_SIDE.sub("", expression).strip():
        return None
    tokens = SIDE_BY_SIDE.findall(expression)
    parts: list[Part] = []
    for token in tokens:
        if literal := source.literal(token):
            parts += interpolated(source, literal)
        elif source.language != "c":
            return None
        elif integer := INTEGER_MACRO.fullmatch(token):
            parts.append(integer[1])
        elif (
            parts and isinstance(parts[-1], str) and re.search(r"%[\d.-]*$", parts[-1])
        ):
            parts.append("d")  # A project's own macro for an integer's verb.
        elif parts:
            # A leading macro is left out: it is nearly always a prefix such as a tag.
            parts.append({"name": token.partition("(")[0], "spec": "s"})
    return parts


def message(
    source: Source, callee: str, candidates: list[str]
) -> tuple[list[Part], list[str]]:
    """What a call prints, and the arguments after the format that it leaves over."""
    texts = {
        index: parts
        for index, argument in enumerate(candidates)
        if not KEYWORD.match(argument) and (parts := text_of(source, argument))
    }
    if not texts:
        return [], []
    index = format_index(source, texts)
    parts, values = texts[index], Values(source, candidates[index + 1 :])
    match placeholder_style(source.language, callee, parts, values):
        case "printf":
            parts = fill_printf(parts, values)
        case "braces":
            parts = fill_braces(parts, values)
    return parts, values.unused()


def format_index(source: Source, texts: dict[int, list[Part]]) -> int:
    """Which argument is the format, in wrappers that take a tag or a code before it."""
    if source.language in ("c", "javascript"):
        for index, parts in texts.items():
            if has(VERB, parts) or has(SPACE, parts):
                return index
    return max(texts) if source.language == "c" else min(texts)


def placeholder_style(
    language: str, callee: str, parts: list[Part], values: Values
) -> str:
    given = bool(values.positional or values.named)
    if language == "rust":
        return "braces" if callee.endswith("!") or callee == "error" else ""
    if language == "c" or (language == "go" and callee.endswith("f")):
        return "printf"
    if given and has(VERB, parts):
        return "printf"
    return "braces" if given and language != "go" and has(FIELD, parts) else ""


def appended(source: Source, rest: list[str], separator: str) -> list[Part]:
    """Arguments that are printed one after another, as `console.log` does."""
    parts: list[Part] = []
    for argument in rest:
        is_object = argument.startswith("{")
        parts.append(separator)
        parts += (
            [hole(source, "", "o")] if is_object else text_or_hole(source, argument)
        )
    return parts
