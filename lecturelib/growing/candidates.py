"""Weigh up splits of one set of rows, with the code that `grow` uses at every node."""

from typing import Any, NamedTuple

import numpy as np

from .. import checks
from ..sample import as_frame, encode_features, with_target
from ..split import Split, category
from .cells import cell_sums, weigh
from .level import Level
from .rules import Rules, ratio_if
from .search import Search
from .table import Table, check_weights, read, without_ids
from .thresholds import Scan


class Candidate(NamedTuple):
    split: Split
    gain: float  # the fall in impurity; for "gain_ratio", the ratio


def impurity(y: Any, criterion: str = "gini", weights: Any = None) -> float:
    """The Gini index, the entropy in bits, or the variance of these targets."""
    sample, weights = read(np.empty((np.size(y), 0)), y, criterion, weights)
    return float(Level.root(Table(sample), Rules(criterion), weights).impurity[0]) + 0.0


def rank_splits(
    X: Any,
    y: Any,
    criterion: str = "gini",
    *,
    min_leaf: int = 1,
    categories: str = "groups",
    weights: Any = None,
    keep_ids: bool = False,
) -> list[Candidate]:
    """The best split of each column that has one, in the order in which `grow` would choose them.

    That is by falling gain, except that gain ratio puts columns of less than average gain last.
    """
    rules = Rules(criterion, None, min_leaf, categories)
    sample, weights = read(X, y, criterion, weights)
    level = Level.root(without_ids(sample, keep_ids), rules, weights)
    search = Search(level)
    ranked: list[tuple[int, Split | None]] = []
    shown = _reported(criterion, search.gain, search.information)
    for merit in (search.merit, shown.copy()):
        search.merit = merit
        merit[[j for j, _ in ranked]] = -np.inf
        while (column := search.choose())[0] >= 0:
            ranked.append((column[0], search.tests(column)[0].splits(level.table, rules)[0]))
            merit[column] = -np.inf
    return [Candidate(split, float(shown[j, 0])) for j, split in ranked if split]


def gain(X: Any, y: Any, split: Split, criterion: str = "gini", weights: Any = None) -> float:
    """The gain of any split. A category that it does not name counts as missing."""
    if not isinstance(split, Split) or (split.threshold is None) == (len(split.groups) < 2):
        raise ValueError("split must be a Split with either a threshold or at least two groups")
    level = _one_column(X, y, split.column, split.threshold is None, Rules(criterion), weights)
    values = level.table.sample.values[level.rows, 0]
    known, branch = ~np.isnan(values), np.full(len(values), -1)
    if split.threshold is None:
        named = [category(name) for group in split.groups for name in group]
        if len(set(named)) < len(named):
            raise ValueError("a category may be in only one group")
        branch_of = split._replace(groups=tuple(tuple(map(category, g)) for g in split.groups)).branch_of()
        lookup = np.array([branch_of.get(name, -1) for name in level.table.sample.categories[0] or ()])
        branch[known] = lookup[values[known].astype(int)]
    else:
        branch[known] = values[known] > checks.finite("the threshold", split.threshold)
    if split.missing is not None:
        branch[branch < 0] = checks.whole("the missing branch", split.missing, 0, split.n_branches - 1)
    branch[branch < 0] = split.n_branches  # a cell for the rows with no branch, which is then dropped
    parts = cell_sums(level, branch[None], split.n_branches + 1)[:, :-1] * level.unit
    return float(_reported(criterion, *weigh(level, parts[:, :, None], np.array([0])))[0])


def threshold_gains(
    X: Any, y: Any, column: str, criterion: str = "gini", *, min_leaf: int = 1, weights: Any = None
) -> tuple[np.ndarray, np.ndarray]:
    """Every threshold that `grow` tries on a numeric column, in rising order, and the gain of each."""
    level = _one_column(X, y, column, False, Rules(criterion, None, min_leaf), weights)
    rows, scan = level.sorted_by(np.array([0])), Scan(level)
    gains, allowed, sides = scan.gains(rows)
    cut = np.flatnonzero(allowed)
    values = level.table.sample.values[level.rows[rows.order[0]], 0]
    thresholds = level.rules.threshold(values[cut], values[cut + 1], rows.columns, level.table)
    return thresholds, _reported(criterion, gains.take(cut), scan.information(sides, cut).ravel())


def _one_column(X: Any, y: Any, column: str, categorical: bool, rules: Rules, weights: Any) -> Level:
    frame = as_frame(X)
    checks.one_of("the column", column, frame.columns)
    sample = encode_features(frame, frame.columns, [(column, categorical)])
    sample = with_target(sample, y, rules.criterion == "variance")
    return Level.root(Table(sample), rules, check_weights(weights, len(sample)))


def _reported(criterion: str, gain: np.ndarray, information: np.ndarray) -> np.ndarray:
    """A gain is never below 0 but by rounding."""
    gain = np.where(np.isfinite(gain), np.maximum(gain, 0), gain)
    if criterion != "gain_ratio":
        return gain
    return ratio_if(np.isfinite(gain), gain, np.maximum(information, 1e-6))
