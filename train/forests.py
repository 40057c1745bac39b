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
        table = np.concatenate([np.fromfile(path, np.uint8) for path in paths]).reshape(-1, len(names) + 2)
        return Rows(names, table[:, :-2], table[:, -2] / 255, 1 / table[:, -1])

    def thinned(self, count: int) -> "Rows":
        kept = slice(None, None, max(1, len(self.truth) // count))
        return Rows(self.names, self.features[kept].copy(), self.truth[kept].copy(), self.weights[kept].copy())


SETTINGS = {"objective": "cross_entropy", "max_bin": 63, "feature_fraction": 0.4, "deterministic": True, "force_col_wise": True, "verbose": -1}


def fit(rows: Rows, trees: int) -> lightgbm.Booster:
    settings = {"num_leaves": 31, "learning_rate": 16 / trees, "min_data_in_leaf": 40, "lambda_l2": 10}
    return lightgbm.train(SETTINGS | settings, lightgbm.Dataset(rows.features, rows.truth, weight=rows.weights), trees)


def correct(forest: lightgbm.Booster, simulated: Rows, real: Rows) -> lightgbm.Booster:
    """A few small trees to add to `forest`, for what it gets wrong on real logs. The simulated rows
    keep them from undoing what those few logs do not show."""
    features = np.concatenate([simulated.features, real.features])
    weights = np.concatenate([simulated.weights * real.weights.sum() / simulated.weights.sum(), real.weights])
    odds = np.asarray(forest.predict(features, raw_score=True))
    rows = lightgbm.Dataset(features, np.concatenate([simulated.truth, real.truth]), weight=weights, init_score=odds)
    settings = {"num_leaves": 10, "learning_rate": 0.12, "min_data_in_leaf": 100, "lambda_l2": 100}
    return lightgbm.train(SETTINGS | settings, rows, 30)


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
        packed += bytes([node["split_feature"], int(node["threshold"]), numbers[id(node["left_child"])], numbers[id(node["right_child"])]])
    values = [node["internal_value"] for node in splits] + [node["leaf_value"] for node in leaves]
    return packed + struct.pack(f"<{len(values)}h", *(round(NAT * value) for value in values))


def packed(forest: lightgbm.Booster) -> bytes:
    return b"".join(packed_tree(tree["tree_structure"]) for tree in forest.dump_model()["tree_info"])
