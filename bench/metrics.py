"""GA, FGA and FTA, as docs/performance.md defines them."""

import re
import statistics
from collections import defaultdict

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


def scores(templates: list[str], labels: list[str]) -> dict[str, float]:
    found, true = groups(templates), groups(labels)
    right = found.keys() & true.keys()
    mean_count = (len(found) + len(true)) / 2
    result = {"GA": sum(map(len, right)) / len(labels), "FGA": len(right) / mean_count}
    if not any(re.fullmatch(r"#[\w-]+", label) for label in true.values()):
        alike = sum(essence(found[group]) == essence(true[group]) for group in right)
        result["FTA"] = alike / mean_count
    return result


def mean(results: list[dict[str, float]]) -> dict[str, float]:
    """Of each metric, over the results that have it."""
    metrics = dict.fromkeys(metric for result in results for metric in result)
    return {
        metric: statistics.mean(each[metric] for each in results if metric in each)
        for metric in metrics
    }


def show(name: str, result: dict[str, float]) -> None:
    print(f"{name:32}", *(f"{metric} {value:.3f}" for metric, value in result.items()))
