"""The best split on categorical columns, from the sums over their cells."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from .cells import Cells, least, scale, weigh_if_allowed
from .criteria import TINY, score_of
from .level import BLOCK, Level, blocks

FEW = 8  # up to this many categories at a node, every grouping is tried: 127 of them
BANDS = np.array([1, 4, 6, FEW, 12, *2 ** np.arange(4, 32)])  # splits are batched by their number of cells


def best(level: Level, cells: Cells, n_columns: int) -> tuple[np.ndarray, ...]:
    """For each column and node, the best gain and its split information; and each cell's branch."""
    n_nodes = len(level.weight)
    n_cells = np.bincount(cells.place, minlength=n_columns * n_nodes)
    first = n_cells.cumsum() - n_cells
    sums = np.concatenate([cells.sums, np.zeros((len(cells.sums), 1))], axis=1)  # cell -1 is empty
    gain, information = np.full(len(first), -np.inf), np.zeros(len(first))
    branch = np.zeros(sums.shape[1], dtype=int)
    for width, where in _alike(n_cells, len(sums)):
        nth, node = np.arange(width)[:, None], where % n_nodes
        cell = np.where(nth < n_cells[where], nth + first[where], -1)
        parts = sums.take(cell, axis=1) * level.unit[node]
        if level.rules.categories == "many_way":
            branch[cell] = nth
        else:
            branch[cell] = right = _two_groups(level, parts, node)
            parts = np.einsum("scn,bcn->sbn", parts, np.array([~right, right], dtype=float))  # sum by branch
        gain[where], information[where] = weigh_if_allowed(level, parts, node)
    return gain.reshape(-1, n_nodes), information.reshape(-1, n_nodes), branch[:-1]


def _alike(n_cells: np.ndarray, n_sums: int) -> Iterator[tuple[int, np.ndarray]]:
    """Batches of splits, each with its greatest number of cells. Empty cells will pad out the rest."""
    band = BANDS.searchsorted(n_cells)
    for b in np.bincount(band)[1:].nonzero()[0] + 1:  # band 0 has too few cells to split
        where = (band == b).nonzero()[0]
        width = int(n_cells[where].max())
        n_groupings = 2 ** (width - 1) if width <= FEW else width
        for some in blocks(where, max(64, 2 * BLOCK // (n_sums * n_groupings))):
            yield width, some


def _two_groups(level: Level, parts: np.ndarray, node: np.ndarray) -> np.ndarray:
    """Whether each cell goes right, in the best grouping found. The first category always goes left."""
    criterion, whole = level.rules.criterion, parts.sum(axis=1, keepdims=True)
    tie, enough = level.tie[node] / scale(level, node), least(level, node)
    top, chosen = np.full(len(node), -np.inf), np.zeros(parts.shape[1:], dtype=bool)
    for one, members in _groupings(parts):
        other = whole - one
        scores = score_of(criterion, one) + score_of(criterion, other)
        np.putmask(scores, np.minimum(one[0], other[0]) < enough, -np.inf)
        highest = scores.max(axis=0)
        chosen = np.where(highest > top + tie, members((scores >= highest - tie).argmax(axis=0)), chosen)
        top = np.maximum(top, highest)
    return chosen ^ chosen[0]


def _groupings(parts: np.ndarray) -> Iterator[tuple[np.ndarray, Any]]:
    """Batches of candidate groups: their sums, and a function from a group's number to its cells."""
    _, n, n_splits = parts.shape
    if n <= FEW:
        yield _subsets(n) @ parts, lambda number: _subsets(n)[number].T > 0
        return
    # Line the categories up by their mean target, or by their share of a class, and cut the line.
    # For a numeric target or two classes, the best of all groupings is one of these cuts.
    for sums in parts[1:2] if len(parts) == 3 else parts[1:]:
        line = (sums / np.maximum(parts[0], TINY)).round(9).argsort(axis=0, kind="stable")
        lined_up = parts.reshape(len(parts), -1).take(line * n_splits + np.arange(n_splits), axis=1)
        # Both give running sums. The product is much quicker, until the line is long.
        left = np.tri(n - 1, n) @ lined_up if n <= 64 else lined_up.cumsum(axis=1)[:, :-1]
        yield left, line.argsort(axis=0).__le__


@cache
def _subsets(n: int) -> np.ndarray:
    """A line of 0s and 1s for each group that leaves out the first category."""
    return (np.arange(2, 2**n, 2)[:, None] >> np.arange(n) & 1).astype(float)
