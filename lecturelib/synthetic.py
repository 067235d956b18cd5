"""Made-up problems on which the true error of any tree can be computed exactly."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import checks
from .examples import bit, leaf
from .split import Split
from .tree import Tree


@dataclass(frozen=True)
class Problem:
    """Rows are uniform on the unit cube, or on its corners if `bits`.

    A row's class, 0 or 1, is the `target` tree's answer, flipped with probability `noise`.
    """

    target: Tree
    noise: float
    bits: bool = False

    def __post_init__(self) -> None:
        checks.noise(self.noise)
        if self.target.classes != (0, 1):
            raise ValueError("the target tree's classes must be 0 and 1")

    def sample(self, n: int, seed: int = 0) -> tuple[Any, Any]:
        """n rows, as a DataFrame and a Series. With one seed, a larger sample extends a smaller one."""
        import pandas as pd

        columns = self.target.columns
        draws = np.random.default_rng(seed).random((checks.whole("n", n, 1, 10**7), len(columns) + 1))
        values = (draws[:, 1:] > 0.5).astype(int) if self.bits else draws[:, 1:]
        y = self.target.predict(values) ^ (draws[:, 0] < self.noise)
        return pd.DataFrame(values, columns=list(columns)), pd.Series(y, name="y")

    def with_truth(self, tree: Tree) -> Tree:
        """The tree with exact probabilities as its holdout counts: an endless holdout set of weight 1.

        The `holdout_errors` of any pruning of the result are that pruning's true error.
        """
        if not set(tree.classes or [None]) <= {0, 1}:
            raise ValueError("the tree's classes must be 0 and 1, as in the problem's samples")
        low, high = self.cells(tree)
        truth = np.zeros((len(low), 2))
        for node, start, end in zip(self.target.router.nodes, *self.cells(self.target), strict=True):
            if node.is_leaf:
                overlap = (np.minimum(high, end) - np.maximum(low, start)).clip(0).prod(axis=1)
                truth[:, node.label] += overlap * (1 - self.noise)
                truth[:, 1 - node.label] += overlap * self.noise
        return tree.with_holdout_counts(truth, (0, 1))

    def true_error(self, tree: Tree) -> float:
        return self.with_truth(tree).root.holdout_errors

    def cells(self, tree: Tree) -> tuple[np.ndarray, np.ndarray]:
        """The low and high corners of each node's box, in the order of `tree.router.nodes`."""
        router, columns = tree.router, self.target.columns
        low, high = np.zeros((len(router.nodes), len(columns))), np.ones((len(router.nodes), len(columns)))
        for i, split in enumerate(router.splits):
            if split:
                checks.one_of("a column that the tree tests", split.column, columns)
                j, first, (cut, swapped) = columns.index(split.column), router.first[i], self._cut(split)
                low[first : first + 2], high[first : first + 2] = low[i], high[i]
                high[first + swapped, j] = low[first + 1 - swapped, j] = min(max(cut, low[i, j]), high[i, j])
        return low, high

    def _cut(self, split: Split) -> tuple[float, bool]:
        """Where the split cuts [0, 1], a bit being one half of it, and whether the low side goes right."""
        if split.threshold is not None:
            return (
                ((split.threshold >= 0) + (split.threshold >= 1)) / 2 if self.bits else split.threshold
            ), False
        if not self.bits or sorted(split.groups) != [("0",), ("1",)]:
            raise ValueError(f"the test on {split.column!r} is neither a threshold nor a test of one bit")
        return 0.5, split.groups[0] == ("1",)


ZERO, ONE = leaf((1, 0)), leaf((0, 1))


def plane(noise: float = 0.2) -> Problem:
    """Two numbers, x1 and x2, and a target of 7 nodes."""

    def cut(column: str, threshold: float, low: Any, high: Any) -> dict[str, Any]:
        return {"split": column, "threshold": threshold, "branches": {"<=": low, ">": high}}

    return Problem(
        Tree.from_dict(cut("x1", 0.45, cut("x2", 0.7, ZERO, ONE), cut("x2", 0.3, ZERO, ONE))), noise
    )


def bits(noise: float = 0.2, d: int = 10) -> Problem:
    """d bits, and a target of 11 nodes that reads only the first five."""
    target = bit("X1", bit("X2", ZERO, bit("X4", ZERO, ONE)), bit("X3", bit("X5", ONE, ZERO), ONE))
    columns = tuple(f"X{i + 1}" for i in range(checks.whole("d", d, 5, 1000)))
    return Problem(replace(Tree.from_dict(target), columns=columns), noise, bits=True)
