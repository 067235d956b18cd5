"""The training rows, made ready for the search."""

import warnings
from math import prod
from typing import Any

import numpy as np

from ..sample import Sample, encode

FEW_CLASSES = 12  # with more, sorting a column of bits is quicker than counting each class


class Table:
    """A sample whose values are ranked once, so that sorting a node's rows means sorting small integers."""

    def __init__(self, sample: Sample, skip: tuple[int, ...] = (), count_bits: bool = True) -> None:
        """With `count_bits`, a numeric column of two values is searched like a pair of categories."""
        self.sample = sample
        self.n_categories = np.array([len(names or ()) for names in sample.categories], dtype=int)
        self.is_numeric = np.array([names is None for names in sample.categories], dtype=bool)
        # The rank of a missing value sorts last, and has a bit to itself.
        self.no_rank = 1 << int(self.n_categories.max(initial=len(sample))).bit_length()
        ranks = np.full(sample.values.shape[::-1], self.no_rank, dtype=np.int32)
        self.n_values = self.n_categories.copy()
        for j, column in enumerate(sample.values.T):
            known = ~np.isnan(column)
            if self.is_numeric[j]:
                self.n_values[j], ranks[j][known] = _rank(column[known])
            else:
                ranks[j][known] = column[known]
        self.ranks = ranks.T.copy()  # rows by columns, since a level fetches whole rows
        self.has_missing = (ranks == self.no_rank).any(axis=1)
        self.lowest_two = np.array([(ranks == rank).argmax(axis=1) for rank in (0, 1)])  # a row of each
        usable = self.n_values > 1
        usable[list(skip)] = False
        count_bits &= len(sample.classes or ()) <= FEW_CLASSES
        two = (self.n_values == 2) & (count_bits | ~self.is_numeric)
        self.two_valued = np.flatnonzero(usable & two)
        self.numeric = np.flatnonzero(usable & ~two & self.is_numeric)
        self.categorical = np.flatnonzero(usable & ~two & ~self.is_numeric)
        self._distinct: dict[int, np.ndarray] = {}

    def repeats(self) -> Any:
        """Weights that let one row stand for all its equals, if most rows must be repeats; or else None."""
        sample, sizes = self.sample, [len(self.sample.classes or ()), *self.n_values.tolist()]
        if sample.classes is None or self.has_missing.any() or 2 * prod(sizes) > len(sample):
            return None
        kind = sample.y + self.ranks @ np.cumprod(sizes)[:-1]
        times, weights = np.bincount(kind), np.zeros(len(sample))
        row = np.zeros(len(times), dtype=int)
        row[kind] = np.arange(len(sample))
        weights[row[times > 0]] = times[times > 0]
        return weights

    def distinct(self, j: int) -> np.ndarray:
        """A column's values, in order, each once."""
        if j not in self._distinct:
            self._distinct[j] = np.unique(self.sample.values[:, j])
        return self._distinct[j]


def _rank(values: np.ndarray) -> tuple[int, np.ndarray]:
    """How many different values there are, and each value's position among them."""
    above = values > values.min(initial=np.inf)
    if ((values == values.max(initial=-np.inf)) == above).all():  # two values need no sorting
        return 2 if len(values) else 0, above
    order, ranks = values.argsort(), np.zeros(len(values), dtype=np.int32)
    rising = values[order]
    ranks[order[1:]] = (rising[1:] > rising[:-1]).cumsum()
    return ranks[order[-1]] + 1, ranks


def read(X: Any, y: Any, criterion: str, weights: Any = None) -> tuple[Sample, Any]:
    """The sample, and the weight of each of its rows (None if they are all 1)."""
    sample = encode(X, y, regression=criterion == "variance")
    return sample, check_weights(weights, len(sample))


def check_weights(weights: Any, n_rows: int) -> Any:
    if weights is None:
        return None
    try:
        weights = np.asarray(weights, dtype=float)
    except (TypeError, ValueError):
        raise ValueError("weights must be numbers") from None
    if weights.shape != (n_rows,):
        raise ValueError(f"weights must hold one number for each of the {n_rows} rows with a target")
    if not ((weights >= 0) & (weights < 1e100)).all() or not weights.any():
        raise ValueError("weights must be finite and 0 or more, and not all 0")
    return weights


def id_columns(sample: Sample) -> tuple[int, ...]:
    """The text columns that name rows more than they describe them: under two rows to a value."""
    return tuple(
        j
        for j, names in enumerate(sample.categories)
        if names and len(names) > 5 + np.count_nonzero(~np.isnan(sample.values[:, j])) / 2
    )


def warn_of_id(sample: Sample, j: int, outcome: str, stacklevel: int) -> None:
    found = f"{len(sample.categories[j] or ())} different values in {len(sample)} rows"
    warnings.warn(
        f"column {sample.columns[j]!r} looks like an id ({found}): {outcome}", stacklevel=stacklevel
    )


def without_ids(sample: Sample, keep_ids: bool) -> Table:
    skip = () if keep_ids else id_columns(sample)
    for j in skip:
        warn_of_id(sample, j, "it is not used, unless you pass keep_ids=True", stacklevel=4)
    return Table(sample, skip)
