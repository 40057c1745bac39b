"""Fits the questions one after the other, since each is asked of what the earlier ones have made."""

from collections.abc import Sequence
from pathlib import Path

from . import forests
from .engine import Engine

# In the engine's order, each with its number of trees. More are slower, and hardly better.
QUESTIONS = {
    "header": 300,
    "word": 50,
    "word-again": 120,
    "pair": 200,
    "span": 60,
    "span-again": 120,
}


def fit(engine: Engine, logs: Sequence[Path]) -> None:
    """Writes each question's trees, and its features with their shares of the gain."""
    for question in QUESTIONS:
        (engine.fitted / f"{question}.trees").write_bytes(b"")
    for question, trees in QUESTIONS.items():
        rows = engine.rows(
            question,
            [path.with_suffix(".short") for path in logs]
            if question == "header"
            else logs,
        )
        if question == "pair":
            # Merging by rough trees leads to the hard pairs, which merging by the truth passes by.
            (engine.fitted / "pair.trees").write_bytes(
                forests.packed(forests.fit(rows, trees // 4))
            )
            rows += engine.rows(question, logs)
        forest = forests.fit(rows, trees)
        gains = forest.feature_importance("gain")
        shares = zip(gains / gains.sum(), rows.names, strict=True)
        (engine.fitted / f"{question}.trees").write_bytes(forests.packed(forest))
        (engine.fitted / f"{question}.features").write_text(
            "".join(f"{share:.4f} {name}\n" for share, name in shares)
        )
