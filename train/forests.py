"""Fits the trees of one question, and writes them in the form that the engine reads."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

# The engine's unit of odds.
NAT = 1024


@dataclass(frozen=True)
class Rows:
    """Candidates, as the engine's recorder writes them."""

    names: list[str]
    features: NDArray[np.uint8]
    truth: NDArray[np.float64]
    weights: NDArray[np.float64]

    @staticmethod
    def read(paths: Sequence[Path]) -> "Rows":
        names = Path(f"{paths[0]}.features").read_text().splitlines()
        table = np.concatenate([np.fromfile(path, np.uint8) for path in paths]).reshape(
            -1, len(names) + 2
        )
        return Rows(names, table[:, :-2], table[:, -2] / 255, 2 / table[:, -1])

    def __add__(self, other: "Rows") -> "Rows":
        return Rows(
            self.names,
            np.concatenate([self.features, other.features]),
            np.concatenate([self.truth, other.truth]),
            np.concatenate([self.weights, other.weights]),
        )


def fit(rows: Rows, trees: int) -> lightgbm.Booster:
    settings = {
        "objective": "cross_entropy",
        "num_leaves": 31,
        "learning_rate": 16 / trees,
        "min_data_in_leaf": 40,
        "lambda_l2": 10,
        "max_bin": 63,
        "feature_fraction": 0.4,
        "deterministic": True,
        "force_col_wise": True,
        "verbose": -1,
    }
    return lightgbm.train(
        settings,
        lightgbm.Dataset(rows.features, rows.truth, weight=rows.weights),
        trees,
    )


def packed_tree(root: dict[str, Any]) -> bytes:
    splits, leaves = [], []
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if "leaf_value" in node:
            leaves.append(node)
        else:
            splits.append(node)
            waiting += [node["right_child"], node["left_child"]]
    numbers = {id(node): number for number, node in enumerate(splits + leaves)}
    packed = bytes([len(splits)])
    for node in splits:
        packed += bytes(
            [
                node["split_feature"],
                int(node["threshold"]),
                numbers[id(node["left_child"])],
                numbers[id(node["right_child"])],
            ]
        )
    values = [node["internal_value"] for node in splits] + [
        node["leaf_value"] for node in leaves
    ]
    return packed + struct.pack(
        f"<{len(values)}h", *(round(NAT * value) for value in values)
    )


def packed(forest: lightgbm.Booster) -> bytes:
    return b"".join(
        packed_tree(tree["tree_structure"]) for tree in forest.dump_model()["tree_info"]
    )
