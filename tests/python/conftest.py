"""Logs that several tests of the Python package read."""

import json

import pytest
from command import ROOT, run


@pytest.fixture(scope="session")
def example():
    """A log with a header, levels and stack traces."""
    return ROOT / "examples/app.log"


@pytest.fixture(scope="session")
def example_lines(example):
    return example.read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="session")
def printed(example):
    """What the command learns from the example."""
    return json.loads(run("learn", example, "--format", "json").stdout)
