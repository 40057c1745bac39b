"""The template that a miner gives each line of a log, at its default settings."""

import subprocess
from collections.abc import Callable
from pathlib import Path

from metrics import lines

Miner = Callable[[Path], list[str]]


def tellset(program: str) -> Miner:
    command = [program, "parse", "--format", "template"]
    return lambda log: lines(subprocess.check_output([*command, str(log)]))


def drain3(log: Path) -> list[str]:
    from drain3 import TemplateMiner
    from drain3.template_miner_config import TemplateMinerConfig

    miner = TemplateMiner(config=TemplateMinerConfig())
    ids = [
        miner.add_log_message(line)["cluster_id"] for line in lines(log.read_bytes())
    ]
    return [miner.drain.id_to_cluster[cluster].get_template() for cluster in ids]


def tipping(log: Path) -> list[str]:
    from tipping import parse

    clusters, _, templates = parse(lines(log.read_bytes()))
    # A cluster can have several templates, and two clusters the same.
    return [
        "" if cluster is None else min(templates[cluster], default="") + " " * cluster
        for cluster in clusters
    ]


PEERS: dict[str, Miner] = {"drain3": drain3, "tipping": tipping}
