"""Real logs with labels, in the layout that bench/accuracy.py reads."""

import re
from dataclasses import dataclass
from pathlib import Path
from random import Random

from bench.metrics import lines

from .simulate.logs import Line

# Matching a label with more variables can take very long.
MOST_VARIABLES = 8


@dataclass(frozen=True)
class Labelled:
    name: str
    lines: list[Line]
    labels: list[str]

    def excerpts(self) -> list[list[Line]]:
        """The whole log without repeats, and stretches of it, since shorter runs show less."""
        random, count = Random(self.name), len(self.lines)
        lengths = [count, count // 2, count // 4, count // 8]
        starts = [random.randint(0, count - length) for length in lengths]
        stretches = [self.lines[start : start + length] for start, length in zip(starts, lengths, strict=True)]
        return [list({re.sub(r"\d", "", line.text): line for line in stretch}.values()) for stretch in stretches]


def true_line(raw: str, message: str, label: str, statement: int) -> Line:
    def offset(at: int) -> int:
        return len(raw[:at].encode())

    message = message.strip()
    if (start := raw.rfind(message)) < 0:
        return Line(raw, statement, None, None)
    texts = [r"\s*".join(map(re.escape, re.split(r"\s+", text))) for text in label.strip().split("<*>")]
    found = re.fullmatch("(.*?)".join(texts), message) if len(texts) <= MOST_VARIABLES else None
    spans = [found.span(group) for group in range(1, len(texts))] if found else None
    values = None if spans is None else [(offset(start + first), offset(start + end)) for first, end in spans]
    return Line(raw, statement, offset(start), values)


def read_folder(folder: Path) -> list[Labelled]:
    found = []
    for path in sorted(folder.glob("*.labels")):
        raws, messages, labels = (lines(path.with_suffix(suffix).read_bytes()) for suffix in (".raw.log", ".log", ".labels"))
        numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
        rows = zip(raws, messages, labels, strict=True)
        found.append(Labelled(path.stem, [true_line(*row, numbers[row[2]]) for row in rows], labels))
    return found
