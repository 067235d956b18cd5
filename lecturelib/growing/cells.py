"""Splits weighed by counting. A cell is the rows of one node that have one value."""

from typing import Any, NamedTuple

import numpy as np

from .criteria import TINY, in_bits, score, score_of, term, x_log_x
from .level import Level
from .rules import SLACK


class Cells(NamedTuple):
    """The cells of some columns that hold any rows, in order of column, node and value."""

    place: np.ndarray  # the column's position among these, times the number of nodes, plus the node
    rank: np.ndarray
    sums: np.ndarray


def cell_sums(level: Level, cell: np.ndarray, n_cells: int) -> np.ndarray:
    """Each cell's weight, and under it the weight of each class or the sum of the targets.

    `cell`, which is overwritten, has a line for each of some columns and a place for each row.
    """

    def add_up(amounts: Any, size: int) -> np.ndarray:
        lines = None if amounts is None else amounts[None].repeat(len(cell), axis=0).ravel()
        return np.bincount(cell.ravel(), lines, size)

    classes = level.table.sample.classes
    if classes is None:
        targets = level.deviations / level.nodes.spread(level.unit)
        return np.array([add_up(level.weights, n_cells), add_up(targets, n_cells)])
    cell += level.y * n_cells
    counts = add_up(level.weights, len(classes) * n_cells).reshape(-1, n_cells)
    return np.concatenate([counts.sum(axis=0, keepdims=True), counts[:1] if level.by_means else counts])


def two_valued(level: Level, columns: np.ndarray) -> tuple[np.ndarray, Any]:
    """The gain and split information of the only split that each column has, at each node."""
    parts = np.multiply(_grid(level, columns, 2).transpose(0, 3, 1, 2), level.unit, order="C")
    return weigh_if_allowed(level, parts, slice(None))


def occupied(level: Level, columns: np.ndarray) -> Cells:
    """Count on a grid of all cells, unless that would be much larger than the rows: then sort."""
    table, n_nodes = level.table, len(level.weight)
    n_values = table.n_values[columns].max()
    if n_values * level.counts.size <= 4 * len(level.rows):
        sums = _grid(level, columns, n_values).reshape(-1, len(columns) * n_nodes * n_values)
        found = (sums[0] > 0).nonzero()[0]
        return Cells(found // n_values, found % n_values, sums.take(found, axis=1))
    places = np.arange(len(columns))[:, None] * n_nodes + level.node
    keys, cell = np.unique(places * (table.no_rank + 1) + level.ranks[columns], return_inverse=True)
    place, rank = np.divmod(keys, table.no_rank + 1)
    sums, known = cell_sums(level, cell.reshape(places.shape), len(keys)), rank < table.no_rank
    return Cells(place[known], rank[known], sums.compress(known, axis=1))


def _grid(level: Level, columns: np.ndarray, n_values: int) -> np.ndarray:
    """The sums of every cell, empty or not. The axes are sum, column, node and value."""
    ranks, width = level.ranks[columns], n_values
    if level.table.has_missing[columns].any():
        ranks, width = np.minimum(ranks, n_values), n_values + 1  # one more value, which is dropped below
    line = len(level.weight) * width
    cell = ranks.astype(int)
    cell += level.node * width
    cell += np.arange(len(columns))[:, None] * line
    sums = cell_sums(level, cell, len(columns) * line)
    return sums.reshape(len(sums), len(columns), -1, width)[..., :n_values]


def weigh(level: Level, parts: np.ndarray, node: Any) -> tuple[np.ndarray, Any]:
    """The gain and split information of splits. `parts` is in the nodes' units, by sum, branch and split."""
    criterion, mass, whole = level.rules.criterion, level.mass[node], parts.sum(axis=1)
    if in_bits(criterion):
        gain = score_of(criterion, parts).sum(axis=0) - score_of(criterion, whole)
    else:  # measured from their mean, the rows score 0 as a whole, and nothing is lost in subtracting
        apart = parts[1:] - parts[0] * (whole[1:, None] / (whole[0] + TINY))
        gain = score(criterion, term(criterion, apart).sum(axis=0), parts[0]).sum(axis=0)
    gain *= scale(level, node)
    if criterion != "gain_ratio":
        return gain, 0
    return gain, -x_log_x(parts[0] / mass).sum(axis=0) - x_log_x(1 - whole[0] / mass)


def weigh_if_allowed(level: Level, parts: np.ndarray, node: Any) -> tuple[np.ndarray, Any]:
    """Like `weigh`, but the gain is -inf unless two branches are heavy enough."""
    gain, information = weigh(level, parts, node)
    np.putmask(gain, (parts[0] >= least(level, node)).sum(axis=0) < 2, -np.inf)
    return gain, information


def scale(level: Level, node: Any) -> np.ndarray:
    """What turns a rise in score into a gain. Numeric targets were scaled to variance 1."""
    if level.rules.criterion == "variance":
        return level.impurity[node] / level.mass[node]
    return (2 if level.by_means else 1) / level.mass[node]  # the class that was left out gains as much


def least(level: Level, node: Any) -> np.ndarray:
    return (level.rules.min_leaf - SLACK) * level.unit[node]
