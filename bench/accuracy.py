"""Scores `tellset parse` on labelled logs: python bench/accuracy.py FOLDER...

A folder holds NAME.labels, with one true template or `#id` a line, beside NAME.log (the messages)
and NAME.raw.log (the whole lines). With --floors, it fails if a mean is under its floor in that file.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tomllib
from collections import defaultdict
from pathlib import Path

from timing import TELLSET

DELIMITERS = re.compile(r"""([\s=,;:|()\[\]{}"'])""")


def lines(text: bytes) -> list[str]:
    return text.decode(errors="replace").removesuffix("\n").split("\n")


def groups(templates: list[str]) -> dict[frozenset[int], str]:
    """The line numbers of each template."""
    members = defaultdict(set)
    for number, template in enumerate(templates):
        members[template].add(number)
    return {frozenset(numbers): template for template, numbers in members.items()}


def essence(template: str) -> str:
    """The template without what labellers do differently: affixes, quotes, runs of variables."""
    tokens = DELIMITERS.split(" ".join(template.split()))
    text = "".join("\0" if "<*>" in token else token for token in tokens)
    text = text.replace('"\0"', "\0").replace("'\0'", "\0")
    return re.sub(r"\0[\0 :,]*\0", "\0", text)


def scores(program: str, log: Path, labels: list[str]) -> dict[str, float]:
    printed = subprocess.check_output([program, "parse", "--format", "template", log])
    found, true = groups(lines(printed)), groups(labels)
    right = found.keys() & true.keys()
    mean_count = (len(found) + len(true)) / 2
    result = {"GA": sum(map(len, right)) / len(labels), "FGA": len(right) / mean_count}
    if not any(re.fullmatch(r"#[\w-]+", label) for label in true.values()):
        alike = sum(essence(found[group]) == essence(true[group]) for group in right)
        result["FTA"] = alike / mean_count
    return result


def show(name: str, result: dict[str, float]) -> None:
    print(f"{name:32}", *(f"{metric} {value:.3f}" for metric, value in result.items()))


def means(program: str, folder: Path, suffix: str) -> dict[str, float]:
    """Prints the scores of the logs whose names end in `suffix`, and returns their means."""
    columns = defaultdict(list)
    for labels in sorted(folder.glob("*.labels")):
        if (log := labels.with_suffix(suffix)).exists():
            result = scores(program, log, lines(labels.read_bytes()))
            show(f"  {log.name}", result)
            for metric, value in result.items():
                columns[metric].append(value)
    return {metric: statistics.mean(values) for metric, values in columns.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--program", default=TELLSET)
    parser.add_argument("--floors", type=Path)
    arguments = parser.parse_args()
    found = {}
    for folder in arguments.folders:
        for suffix in (".log", ".raw.log"):
            if result := means(arguments.program, folder, suffix):
                found[f"{folder.name}/*{suffix}"] = result
                show(f"{folder.name}, mean of *{suffix}", result)
    floors = tomllib.loads(arguments.floors.read_text()) if arguments.floors else {}
    faults = [
        f"{metric} of {logs} is {score:.4f}, under its floor of {floor}"
        for logs, metrics in floors.items()
        for metric, floor in metrics.items()
        if (score := found.get(logs, {}).get(metric, 0)) < floor
    ]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
