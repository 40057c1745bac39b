"""The words that a program's messages can be filled with: constants, classes, enums."""

import re
from collections.abc import Iterator

from .parts import plain_text
from .source import Source
from .syntax import IDENTIFIER, arguments, enclosed, head

CONSTANT = re.compile(
    r"(?=.{2,40}$)[A-Za-z][\w./:-]*(?<!:)(?: [\w./-]+){0,3}", re.ASCII
)
# Assigned, returned, compared or listed, where a log format is the first argument.
CONSTANT_USE = re.compile(
    r'(?:[=:\[{]|=>|\breturn|\bcase|\bwhen|",)\s*("\d+")(?=\s*[,;:)\]}]|\s*=>| *\n(?!\s*["+]))'
)
CLASS = re.compile(
    r"\b(?:class|struct|interface) +([A-Za-z]\w+)(?=\s*[{(:<\n]| extends| implements)"
    r"|\btype +(\w+) +(?:struct|interface)\b"
)
ENUM_BODY = re.compile(r"\benum\b[\w\s:<>,]{0,80}\{")
GO_CONSTANTS = re.compile(r"\bconst \(")
PYTHON_ENUM = re.compile(r"class \w+\([\w., ]*(?:Enum|Flag)\):\n((?:[ \t]+.*\n|\n)+)")
PYTHON_MEMBER = re.compile(r"^    (\w+) = ", re.MULTILINE)
TYPESCRIPT_MEMBER = re.compile(r'\b([A-Z]\w++)\[("\d+")\] =')
CONSTANT_RUN = re.compile(
    r"(?:^[ \t]*(?:[a-z]+ )*(?:String )?[A-Z][A-Z\d_]+ *[=:] .*\n){3,}", re.MULTILINE
)
CONSTANT_NAME = re.compile(r"([A-Z][A-Z\d_]+) *[=:] .*")
ANNOTATION = re.compile(r"#\[[^\]]*\]|@\w+(?:\([^)]*\))?|^ *#(?!\[).*", re.MULTILINE)


def constants(source: Source) -> Iterator[str]:
    for use in CONSTANT_USE.finditer(source.code):
        if CONSTANT.fullmatch(text := plain_text(source, use[1]) or ""):
            yield text


def class_names(source: Source) -> Iterator[str]:
    return (match[1] or match[2] for match in CLASS.finditer(source.code))


def enums(source: Source) -> Iterator[list[str]]:
    for members in member_groups(source):
        distinct = [name for name in dict.fromkeys(members) if name.strip("_")]
        if len(distinct) >= 2:
            yield distinct


def member_groups(source: Source) -> Iterator[list[str]]:
    code, language = source.code, source.language
    if language in ("c", "java", "rust"):
        for opening in ENUM_BODY.finditer(code):
            body = ANNOTATION.sub("", enclosed(code, opening.end() - 1))
            yield leading_names(arguments(head(body, ";")))
    if language == "go":
        for opening in GO_CONSTANTS.finditer(code):
            yield leading_names(enclosed(code, opening.end() - 1).split("\n"))
    if language == "python":
        yield from map(PYTHON_MEMBER.findall, PYTHON_ENUM.findall(code))
    if language == "javascript":
        # TypeScript compiles a member to `State["Idle"] = …`.
        groups: dict[str, list[str]] = {}
        for enum, member in TYPESCRIPT_MEMBER.findall(code):
            groups.setdefault(enum, []).append(plain_text(source, member) or "")
        yield from groups.values()
    if language in ("java", "javascript", "python", "ruby"):
        yield from map(CONSTANT_NAME.findall, CONSTANT_RUN.findall(code))


def leading_names(entries: list[str]) -> list[str]:
    return [name[0] for entry in entries if (name := IDENTIFIER.match(entry.strip()))]
