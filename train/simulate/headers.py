"""Made-up headers: the defaults of well-known logging libraries, and random mixtures of their parts."""

import re
from pathlib import PurePosixPath
from random import Random
from zlib import crc32

from .programs import Statement
from .values import Values

TIMES = [
    "2026-03-04 10:11:12,345", "2026-03-04 10:11:12.345", "2026-03-04 10:11:12", "2026-03-04T10:11:12.345Z",
    "2026-03-04T10:11:12+01:00", "2026/03/04 10:11:12", "26/03/04 10:11:12", "Mar  4 10:11:12", "10:11:12.345",
    "04-Mar-2026 10:11:12.345", "Wed Mar  4 10:11:12 2026", "2026-03-04 10:11:12 UTC", "03-04 10:11:12.345",
    "04 Mar 2026 10:11:12.345", "2026-03-04 10:11:12 +0000", "260304 101112", "1772619072", "1772619072.345",
    "12.345678", "0.0123s", "69a8.05f3c1", "17",
]  # fmt: skip
DEFAULTS = [
    "{LEVEL}:{logger}:",
    "{time} - {logger} - {LEVEL} - ",
    "{time} {LEVEL} [{thread}] {logger}: ",
    "{time} [{thread}] {LEVEL:5} {logger} - ",
    "{time} {LEVEL:>5} {pid} --- [{thread:>15}] {logger:30} : ",
    "{time} | {LEVEL:8} | {logger}:{function}:{line} - ",
    "{L}0304 10:11:12.345678 {pid:>7} {file}:{line}] ",
    "Mar  4 10:11:12 {host} {program}[{pid}]: ",
    "Mar  4 10:11:12 {host} {program}[{pid}]: ",
    "{time} {host} {program}{optional_pid}: ",
    "[{time} {LEVEL:5} {module}] ",
    "{time} {LEVEL:>5} {scope}{module}: ",
    "{time}\t{LEVEL}\t{path}:{line}\t",
    "{time} [{LEVEL}]  {component}: ",
    "{time} [{LEVEL}]  {usual_name} ",
    "{L}, [{time} #{pid}] {LEVEL:>5} -- {component}: ",
    "03-04 10:11:12.345 {pid:>5} {pid:>5} {L} {name}: ",
    "{time} ",
    "{time} {LEVEL} ",
    "{time} [{level}] ",
    "[{time}] {LEVEL}: ",
    "{time}: ",
    "{level}: ",
    "{level:5} ",
]
LEVELS = [
    "{LEVEL}",
    "{LEVEL:5}",
    "[{LEVEL}]",
    "[{LEVEL:7}]",
    "[{level}]",
    "{level}",
    "{level}:",
    "{LEVEL}:",
    "{L}",
    "<{level}>",
    "({level}):",
    "[{short}]",
    "{short}",
]
SOURCES = [
    "{scope}{module}:",
    "{usual_name}",
    "{usual_name}",
    "{logger}",
    "{logger}:",
    "[{logger}]",
    "{component}:",
    "[{component}]",
    "{component}",
    "{name}",
    "{name}:",
    "({name})",
    "{module}:",
    "{file}:{line}",
    "{file}:{line}:",
    "[{path}:{line}]",
    "({file}:{line})",
    "[{logger}:{line}]",
    "{logger}.{function}",
    "{path}:{line} >",
    "[{name}@{line}]",
    "{function}():",
]
RUNNERS = [
    "[{thread}]",
    "{thread}",
    "({thread})",
    "[{pid}]",
    "{pid}",
    "{pid}#{pid}:",
    "{host}",
    "{program}[{pid}]:",
    "0x7f3a{pid}c0",
    "pid={pid}",
    "{user}@{host}",
    "{pid}:{L}",
    "[{request}]",
]
CONTEXTS = [
    "[{key}={pid}]",
    "{key} [{request} - {name}]",
    "[{key}={pid}, {other_key}={pid}]",
    "[{path}:{line}]",
    "[{path}:{line}]",
    "{file}:{line}",
    "[{request}]",
    "[{key} {ip}:{pid}]",
    "{ip}:{pid} -",
    "{ip}:{pid} - {key}:{pid} -",
    "{user}@{host}",
    "*{pid}",
    "{key}{{id={pid}}}:",
    "<{request}>",
]
SHORT_LEVELS = {
    "trace": "TRC",
    "debug": "DBG",
    "info": "INF",
    "warn": "WRN",
    "warning": "WRN",
    "error": "ERR",
    "fatal": "FTL",
}


def layout(random: Random) -> tuple[str, str]:
    """The format of a header, and of a part at its end that only some lines have."""
    context = random.choice(CONTEXTS) + " " if random.random() < 0.18 else ""
    if random.random() < 0.45:
        return random.choice(DEFAULTS), context
    parts = [
        random.choice(choices)
        for choices, chance in [
            (LEVELS, 0.8),
            (RUNNERS, 0.45),
            (RUNNERS, 0.1),
            (SOURCES, 0.65),
        ]
        if random.random() < chance
    ]
    if random.random() < 0.4:
        random.shuffle(parts)
    parts.insert(
        int(random.random() < 0.1),
        random.choice(["{time}", "{time}", "{time}", "[{time}]"]),
    )
    between = random.choices([" ", " | ", " - ", "\t"], [12, 1, 1, 0.5])[0]
    if between != " ":
        return between.join(
            part.strip("[]():>") if part[0] in "[({" else part for part in parts
        ) + between, context
    ending = (
        ""
        if parts[-1].endswith((":", ">"))
        else random.choice(["", "", "", "", " -", ":"])
    )
    header = " ".join(parts) + ending + " "
    return header.replace("] [", "][") if random.random() < 0.2 else header, context


class Headers:
    """The headers of one simulated program."""

    def __init__(self, values: Values) -> None:
        random = self.random = values.random
        self.format, self.context = layout(random)
        self.time = random.choice(TIMES if random.random() < 0.6 else TIMES[:5])
        self.context_share = random.uniform(0.1, 0.95)
        self.named_share = random.uniform(75, 100)
        self.levels = {
            "": "info",
            "warn": random.choice(["warn", "warning"]),
            "debug": random.choice(["debug"] * 9 + ["verbose"]),
            "trace": random.choice(["trace"] * 3 + ["chatty"]),
        }
        self.is_by_file = random.random() < 0.7
        self.program = re.sub(r"\W", "", values.program.name)[:10]
        self.fixed = {
            "key": values.noun(),
            "other_key": values.noun(),
            "host": values.host()(),
            "user": values.noun(),
        }
        thread = values.entity()
        self.threads = [
            "main",
            *(
                random.choice([f"{values.noun()}-{at}", thread().replace(" ", "-")])
                for at in range(random.randrange(3))
            ),
        ]

    def scope(self, names: list[str], seed: int) -> str:
        """The nested spans that a statement runs in, some with their arguments."""
        arguments = ["", "", "{id=7}", '{peer=10.0.0.7:80 name="a"}']
        spans = [
            name + arguments[seed >> (2 * at + 4) & 3]
            for at, name in enumerate(names[: 1 + seed % 5])
        ]
        return ":".join(spans) + ": "

    def of(self, statement: Statement) -> str:
        random, seed = self.random, crc32(repr(statement.parts).encode())
        path = PurePosixPath(statement.file if self.is_by_file else self.program + ".c")
        folders = [re.sub(r"\W", "_", part) for part in (*path.parts[-4:-1], path.stem)]
        level = self.levels.get(statement.level, statement.level)
        has_context = (
            crc32(statement.file.encode() + bytes([seed % 2])) % 100
            < 100 * self.context_share
        )
        return (self.format + self.context * has_context).format(
            time=self.time,
            level=level,
            LEVEL=level.upper(),
            L=level[0].upper(),
            short=SHORT_LEVELS.get(level, "DBG"),
            logger=".".join(folders),
            module="::".join(folders),
            name=folders[-1],
            component=folders[-2:][0],
            function=[
                "run",
                "start",
                "handle_event",
                "processRequest",
                "close",
                "load_config",
            ][seed % 6],
            file=path.name,
            path="/".join(path.parts[-2:]),
            line=seed % 900,
            thread=self.threads[(seed + (random.random() < 0.2)) % len(self.threads)],
            pid=4242,
            optional_pid="[4242]" * has_context,
            program=folders[-1].lower() if has_context else self.program,
            scope=self.scope(folders, seed) * has_context,
            usual_name=f"{'.'.join(folders[-1 - seed % 3 // 2 :])}:"
            * (seed % 100 < self.named_share),
            request="7f3a9c1e",
            ip="10.0.0.7",
            **self.fixed,
        )
