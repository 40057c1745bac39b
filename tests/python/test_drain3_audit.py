"""The laboratory's example adapter, against the real Drain3."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

from drain3 import TemplateMiner
from drain3.template_miner_config import TemplateMinerConfig

ROOT = Path(__file__).parents[2]


def tutorial_example():
    lines = (ROOT / "docs/lab.md").read_text(encoding="utf-8").splitlines()
    start = next(
        i for i, line in enumerate(lines) if line.startswith("$") and "drain3" in line
    )
    shown = lines[start + 1 : lines.index("```", start)]
    return shlex.split(lines[start])[2:], [line for line in shown if line != "..."]


def tellset(arguments):
    # The example's `python3` has to be the one that has Drain3.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = ["cargo", "run", "--quiet", "-p", "tellset-cli", "--", *arguments]
    environment = {**os.environ, "PATH": path}
    return subprocess.check_output(command, cwd=ROOT, env=environment, encoding="utf-8")


def templates(lines):
    miner = TemplateMiner(config=TemplateMinerConfig())
    for line in lines:
        miner.add_log_message(line)
    return {cluster.get_template() for cluster in miner.drain.clusters}


def test_the_tutorial_shows_what_the_audit_prints():
    arguments, shown = tutorial_example()
    assert len(shown) == 3
    assert "\n".join(shown) in tellset(arguments)


def test_the_order_dependence_is_real_without_the_adapter():
    arguments, _ = tutorial_example()
    criteria = json.loads(tellset([*arguments, "--format", "json"]))["criteria"]
    fault = criteria["set-driven"]["counterexample"]
    assert sorted(fault["text"]) == sorted(fault["other_text"])
    assert templates(fault["text"]) != templates(fault["other_text"])
    assert criteria["consistent"]["verdict"] == "none-found"
