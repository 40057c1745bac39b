"""Runs the Rust program beside this file, which puts tellset's engine to work on logs with known truth."""

import json
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from ..forests import Rows

ROOT = Path(__file__).parents[2]


def build() -> None:
    subprocess.run(
        ["cargo", "build", "--quiet", "--profile", "train", "-p", "tellset-train"],
        cwd=ROOT,
        check=True,
    )


@dataclass(frozen=True)
class Engine:
    """`work` holds the programs' phrases, and `fitted` the trees so far."""

    work: Path
    fitted: Path

    def run(self, *arguments: str | Path) -> bytes:
        return subprocess.check_output(
            [ROOT / "target/train/tellset-train", *arguments]
        )

    def write_counts(self) -> None:
        self.run("counts", self.work / "programs", self.work / "names", self.fitted)

    def rows(self, question: str, logs: Sequence[Path]) -> Rows:
        def write(path: Path) -> Path:
            self.run(
                "rows",
                question,
                self.work / "programs",
                path,
                self.fitted,
                path.with_suffix(".rows"),
            )
            return path.with_suffix(".rows")

        with ThreadPoolExecutor() as threads:
            return Rows.read(list(threads.map(write, logs)))

    def templates(self, logs: Path) -> list[list[str]]:
        """The template of each line of each log."""
        printed = self.run("templates", self.work / "programs", logs, self.fitted)
        return [json.loads(line) for line in printed.splitlines()]
