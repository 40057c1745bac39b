"""Scores `tellset parse` on labelled logs: python bench/accuracy.py FOLDER...

A folder holds NAME.labels, with one true template or `#id` a line, beside NAME.log (the messages)
and NAME.raw.log (the whole lines). With --floors, it fails if a mean is under its floor in that file.
"""

import argparse
import sys
import tomllib
from pathlib import Path

from metrics import lines, mean, scores, show
from miners import PEERS, Miner, tellset
from timing import TELLSET


def means(miner: Miner, folder: Path, suffix: str) -> dict[str, float]:
    """Prints the scores of the logs whose names end in `suffix`, and returns their means."""
    results = []
    for labels in sorted(folder.glob("*.labels")):
        if (log := labels.with_suffix(suffix)).exists():
            results.append(scores(miner(log), lines(labels.read_bytes())))
            show(f"  {log.name}", results[-1])
    return mean(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--program", default=TELLSET)
    parser.add_argument("--floors", type=Path)
    parser.add_argument("--peer", choices=PEERS, help="score this miner instead")
    arguments = parser.parse_args()
    miner = PEERS.get(arguments.peer) or tellset(arguments.program)
    found = {}
    for folder in arguments.folders:
        for suffix in (".log", ".raw.log"):
            if result := means(miner, folder, suffix):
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
