"""Plants random secrets in records, and counts those that tellset and detect-secrets recognise.

python bench/leaks.py [LOG...]

With logs, it counts instead the lines of each in which either finds a secret.
"""

import base64
import json
import random
import string
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from timing import TELLSET

Maker = Callable[[random.Random], str]
LETTERS_AND_DIGITS = string.ascii_letters + string.digits


def drawn(alphabet: str, length: int, prefix: str = "") -> Maker:
    return lambda source: prefix + "".join(source.choices(alphabet, k=length))


def word(source: random.Random) -> str:
    """A password that could be a word."""
    syllables = (source.choice("bdfgkmprtvz") + source.choice("aiou") for _ in range(5))
    return "".join(syllables)


def word_with_digits(source: random.Random) -> str:
    return word(source) + str(source.randrange(10, 999))


def with_signs(source: random.Random) -> str:
    return source.choice("!#$%*+@^").join(
        drawn(LETTERS_AND_DIGITS, 5)(source) for _ in range(3)
    )


def base_64(source: random.Random) -> str:
    return base64.b64encode(f"ana:{word(source)}".encode()).decode()


def web_token(source: random.Random) -> str:
    parts = [
        b'{"alg":"HS256"}',
        json.dumps({"sub": word(source)}).encode(),
        source.randbytes(32),
    ]
    return ".".join(
        base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts
    )


def card(source: random.Random) -> str:
    start = drawn(string.digits, 14, "4")(source)
    doubled = (int(digit) * (2 - at % 2) for at, digit in enumerate(start))
    return start + str(-sum(sum(divmod(value, 10)) for value in doubled) % 10)


def spaced_card(source: random.Random) -> str:
    digits = card(source)
    return " ".join(digits[at : at + 4] for at in range(0, 16, 4))


def address(source: random.Random) -> str:
    return f"{word(source)}.{word(source)}@example.org"


PASSWORDS: list[Maker] = [word, word_with_digits, with_signs]
TOKENS = [drawn(LETTERS_AND_DIGITS, 32), drawn("0123456789abcdef", 40)]
ISSUED = [
    drawn(string.ascii_uppercase + "234567", 16, "AKIA"),
    drawn(LETTERS_AND_DIGITS, 36, "ghp_"),
    drawn(LETTERS_AND_DIGITS, 20, "glpat-"),
    drawn(LETTERS_AND_DIGITS, 24, "sk_live_"),
    drawn(LETTERS_AND_DIGITS, 24, "xoxb-1234567-7654321-"),
    web_token,
]
# For each kind of secret: the messages that it stands in, and what makes one.
KINDS: dict[str, tuple[list[str], list[Maker]]] = {
    "Password after a key": (
        ["login user=ana password={} ok", "set DB_PASSWORD='{}'", "config passwd: {}"],
        PASSWORDS,
    ),
    "Password in a sentence": (
        ["connecting with password {}", "the password is {}"],
        PASSWORDS,
    ),
    "Token after a key": (['using api_key="{}"', "got access_token={} ttl=60"], TOKENS),
    "Authorisation header": (
        ["sent Authorization: Bearer {}", "Authorization: Basic {}"],
        [*TOKENS, base_64],
    ),
    "URL": (
        ["open postgres://ana:{}@db:5432/shop", "GET /a?id=3&token={}&page=2"],
        [word, word_with_digits],
    ),
    "Command line": (
        ["run mysql -u root -p{} shop", "exec app --password {} --fast"],
        PASSWORDS,
    ),
    "Issuer's token": (["request by {} denied", "loaded ({})"], ISSUED),
    "Card number": (["charged card {} today"], [card, spaced_card]),
    "E-mail address": (["mail to <{}> queued", "user {} signed in"], [address]),
    "Random text without a cue": (['found "{}" there'], TOKENS),
}


def planted(source: random.Random) -> Iterator[tuple[str, str, Maker]]:
    """Each kind, with each of its messages and makers, in random order."""
    every = [
        (kind, message, maker)
        for kind, (messages, makers) in KINDS.items()
        for message in messages
        for maker in makers
    ]
    yield from source.sample(every, len(every))


def masked(lines: list[str]) -> list[bool]:
    """For each line, whether `parse --mask` changes its row."""
    command = [TELLSET, "parse", "--record-start", "^"]
    text = "".join(f"{line}\n" for line in lines).encode()
    rows = [
        subprocess.check_output(command + more, input=text).splitlines()
        for more in ([], ["--mask"])
    ]
    return [plain != hidden for plain, hidden in zip(*rows, strict=True)]


def detected(lines: list[str]) -> list[bool]:
    """For each line, whether detect-secrets finds one, as it does in a file."""
    from detect_secrets.core.secrets_collection import SecretsCollection
    from detect_secrets.settings import default_settings

    with tempfile.NamedTemporaryFile("w", suffix=".log") as file, default_settings():
        file.writelines(f"{line}\n" for line in lines)
        file.flush()
        found = SecretsCollection()
        found.scan_file(file.name)
    numbers = {secret.line_number for _, secret in found}
    return [number in numbers for number in range(1, len(lines) + 1)]


def main() -> None:
    if logs := sys.argv[1:]:
        texts = ((log, Path(log).read_text(errors="replace")) for log in logs)
        cases = [
            (log, line)
            for log, text in texts
            for line in text.splitlines()
            if line.strip()
        ]
    else:
        source = random.Random(1)
        cases = [
            (kind, message.format(maker(source)))
            for _ in range(20)
            for kind, message, maker in planted(source)
        ]
    kinds, lines = [case[0] for case in cases], [case[1] for case in cases]
    counts = [
        Counter(kind for kind, is_found in zip(kinds, found, strict=True) if is_found)
        for found in (masked(lines), detected(lines))
    ]
    print(f"{'':40} {'lines':>8} {'tellset':>8} detect-secrets")
    for kind, total in sorted(Counter(kinds).items()):
        print(f"{kind:40} {total:8} {counts[0][kind]:8} {counts[1][kind]:8}")


if __name__ == "__main__":
    main()
