"""Nodes of one depth that are searched together, with their rows laid end to end."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .criteria import impurities
from .rules import Rules
from .runs import Runs
from .table import Table

BLOCK = 1 << 15  # values searched in one go: enough to keep NumPy busy, few enough to stay in the cache


def blocks(items: np.ndarray, size: int) -> list[np.ndarray]:
    """So many at a time, and at least one."""
    size = max(1, size)
    return [items[first : first + size] for first in range(0, len(items), size)]


class Sorted(NamedTuple):
    """Each node's rows, sorted by each of some columns. The arrays have a line for each column."""

    columns: np.ndarray
    order: np.ndarray  # positions in the level's rows
    last: np.ndarray  # whether each is the last of its value in its node
    source: Any  # like `order`, but past the end for a row with no value; None if all have one

    def arrange(self, amounts: np.ndarray) -> np.ndarray:
        """An amount for each row, in this order, and 0 for a row with no value."""
        if self.source is None:
            return amounts.take(self.order)
        return np.concatenate([amounts, [0]]).take(self.source, mode="clip")


class Level:
    """`rows` lists the first node's rows, then the second's, and so on. A shared row is in several nodes."""

    def __init__(
        self,
        table: Table,
        rules: Rules,
        rows: np.ndarray,
        weights: Any,
        sizes: np.ndarray,
        counts: np.ndarray,
    ) -> None:
        self.table, self.rules, self.rows, self.weights, self.counts = table, rules, rows, weights, counts
        self.nodes = Runs(sizes)
        self.node = self.nodes.spread(np.arange(len(sizes)))
        self.y = table.sample.y[rows]
        # Gini for two classes is twice the variance of a 0/1 target, so one sum serves for both classes.
        self.by_means = rules.criterion == "variance" or (rules.criterion == "gini" and counts.shape[1] == 2)
        self.impurity = impurities(rules.criterion, counts)
        self.tie = rules.tie(self.impurity)
        self.weight = counts[:, 0] if table.sample.classes is None else counts.sum(axis=1)
        # Each node has its own unit of weight, a power of two, in which its mass is between 1/2 and 1.
        # Heavy and light nodes are then summed with the same precision.
        self.mass, exponent = np.frexp(self.weight)
        self.unit = np.ldexp(1.0, -exponent)

    @classmethod
    def root(cls, table: Table, rules: Rules, weights: Any) -> "Level":
        rows = np.arange(len(table.sample)) if weights is None else np.flatnonzero(weights)
        weights = None if weights is None or (weights[rows] == 1).all() else weights[rows]
        counts = table.sample.tally(rows, np.zeros(len(rows), dtype=int), 1, weights)
        return cls(table, rules, rows, weights, np.array([len(rows)]), counts)

    @cached_property
    def ranks(self) -> np.ndarray:
        """A line for each column."""
        return self.table.ranks.take(self.rows, axis=0).T

    @cached_property
    def share(self) -> np.ndarray:
        """Each row's weight, in its node's unit."""
        return self.nodes.spread(self.unit) * (1 if self.weights is None else self.weights)

    @cached_property
    def deviations(self) -> np.ndarray:
        """Each row's share times its target, the targets scaled to mean 0 and variance 1 in each node."""
        nodes, y = self.nodes, self.y
        for _ in range(2):  # the second pass takes out what rounding left of a large mean
            y = y - nodes.spread(nodes.total(self.share * y) / self.mass)
        spread = np.sqrt(nodes.total(self.share * y * y) / self.mass)
        return self.share * y / nodes.spread(np.where(spread > 0, spread, 1))

    def sorted_by(self, columns: np.ndarray) -> Sorted:
        # Node, rank and position share one integer, since NumPy sorts much faster than it argsorts.
        low, no_rank = len(self.rows).bit_length(), self.table.no_rank
        keys = self.ranks[columns].astype(np.int64)
        keys <<= low
        keys |= self._frame
        keys.sort()
        position = (1 << low) - 1
        order = keys & position
        source = keys & (no_rank << low | position) if self.table.has_missing[columns].any() else None
        keys >>= low
        last = np.ones(keys.shape, dtype=bool)
        np.not_equal(keys[:, :-1], keys[:, 1:], out=last[:, :-1])
        return Sorted(columns, order, last, source)

    @cached_property
    def _frame(self) -> np.ndarray:
        n = len(self.rows)
        return self.node << (self.table.no_rank.bit_length() + n.bit_length()) | np.arange(n)
