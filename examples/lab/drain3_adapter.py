"""Lets `tellset lab` study Drain3, with its default settings, through the line protocol.

tellset lab audit --program 'python3 drain3_adapter.py' --words lines.txt
"""

# mypy: disable-error-code="import-untyped"

import json
import sys

from drain3 import TemplateMiner
from drain3.template_miner_config import TemplateMinerConfig


def guess(miner: TemplateMiner) -> str:
    # Sorted and without ids or counts, so that only the templates themselves can differ.
    templates = sorted({cluster.get_template() for cluster in miner.drain.clusters})
    return f"guess {json.dumps(templates)}" if templates else "?"


def covers(miner: TemplateMiner, line: str) -> bool:
    return miner.match(line, full_search_strategy="always") is not None


def main() -> None:
    config = TemplateMinerConfig()
    miner = TemplateMiner(config=config)
    for request in sys.stdin:
        verb, _, line = request.rstrip("\n").partition(" ")
        match verb:
            case "reset":
                miner = TemplateMiner(config=config)
                reply = "?"
            case "word":
                miner.add_log_message(line)
                reply = guess(miner)
            case "pause" | "nonword":
                reply = "?"
            case "covers":
                reply = "yes" if covers(miner, line) else "no"
            case _:
                reply = "unknown"
        print(reply, flush=True)


if __name__ == "__main__":
    main()
