"""Runs the `tellset` command of this checkout."""

import subprocess
from functools import cache
from pathlib import Path

ROOT = Path(__file__).parents[2]


@cache
def binary():
    build = ["cargo", "build", "--quiet", "-p", "tellset-cli"]
    subprocess.run(build, cwd=ROOT, check=True)
    return ROOT / "target/debug/tellset"


def run(*arguments, input=b"", status=0):
    command = [binary(), *arguments]
    done = subprocess.run(command, input=input, capture_output=True, check=False)
    assert done.returncode == status, done.stderr
    return done
