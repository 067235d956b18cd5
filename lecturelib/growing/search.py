"""Each column's best split at each node of a level, and the choice among the columns."""

from itertools import repeat
from typing import NamedTuple

import numpy as np

from ..split import Split
from . import categories
from .cells import occupied, two_valued
from .level import BLOCK, Level, blocks
from .rules import Rules
from .table import Table
from .thresholds import Scan


class Tests(NamedTuple):
    """The test at each of some nodes, as arrays: it is quicker to make all a tree's `Split`s in one go."""

    column: np.ndarray  # -1 for no test
    low: np.ndarray  # the rows on either side of a threshold
    high: np.ndarray
    groups: np.ndarray  # None where every category of the column has a branch of its own

    def splits(self, table: Table, rules: Rules) -> np.ndarray:
        sample, tested = table.sample, self.column >= 0
        numeric = tested & table.is_numeric[self.column]
        j, thresholds = self.column[numeric], np.full(len(tested), None)
        low, high = sample.values[self.low[numeric], j], sample.values[self.high[numeric], j]
        thresholds[numeric] = rules.threshold(low, high, j, table)
        singly = np.fromiter((tuple(zip(names or ())) for names in sample.categories), object)
        groups = np.where(self.groups.astype(bool), self.groups, singly[self.column])
        fields = zip(np.array(sample.columns, dtype=object)[self.column], thresholds, groups, repeat(None))
        splits = np.fromiter(map(tuple.__new__, repeat(Split), fields), object)
        splits[~tested] = None
        return splits


class Search:
    """`gain`, `information` and `merit` have a line for each column and a place for each node."""

    def __init__(self, level: Level) -> None:
        self.level, table = level, level.table
        shape = len(table.is_numeric), len(level.weight)
        self.gain, self.information = np.full(shape, -np.inf), np.zeros(shape)
        self._low, self._high = table.lowest_two[:, :, None].repeat(shape[1], axis=2)
        self._cells = []  # for each block of columns: every cell's column, node, category and branch
        scan, sorted_at_once = Scan(level), BLOCK // len(level.rows)
        counted_at_once = 16 * BLOCK // (len(level.rows) * level.counts.shape[1])
        for j in blocks(table.numeric, sorted_at_once):
            self.gain[j], self.information[j], self._low[j], self._high[j] = scan.best(level.sorted_by(j))
        for j in blocks(table.two_valued, counted_at_once):
            self.gain[j], self.information[j] = two_valued(level, j)
        for j in blocks(table.categorical, counted_at_once):
            cells = occupied(level, j)
            self.gain[j], self.information[j], branch = categories.best(level, cells, len(j))
            line, node = np.divmod(cells.place, shape[1])
            self._cells.append(np.array([j[line], node, cells.rank, branch], dtype=np.int32))
        self.merit = level.rules.merit(self.gain, self.information, level.tie, table)

    def choose(self) -> np.ndarray:
        """The column for each node, or -1 if none can split it. A tie goes to the first column."""
        top = self.merit.max(axis=0, initial=-np.inf)
        if not len(self.merit):
            return np.full(len(top), -1)
        return np.where(top > -np.inf, (self.merit >= top - self.level.tie).argmax(axis=0), -1)

    def tests(self, column: np.ndarray) -> tuple[Tests, np.ndarray, np.ndarray]:
        """Each node's test on its given column, and its number of branches; each row's branch, or -1."""
        level, table = self.level, self.level.table
        chosen = column, np.arange(len(column))
        tests = Tests(column, self._low[chosen], self._high[chosen], np.full(len(column), None))
        ranks = table.ranks.take(level.rows * len(self.gain) + level.nodes.spread(column))
        branch = (ranks > level.nodes.spread(table.ranks[tests.low, column])).astype(int)
        fan = np.maximum(table.n_categories[column], 2) * (column >= 0)
        missing, many = ranks == table.no_rank, fan > 2
        if many.any():
            where = (level.nodes.spread(many) & ~missing).nonzero()[0]
            if level.rules.empty_branches:
                branch[where] = ranks[where]
            else:
                branch[where] = self._group(tests, level.node[where], ranks[where])
                fan[many] = [len(groups) for groups in tests.groups[many]]
        branch[missing] = -1
        return tests, fan, branch

    def _group(self, tests: Tests, row_node: np.ndarray, row_category: np.ndarray) -> np.ndarray:
        """Fill in `tests.groups`, and return the branches of rows with these nodes and categories."""
        table = self.level.table
        cells = np.hstack([block[:, block[0] == tests.column[block[1]]] for block in self._cells], dtype=int)
        names = [names or () for names in table.sample.categories]
        groups: dict[int, dict[int, list[str]]] = {}
        for j, i, c, b in zip(*cells.tolist(), strict=True):
            groups.setdefault(i, {}).setdefault(b, []).append(names[j][c])
        for i, by_branch in groups.items():
            tests.groups[i] = tuple(map(tuple, by_branch.values()))
        _, node, category, branch = cells[:, cells[1].argsort(kind="stable")]
        keys = node * table.no_rank + category
        return branch.take(keys.searchsorted(row_node * table.no_rank + row_category))
