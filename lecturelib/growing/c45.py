"""C4.5's way of growing, with the tolerances of Weka's J48, so that the trees are the same."""

from typing import Any

import numpy as np

from ..node import Node, replace
from ..tree import Tree
from .engine import grow_by
from .level import Level
from .rules import Rules, average, ratio_if
from .table import Table, id_columns, read, warn_of_id

SMALL = 1e-6  # Weka takes numbers this close to be equal


def grow_c45(X: Any, y: Any, min_leaf: int = 2) -> Tree:
    """The tree of `J48 -U -M min_leaf`: unpruned, but with no subtree that corrects no training error."""
    rules = C45Rules("gain_ratio", None, min_leaf, "many_way")
    sample, _ = read(X, y, rules.criterion)
    tree = grow_by(rules, Table(sample, count_bits=False))  # its rules for thresholds hold for bits too
    tree = tree.with_root(replace(tree.root, _collapse))
    for j in id_columns(sample):
        if any(node.split and node.split.column == sample.columns[j] for node in tree.nodes()):
            warn_of_id(sample, j, "the tree tests it, as J48 would, so consider dropping it", stacklevel=3)
    return tree


def corrects_nothing(node: Node) -> bool:
    return node.errors >= node.leaf_errors - 1e-3


def _collapse(node: Node) -> Node | None:
    return node.as_leaf() if corrects_nothing(node) else None


class C45Rules(Rules):
    gap = 1e-5
    stray = SMALL
    empty_branches = True

    def tie(self, impurity: np.ndarray) -> np.ndarray:
        return np.full(len(impurity), SMALL)

    def least_side(self, known: np.ndarray, n_classes: int) -> np.ndarray:
        tenth = 0.1 * known / n_classes
        return np.where(tenth <= self.min_leaf + SMALL, self.min_leaf, np.minimum(tenth, 25))

    def charge(self, gain: np.ndarray, allowed: np.ndarray, level: Level) -> np.ndarray:
        """Naming one of n thresholds takes log2(n) bits. A column that cannot pay is dropped."""
        tried = level.nodes.total(allowed.astype(int))
        rest = gain - np.log2(np.maximum(tried, 1)) / level.weight
        return np.where(rest > SMALL, rest, -np.inf)

    def threshold(self, low: np.ndarray, high: np.ndarray, column: np.ndarray, table: Table) -> np.ndarray:
        """The largest value in the whole column that is not above the middle."""
        middle = super().threshold(low, high, column, table)
        for j in np.unique(column):
            values, here = table.distinct(j), column == j
            middle[here] = values[values.searchsorted(middle[here] + SMALL, side="right") - 1]
        return np.where(middle < high, middle, low)

    def merit(self, gain: np.ndarray, information: np.ndarray, tie: np.ndarray, table: Table) -> np.ndarray:
        """Gain ratio, among the columns of at least average gain; and it must be more than nothing."""
        # A column with very many categories would lift the average, so it is left out, unless all are such.
        modest = table.n_categories < 0.3 * len(table.sample) - SMALL
        counted = np.isfinite(gain) & (modest[:, None] | ~modest.any())
        ratio = ratio_if(gain >= average(gain, counted) - 1e-3, gain, information)
        return np.where(ratio > SMALL, ratio, -np.inf)
