"""Separates a file's string literals from its code, and drops its comments.

With each literal replaced by its number, as in `log("7", x)`, the code is safe to
search with regular expressions and to split at brackets and commas.
"""

import re
from dataclasses import dataclass

LITERAL = re.compile(r'"(\d+)"')

DOUBLE = r'"(?:[^"\\\n]++|\\.)*+"'
SINGLE = r"'(?:[^'\\\n]++|\\.)*+'"
TRIPLE = r'""".*?"""'
CHARACTER = r"'(?:\\.[^'\n]{0,8}|[^'\\\n])'"
BRACED = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
SLASH_COMMENT = r"//[^\n]*|/\*.*?\*/"
HASH_COMMENT = r"\#[^\n]*"
# A slash starts a regular expression only where it cannot divide.
REGEX = (
    r"/(?:(?<=[(,=:\[!]/)|(?<=[,=:~&|?n] /))"
    r"(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/"
)

# For each language, what to drop and what is a literal.
LEXEMES = {
    "c": (SLASH_COMMENT, f"{DOUBLE}|{CHARACTER}"),
    "go": (SLASH_COMMENT, f"{DOUBLE}|{CHARACTER}|`[^`]*`"),
    "java": (SLASH_COMMENT, f"{TRIPLE}|{DOUBLE}|{CHARACTER}"),
    "javascript": (
        f"{SLASH_COMMENT}|{REGEX}",
        rf"{DOUBLE}|{SINGLE}|`(?:\${BRACED}|[^`\\]|\\.)*+`",
    ),
    "python": (HASH_COMMENT, f"{TRIPLE}|'''.*?'''|{DOUBLE}|{SINGLE}"),
    "ruby": (
        f"{HASH_COMMENT}|{REGEX}",
        rf'"(?:\#{BRACED}|[^"\\\n]|\\.)*+"|{SINGLE}',
    ),
    "rust": (SLASH_COMMENT, rf'r\#+".*?"\#+|"(?:[^"\\]++|\\.)*+"|{CHARACTER}'),
}
TOKENS = {
    language: re.compile(f"{dropped}|{literal}", re.DOTALL)
    for language, (dropped, literal) in LEXEMES.items()
}
PYTHON_PREFIX = re.compile(r"(?<!\w)[rbfuRBFU]{1,2}\Z")
RUST_TESTS = re.compile(r"#\[cfg\(test\)\]\s*(?:pub\S* )?mod \w+ \{")


@dataclass(frozen=True, slots=True)
class Literal:
    body: str
    raw: bool
    # What starts an interpolation in this literal, if anything can.
    opener: str


class Source:
    def __init__(self, path: str, text: str, language: str) -> None:
        self.path = path
        self.language = language
        self.literals: list[Literal] = []
        if language == "rust":
            text = RUST_TESTS.split(text, maxsplit=1)[0]
        self.code = self.mask(text)

    def mask(self, text: str) -> str:
        """The text without comments and with numbers for its literals."""
        pieces, position = [], 0
        for match in TOKENS[self.language].finditer(text):
            before, token = text[position : match.start()], match[0]
            position = match.end()
            if token[0] in "/#":
                pieces += [before, " "]
                continue
            prefix = ""
            if self.language == "python" and (
                found := PYTHON_PREFIX.search(before, max(0, len(before) - 2))
            ):
                prefix, before = found[0].lower(), before[: found.start()]
            pieces += [before, f'"{len(self.literals)}"']
            self.literals.append(self.read_literal(token, prefix))
        return "".join([*pieces, text[position:]]).replace("\\\n", " ")

    def read_literal(self, token: str, prefix: str) -> Literal:
        if token[0] == "r":
            return Literal(token[1:].strip("#")[1:-1], raw=True, opener="")
        width = 3 if token[:3] in ('"""', "'''") else 1
        quote = (self.language, token[0])
        opener = {("javascript", "`"): "${", ("ruby", '"'): "#{"}.get(quote, "")
        return Literal(
            token[width:-width],
            raw="r" in prefix or quote == ("go", "`"),
            opener="{" if "f" in prefix else opener,
        )

    def literal(self, expression: str) -> Literal | None:
        """The literal that is the whole of this masked expression."""
        match = LITERAL.fullmatch(expression.strip())
        return self.literals[int(match[1])] if match else None
