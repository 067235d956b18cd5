"""The gain of every threshold on numeric columns, from running sums over the sorted rows."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .criteria import score, term, x_log_x
from .level import Level, Sorted
from .rules import SLACK
from .runs import GRAIN, Runs, fixed


class Sides(NamedTuple):
    left: np.ndarray  # the weight on each side of each cut
    right: np.ndarray
    present: np.ndarray  # the weight in each node that has a value
    roomy: np.ndarray  # whether both sides are heavy enough


class Scan:
    """Arrays here have a line for each column, and a place for the cut after each of the level's rows.

    While every row counts once and has a value, weights look the same in any order. The `_even` properties
    then hold one line that serves for all columns.
    """

    def __init__(self, level: Level) -> None:
        self.level, self.nodes, self.criterion = level, level.nodes, level.rules.criterion
        self.n_classes = len(level.table.sample.classes or ())

    def best(self, rows: Sorted) -> tuple[Any, ...]:
        """For each column and node: the best gain, its split information, and the row on either side."""
        level, nodes, order = self.level, self.nodes, rows.order
        gains, allowed, sides = self.gains(rows)
        gain = np.maximum.reduceat(gains, nodes.starts, axis=1)
        tied = np.flatnonzero(gains >= nodes.spread(gain - level.tie))
        cut = tied[tied.searchsorted(_line_starts(order) + nodes.starts)]  # the lowest of the tied
        information = self.information(sides, cut) if self.criterion == "gain_ratio" else 0
        low, high = level.rows.take(order.take([cut, cut + 1], mode="clip"))
        return level.rules.charge(gain, allowed, level), information, low, high

    def gains(self, rows: Sorted) -> tuple[np.ndarray, np.ndarray, Sides]:
        """Each cut's gain (-inf if it is not allowed), and whether it is allowed."""
        level, share = self.level, None
        if level.weights is not None or rows.source is not None:
            share = rows.arrange(self._share)
        sides = self._even_sides if share is None else self._sides(share)
        allowed = rows.last & sides.roomy
        if level.rules.gap:
            values = level.table.sample.values[level.rows.take(rows.order), rows.columns[:, None]]
            allowed[:, :-1] &= values[:, :-1] + level.rules.gap < values[:, 1:]
        gains = self._by_means(rows, sides) if level.by_means else self._by_classes(rows.order, share, sides)
        np.putmask(gains, ~allowed, -np.inf)
        return gains, allowed, sides

    def information(self, sides: Sides, cut: np.ndarray) -> np.ndarray:
        """The entropy of the three parts of a node: below the cut, above it, and missing."""
        left, present = (
            sides.left.take(cut % sides.left.size) / self.level.mass,
            sides.present / self.level.mass,
        )
        return -x_log_x(left) - x_log_x(present - left) - x_log_x(1 - present)

    def _sides(self, share: np.ndarray) -> Sides:
        level, nodes = self.level, self.nodes
        left = nodes.up_to(share)
        present = nodes.last(left)
        right = nodes.spread(present) - left
        least = (level.rules.least_side(present / level.unit, self.n_classes) - SLACK) * level.unit
        return Sides(left, right, present, np.minimum(left, right) >= nodes.spread(least))

    def _by_means(self, rows: Sorted, sides: Sides) -> np.ndarray:
        """The gain is the square of the deviations' sum on the left, times a factor for the weights."""
        nodes, deviations = self.nodes, rows.arrange(self._deviations)
        if rows.source is None:  # each node's deviations add up to 0, so the sum starts afresh by itself
            sums = deviations.cumsum(axis=1).astype(float)
        else:  # the rows that have a value have a mean of their own
            sums = nodes.grains_up_to(deviations).astype(float)
            sums -= sides.left * nodes.spread(nodes.last(sums) / (sides.present + 1e-40))
        sums *= sums
        sums *= self._even_factor if sides.left.ndim == 1 else self._factor(sides)
        return sums

    def _factor(self, sides: Sides) -> np.ndarray:
        factor = sides.left * sides.right
        factor += 1e-40
        scale = sides.present * (self.level.impurity / self.level.mass * GRAIN**2)
        return np.divide(self.nodes.spread(scale), factor, out=factor)

    def _by_classes(self, order: np.ndarray, share: Any, sides: Sides) -> np.ndarray:
        """A row that crosses the cut changes only its own class's term, so many classes cost no more
        than two. Line the rows up by class to find those changes, put them back, and add them up."""
        nodes, criterion = self.nodes, self.criterion
        by_class = self._labels.take(order).argsort(kind="stable")
        by_class += _line_starts(order)
        on_left, on_right = self._even_steps if share is None else self._steps(share.take(by_class))
        changes = np.empty(order.shape, dtype=np.int64)
        changes.ravel()[by_class] = on_left
        gains = score(criterion, nodes.up_to(changes), sides.left)
        gains -= nodes.spread(nodes.last(gains))  # the last cut leaves the node whole
        changes.ravel()[by_class] = on_right
        gains += score(criterion, nodes.after(changes), sides.right)
        gains /= self._mass
        return gains

    def _steps(self, share: np.ndarray) -> list[np.ndarray]:
        """What each row adds to its class's term as the left side grows, and as the right side does."""
        classes, criterion, own = self._classes, self.criterion, share * GRAIN
        left, right = classes.up_to(share), classes.after(share)
        return [fixed(term(criterion, c + own) - term(criterion, c)) for c in (left - own, right)]

    @cached_property
    def _even_sides(self) -> Sides:
        return self._sides(self._share)

    @cached_property
    def _even_factor(self) -> np.ndarray:
        return self._factor(self._even_sides)

    @cached_property
    def _even_steps(self) -> list[np.ndarray]:
        return self._steps(self._share[self._labels.argsort(kind="stable")])

    @cached_property
    def _share(self) -> np.ndarray:
        return fixed(self.level.share)

    @cached_property
    def _deviations(self) -> np.ndarray:
        grains = fixed(self.level.deviations)
        grains[self.nodes.starts] -= self.nodes.total(grains)  # the few grains that rounding left over
        return grains

    @cached_property
    def _mass(self) -> np.ndarray:
        return self.nodes.spread(self.level.mass)

    @cached_property
    def _labels(self) -> np.ndarray:
        return self.level.y.astype(np.min_scalar_type(self.n_classes))  # small integers sort in one pass

    @cached_property
    def _classes(self) -> Runs:
        """The runs of one class and node, once the rows are lined up by class."""
        sizes = np.bincount(self.level.y * len(self.nodes.sizes) + self.level.node)
        return Runs(sizes[sizes > 0])


def _line_starts(array: np.ndarray) -> np.ndarray:
    return np.arange(0, array.size, array.shape[1])[:, None]
