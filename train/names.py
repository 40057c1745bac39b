"""What programmers call the value that stands between given words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from .simulate.kinds import kind_of, words_of
from .simulate.programs import CALL_SITE, Format, Hole, Program

# The engine's stand-ins in a context.
EDGE, HOLE, ANY = "<edge>", "<hole>", "<any>"
# A name's number is one byte.
MOST_NAMES = 255
# A name is usual in a context if so many programs use it there, and it has this share of all.
FEWEST_PROGRAMS, LEAST_SHARE = 4, 0.18
SPELLED_OUT = {
    short: long
    for long, shorts in {
        "error": "e err ex exc exception strerror errmsg errstr errors",
        "length": "len",
        "count": "n num cnt total",
        "address": "addr",
        "command": "cmd argv",
        "message": "msg",
        "directory": "dir dirname",
        "file": "filename fname filepath",
        "source": "src",
        "destination": "dst dest",
        "code": "rc ret rv retval returncode",
        "index": "i idx",
        "host": "hostname",
        "user": "username",
    }.items()
    for short in shorts.split()
}
# These say nothing, so the word before them in a name counts.
EMPTY_WORDS = {
    "id",
    "value",
    "val",
    "number",
    "str",
    "string",
    "self",
    "this",
    "get",
    "to",
    "data",
    "args",
    "arg",
    "buf",
    "obj",
    "item",
    "tmp",
    "res",
    "sizeof",
    "join",
    "format",
    "the",
}
TYPES = {
    "duration": "duration",
    "address": "ip",
    "host": "ip",
    "path": "path",
    "url": "path",
    "moment": "time",
    "identifier": "uuid",
}
TOKEN = re.compile(r"[A-Za-z_][\w.-]*\w|[A-Za-z]|\d[\w.]*|\S")

Context = tuple[str, str, str]


def name_of(hole: Hole) -> str | None:
    if CALL_SITE.fullmatch(hole.name):
        return None
    words = [
        SPELLED_OUT.get(word, word)
        for word in words_of(hole.name)
        if word not in EMPTY_WORDS
    ]
    if len(words) > 1 and words[-1] == "name":
        words.pop()
    if hole.name == "getMessage":
        return "error"
    return words[-1] if words and len(words[-1]) > 2 else None


def holes(parts: Format) -> Iterator[tuple[Hole, Context]]:
    """Each hole with the two items before it and the one after it, as the engine reads them."""
    tokens = [
        token
        for part in parts
        for token in ([part] if isinstance(part, Hole) else TOKEN.findall(part.lower()))
    ]
    texts = [
        token if isinstance(token, str) and not token[0].isdigit() else HOLE
        for token in tokens
    ]
    for at, token in enumerate(tokens):
        if isinstance(token, Hole):
            *_, far, near = [
                EDGE,
                EDGE,
                *(text for text in texts[:at] if text not in "\"'`[(<{#/"),
            ]
            after = next(
                (text for text in texts[at + 1 :] if text not in "\"'`])>}"), EDGE
            )
            yield token, (far, near, after)


def kind_in(hole: Hole, context: Context) -> str | None:
    return kind_of(hole, context[1])


def typed_words(program: Program) -> list[tuple[str, str]]:
    """The word before each value that has one of the engine's types, with that type."""
    found = (
        found for statement in program.statements for found in holes(statement.parts)
    )
    types = (
        (
            context[1],
            "size"
            if name_of(hole) in ("size", "bytes")
            else TYPES.get(kind_in(hole, context) or ""),
        )
        for hole, context in found
    )
    return [(before, kind) for word, kind in types if kind for before in (word, ANY)]


def argument_words(program: Program) -> list[str]:
    names = (
        part.name
        for statement in program.statements
        for part in statement.parts
        if isinstance(part, Hole)
    )
    words = (
        word
        for name in names
        for word in [word for word in words_of(name) if word not in ("id", "name")][-1:]
    )
    return sorted(
        {spelling for word in words for spelling in (word, SPELLED_OUT.get(word, word))}
    )


def usual_names(programs: Sequence[Program]) -> list[tuple[Context, bool, str]]:
    """Each context that has a usual name, whether that is for a number, and the name."""
    votes: dict[tuple[Context, bool], Counter[str]] = defaultdict(Counter)
    for program in programs:
        own = set()
        for statement in program.statements:
            for hole, (far, near, after) in holes(statement.parts):
                kind = kind_in(hole, (far, near, after))
                # Values of the other types are named after these.
                if (name := name_of(hole)) and kind not in (
                    "path",
                    "url",
                    "address",
                    "moment",
                ):
                    contexts = [
                        (far, near, after),
                        (far, near, ANY),
                        (ANY, near, after),
                        (ANY, near, ANY),
                        (ANY, ANY, after),
                    ]
                    # A sign alone says too little.
                    contexts[3:] = [
                        context
                        for context, word in zip(
                            contexts[3:], (near, after), strict=True
                        )
                        if word[0].isalpha()
                    ]
                    own |= {
                        (context, kind in ("number", "fraction", "duration"), name)
                        for context in contexts
                    }
        for context, is_number, name in sorted(own):
            votes[context, is_number][name] += 1
    usual = [
        (context, is_number, name)
        for (context, is_number), names in votes.items()
        for name, count in names.most_common(1)
        if count >= FEWEST_PROGRAMS and count >= LEAST_SHARE * names.total()
    ]
    kept = dict(Counter(name for *_, name in usual).most_common(MOST_NAMES))
    return [entry for entry in usual if entry[2] in kept]
