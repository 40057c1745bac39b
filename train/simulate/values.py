"""Made-up values. Each method picks a style, and returns what makes values in that style."""

import os
import re
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random

from faker.providers.lorem.en_US import Provider as Prose
from faker.providers.person.en_US import Provider as People
from faker.providers.person.pt_BR import Provider as OtherPeople

from .programs import Format, Program, twin_words

Maker = Callable[[], str]

SYSTEM_ERRORS = [
    os.strerror(code)
    for code in (
        1,
        2,
        4,
        5,
        9,
        11,
        12,
        13,
        16,
        17,
        20,
        21,
        22,
        24,
        28,
        32,
        98,
        101,
        104,
        110,
        111,
        113,
    )
]
EXTENSIONS = [
    "txt",
    "log",
    "conf",
    "json",
    "yaml",
    "xml",
    "py",
    "js",
    "so",
    "jar",
    "pem",
    "db",
    "csv",
    "pdf",
    "tar.gz",
    "html",
    "toml",
    "pid",
    "sock",
    "lock",
    "tmp",
    "png",
]
FOLDERS = [
    "var",
    "lib",
    "etc",
    "usr",
    "srv",
    "opt",
    "tmp",
    "home",
    "data",
    "log",
    "run",
    "cache",
    "share",
    "local",
    "src",
    "app",
]
WELL_KNOWN_STATES = [
    ["GET", "POST", "PUT", "DELETE", "HEAD"],
    ["SIGTERM", "SIGINT", "SIGHUP", "SIGKILL", "SIGCHLD"],
    ["tcp", "udp", "unix", "tls", "http", "https"],
    ["on", "off"],
    ["yes", "no"],
]


@dataclass(frozen=True)
class Stock:
    """What values are made of, from all programs."""

    nouns: list[str]
    people: list[str]
    errors: list[Format]
    # For a word, those that take its place in otherwise equal statements.
    twins: dict[str, list[str]]
    twin_verbs: list[str]

    @staticmethod
    def of(programs: Sequence[Program]) -> "Stock":
        words = {
            text
            for program in programs
            for text in program.constants
            if re.fullmatch(r"[a-z]{3,10}", text)
        }
        people = {*People.first_names, *People.last_names, *OtherPeople.last_names}
        twins = twin_words(programs)
        return Stock(
            sorted(word for word in words if not word.endswith(("ed", "ing"))),
            sorted(name.lower() for name in people if name.isalpha()),
            [error for program in programs for error in program.errors[:200]],
            twins,
            [
                word
                for word, others in twins.items()
                if word.istitle() and word.endswith(("ed", "ing"))
                for _ in others
            ],
        )


class Values:
    """The values of one simulated program."""

    def __init__(self, random: Random, program: Program, stock: Stock) -> None:
        self.random, self.program, self.stock = random, program, stock
        self.own_words = [
            text for text in program.constants if re.fullmatch(r"[A-Za-z][\w.-]+", text)
        ] or stock.nouns
        self.phrases = [
            text
            for text in program.constants
            if re.fullmatch(r"[A-Za-z]+( [A-Za-z]+)+", text)
        ] or SYSTEM_ERRORS
        self.nouns: list[str] = list(Prose.parts_of_speech["noun"])
        self.verbs = list(Prose.parts_of_speech["verb"])

    def one_of(self, *weighted: tuple[float, Maker]) -> Maker:
        weights, makers = zip(*weighted, strict=True)
        maker: Maker = self.random.choices(makers, weights)[0]
        return maker

    def mixed(self, *weighted: tuple[float, Maker]) -> Maker:
        """Mostly one style, and at times a second or a third."""
        makers = [
            self.one_of(*weighted) for _ in range(self.random.choice([1, 1, 2, 3]))
        ]
        return lambda: self.random.choice(makers)()

    def some(self, maker: Maker, least: int, most: int, between: str) -> str:
        return between.join(maker() for _ in range(self.random.randint(least, most)))

    def drawn(self, alphabet: str, length: int) -> str:
        return "".join(self.random.choices(alphabet, k=length))

    def noun(self) -> str:
        source = self.random.choices(
            [self.nouns, self.stock.nouns, self.stock.people], [5, 3, 2]
        )[0]
        return self.random.choice(source)

    def digits(self) -> str:
        return str(int(10 ** (self.random.random() * 4)) - 1)

    def number(self) -> Maker:
        return self.digits

    def fraction(self) -> Maker:
        return lambda: f"{self.digits()}.{self.digits()}"

    def hexadecimal(self) -> Maker:
        length = self.random.choice([2, 4, 8, 8])
        return lambda: self.drawn("0123456789abcdef", length)

    def pointer(self) -> Maker:
        return lambda: "0x7f" + self.drawn("0123456789abcdef", 10)

    def duration(self) -> Maker:
        return self.one_of(
            (3, self.digits),
            (2, self.fraction()),
            (2, lambda: self.digits() + self.random.choice(["ms", "s", "µs"])),
            (0.4, lambda: self.digits() + " seconds"),
        )

    def identifier(self) -> Maker:
        prefix, hexadecimal = self.noun(), "0123456789abcdef"
        return self.one_of(
            (3, self.digits),
            (
                2,
                lambda: "-".join(
                    self.drawn(hexadecimal, length) for length in (8, 4, 4, 4, 12)
                ),
            ),
            (2, lambda: self.drawn(hexadecimal, 12)),
            (1, lambda: self.drawn(string.ascii_letters + string.digits, 8)),
            (2, lambda: f"{prefix}-{self.digits()}"),
            (2, self.entity()),
        )

    def ip(self) -> str:
        return f"10.0.{self.random.randrange(4)}.{self.random.randrange(255)}"

    def host(self) -> Maker:
        domain = (
            f"{self.noun()}.{self.random.choice(['com', 'org', 'net', 'local', 'io'])}"
        )
        return self.mixed(
            (3, self.ip),
            (3, lambda: f"{self.noun()}.{domain}"),
            (1, lambda: f"{self.noun()}.com"),
            (1, lambda: "localhost"),
            (2, self.noun),
            (1, lambda: self.noun() + self.digits()),
        )

    def address(self) -> Maker:
        host = self.host()
        return self.mixed(
            (3, self.ip),
            (5, lambda: f"{self.ip()}:{self.digits()}"),
            (2, lambda: f"{host()}:{self.digits()}"),
            (1, lambda: f"{self.noun()}/{self.ip()}:{self.digits()}"),
            (0.7, lambda: f"('{self.ip()}', {self.digits()})"),
            (0.5, lambda: f"{host()}, port {self.digits()}"),
            (0.5, lambda: f"{host()}[{self.ip()}]"),
            (0.5, lambda: f"[::1]:{self.digits()}"),
        )

    def file_name(self) -> str:
        return f"{self.some(self.noun, 1, 2, self.random.choice('-_'))}.{self.random.choice(EXTENSIONS)}"

    def folder(self) -> str:
        return "/" + self.some(lambda: self.random.choice(FOLDERS), 1, 3, "/")

    def path(self) -> Maker:
        root = self.folder()
        spaced = f"{root}/{self.some(self.noun, 2, 2, ' ')}"
        plain = self.mixed(
            (8, lambda: f"{root}/{self.file_name()}"),
            (3, lambda: f"{root}/{self.noun()}"),
            (2, self.file_name),
            (1.5, lambda: f"{self.noun()}/{self.file_name()}"),
            (1.2, self.noun),
            (0.5, lambda: f"{self.noun()}/{self.noun()}"),
        )
        with_spaces = self.mixed(
            (1, lambda: f"{spaced}/{self.file_name()}"),
            (1, lambda: f"{root}/{self.noun()} {self.file_name()}"),
            (0.4, lambda: spaced),
            (
                0.4,
                lambda: (
                    f"{self.noun().title()} {self.noun().title()}/{self.noun()} {self.file_name()}"
                ),
            ),
        )
        share = self.random.choice([0, 0, 0, 0.3])
        return lambda: with_spaces() if self.random.random() < share else plain()

    def url(self) -> Maker:
        start = f"{self.random.choice(['http', 'https', 'https', 'tcp', 'file'])}://{self.host()()}"
        return self.mixed(
            (4, lambda: f"{start}/{self.noun()}"),
            (1, lambda: f"{start}:{self.digits()}"),
            (1, lambda: f"/{self.some(self.noun, 1, 3, '/')}"),
            (1, lambda: f"{start}/{self.noun()}?{self.noun()}={self.digits()}"),
        )

    def version(self) -> Maker:
        def dotted() -> str:
            return self.some(lambda: str(self.random.randrange(20)), 2, 3, ".")

        return self.mixed(
            (5, dotted),
            (1, lambda: "v" + dotted()),
            (1, self.digits),
            (0.7, lambda: f"{dotted()}+{self.noun()}{self.digits()}"),
            (0.4, lambda: f"1:{dotted()}~rc1-2"),
            (
                0.5,
                lambda: self.random.choice(
                    ["<none>", "unknown", dotted(), dotted() + "+b1"]
                ),
            ),
            (0.7, lambda: f"{self.noun().title()} {dotted()}"),
        )

    def moment(self) -> Maker:
        return self.one_of(
            (2, self.digits),
            (2, lambda: "2026-03-04T10:11:12Z"),
            (2, lambda: "2026-03-04 10:11:12.123"),
            (1, lambda: "Wed Mar  4 10:11:12 UTC 2026"),
        )

    def boolean(self) -> Maker:
        words = self.random.choice(
            [
                ["true", "false"],
                ["true", "false"],
                ["True", "False"],
                ["yes", "no"],
                ["0", "1"],
            ]
        )
        return lambda: self.random.choice(words)

    def state(self) -> Maker:
        random = self.random
        members = random.choice(
            self.program.enums
            if self.program.enums and random.random() < 0.85
            else WELL_KNOWN_STATES
        )[:12]
        shared = (
            os.path.commonprefix(members).rfind("_") + 1 if random.random() < 0.7 else 0
        )
        spellings: list[Callable[[str], str]] = [
            str,
            str,
            str.lower,
            lambda text: text.lower().replace("_", " "),
            lambda text: text.lower().replace("_", "-"),
            str.title,
        ]
        spell = random.choice(spellings)
        return self.one_of(
            (6, lambda: spell(random.choice(members)[shared:]) or "none"),
            (2, lambda: random.choice(self.own_words)),
            (1, self.digits),
            (0.5, lambda: random.choice(self.phrases)),
        )

    def class_name(self) -> Maker:
        names = self.program.classes or [noun.title() for noun in self.nouns]
        package = f"org.{self.noun()}.{self.noun()}"
        return self.one_of(
            (3, lambda: self.random.choice(names)),
            (2, lambda: f"{package}.{self.random.choice(names)}"),
            (2, self.entity()),
        )

    def entity(self) -> Maker:
        random, noun = self.random, self.noun
        kind = random.choice(self.program.classes or ["Item"])
        qualifiers = [
            random.choice(":/@") + noun() + random.choice(["", "", "64"])
            for _ in range(2)
        ]
        return self.mixed(
            (9, noun),
            (1, self.person()),
            (
                1.2,
                lambda: (
                    self.some(noun, 1, 3, "-")
                    + random.choice(["", "", "", "2"])
                    + random.choice(qualifiers)
                ),
            ),
            (3.5, lambda: random.choice(self.own_words)),
            (1.5, lambda: random.choice(self.program.classes or self.own_words)),
            (2, lambda: self.some(noun, 3, 5, ".")),
            (3, lambda: f"{noun()}-{noun()}"),
            (3, lambda: f"{noun()}_{noun()}"),
            (
                3,
                lambda: (
                    f"{noun()}{random.choice(['', '-', '_'])}{random.randrange(12)}"
                ),
            ),
            (1.5, lambda: f"{noun()}.{noun()}"),
            (1.2, lambda: noun().title()),
            (0.8, lambda: noun().upper()),
            (0.8, lambda: noun() + noun().title()),
            (
                0.8,
                lambda: random.choice(
                    [
                        "default",
                        "main",
                        "root",
                        "admin",
                        "test",
                        "system",
                        "local",
                        "public",
                    ]
                ),
            ),
            (1, lambda: self.some(noun, 2, 3, " ")),
            (0.7, lambda: self.some(noun, 2, 2, " ").title()),
            (
                1,
                lambda: (
                    noun()
                    + random.choice(["/", ":", "@", "::", "#", "++-", "+", "$"])
                    + noun()
                ),
            ),
            (0.3, lambda: random.choice("@$#_.") + noun()),
            (
                0.7,
                lambda: (
                    f"{noun()}{random.choice([' ', ' v', '@', '==', '-'])}{random.randrange(9)}.{random.randrange(30)}.0"
                ),
            ),
            (
                0.4,
                lambda: (
                    f"{random.choice(self.program.classes or [kind])}({noun()}={self.digits()})"
                ),
            ),
            (0.4, lambda: f"{noun()} '{noun()}'"),
            (0.7, lambda: f"{kind}[{self.some(noun, 1, 2, ' ')}]"),
            (0.4, lambda: f"{noun()} ({self.digits()})"),
        )

    def made_up_word(self) -> str:
        return self.drawn(string.ascii_lowercase, self.random.randint(3, 9))

    def person(self) -> Maker:
        def name() -> str:
            return self.random.choice(self.stock.people)

        return self.one_of(
            (3, name),
            (2, lambda: name().title()),
            (2, self.made_up_word),
            (2, self.noun),
            (1, lambda: self.some(name, 1, 3, " ").title()),
            (1, lambda: self.some(self.noun, 1, 3, " ").title()),
        )

    def prose(self) -> Maker:
        word = self.one_of(
            (3, lambda: self.random.choice(Prose.word_list)),
            (1, self.made_up_word),
            (1, self.noun),
        )
        least, most = self.random.choice([1, 1, 2, 4]), self.random.choice([4, 8, 14])
        return lambda: self.some(word, least, most, " ")

    def scalar(self) -> Maker:
        kinds = [
            self.number,
            self.number,
            self.entity,
            self.entity,
            self.state,
            self.boolean,
            self.path,
            self.identifier,
            self.address,
        ]
        return self.random.choice(kinds)()

    def filled(self, parts: Format) -> str:
        return "".join(
            part if isinstance(part, str) else self.scalar()() for part in parts
        ).strip()

    def error(self) -> Maker:
        random, language = self.random, self.program.language
        errors = (
            self.program.errors if len(self.program.errors) > 20 else self.stock.errors
        )
        classes = [
            name
            for name in self.program.classes
            if name.endswith(("Error", "Exception"))
        ] or ["Error"]

        def system() -> str:
            return random.choice(SYSTEM_ERRORS)

        def own() -> str:
            return self.filled(
                min(random.sample(errors, 2), key=lambda parts: len(str(parts)))
            )

        styles: dict[str, Maker] = {
            "go": lambda: (
                f"{random.choice(['dial tcp', 'read tcp', 'open', 'stat'])} {self.address()()}: {system().lower()}"
            ),
            "python": lambda: f"[Errno {self.digits()}] {system()}",
            "rust": lambda: f"{system()} (os error {self.digits()})",
            "c": system,
        }
        return self.mixed(
            (2, system),
            (4, own),
            (2, lambda: f"{random.choice(classes)}: {own()}"),
            (1, lambda: random.choice(self.phrases)),
            (3, styles.get(language, own)),
        )

    def text(self) -> Maker:
        return self.one_of(
            (4, self.error()),
            (2, lambda: self.random.choice(self.phrases)),
            (2, self.scalar()),
        )

    def command(self) -> Maker:
        argument = self.mixed(
            (2, self.noun),
            (1, self.path()),
            (2, lambda: "--" + self.noun()),
            (1, lambda: "-" + self.drawn("cflnv", 1)),
        )
        return self.one_of(
            (3, lambda: f"{self.noun()} {self.some(argument, 0, 4, ' ')}".strip()),
            (
                1,
                lambda: (
                    f"{self.folder()}/{self.noun()} {self.some(argument, 1, 4, ' ')}"
                ),
            ),
            (2, self.state()),
        )

    def listing(self) -> Maker:
        member = self.random.choice(
            [self.entity, self.entity, self.scalar, self.state]
        )()
        between, around = self.random.choice(
            [
                (", ", "{}"),
                (", ", "{}"),
                (",", "{}"),
                (" ", "{}"),
                (", ", "[{}]"),
                (" ", "[{}]"),
                ("', '", "['{}']"),
            ]
        )
        return lambda: around.format(self.some(member, 1, 5, between))

    def record(self) -> Maker:
        random = self.random
        if random.random() < 0.35:
            return self.scalar()
        name = random.choice(self.program.classes or ["Item"])
        members = [
            (random.choice(self.own_words), self.scalar())
            for _ in range(random.randint(1, 4))
        ]
        styles = {
            "python": [
                ("{{{1}}}", "'{}': '{}'", ", "),
                ("{}({})", "{}='{}'", ", "),
                ("<{} {}>", "{}={}", " "),
                ("<{} object at 0x7f01>", "", ""),
                ("<{}: {}>", "{1}", " "),
            ],
            "java": [
                ("{}{{{}}}", "{}={}", ", "),
                ("{}[{}]", "{}={}", ", "),
                ("{}({})", "{}={}", ", "),
                ("{}@4f2b1c", "", ""),
                ("{}@4f2b1c{{{}}}", "{1}", ","),
                ("{{{1}}}", "{}={}", ", "),
            ],
            "go": [
                ("{{{1}}}", "{}:{}", " "),
                ("&{{{1}}}", "{1}", " "),
                ("map[{1}]", "{}:{}", " "),
            ],
            "rust": [
                ("{} {{ {} }}", "{}: {}", ", "),
                ("{}({})", "{1}", ", "),
                ("Some({1})", "{1}", ", "),
            ],
            "javascript": [
                ("{{ {1} }}", "{}: '{}'", ", "),
                ("{{{1}}}", '"{}":"{}"', ","),
                ("{} {{ {} }}", "{}: {}", ", "),
            ],
        }
        whole, member, between = random.choice(
            styles.get(
                self.program.language, [("{1}", "{1}", " "), ("{}[{}]", "{1}", " ")]
            )
        )
        return lambda: whole.format(
            name, between.join(member.format(key, value()) for key, value in members)
        )

    def addition(self) -> Maker:
        """What a hole right after a word adds to it, or leaves out."""
        value = self.scalar()
        text = self.random.choice(
            [
                " ({})",
                f", {self.noun()} {{}}",
                f" {self.noun()}={{}}",
                f" ({self.noun()})",
                f" with {self.noun()} {{}}",
                ": {}",
                "",
                "",
                "",
            ]
        )
        return lambda: self.random.choice(["", text.format(value())])

    def with_aside(self, maker: Maker) -> Maker:
        """Values that at times say more about themselves."""
        detail = self.scalar()
        aside = self.random.choice(
            [
                " ({})",
                " ({})",
                f" ({self.noun()} {{}})",
                " (from {})",
                f" ({self.noun()}: {{}})",
                " [{}]",
                f", {self.noun()} {{}}",
                " from {}",
            ]
        )
        return lambda: maker() + self.random.choice(["", aside.format(detail())])

    def ending(self) -> Maker:
        """That of a plural."""
        return lambda: self.random.choice(["", "s"])

    def anything(self) -> Maker:
        kinds = [
            self.entity,
            self.number,
            self.state,
            self.identifier,
            self.record,
            self.path,
            self.text,
            self.address,
            self.listing,
            self.boolean,
        ]
        return self.random.choices(kinds, [9, 6, 4, 2, 2, 2, 1.5, 1, 1, 0.7])[0]()
