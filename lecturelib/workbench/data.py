"""A workbench's rows: checked, tidied, and divided into training, holdout and test rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import checks
from ..growing.table import id_columns, warn_of_id
from ..resampling import hold_out
from ..sample import as_frame, check_apart, encode, with_target

MAX_CLASSES = 100


class Data:
    """Made from `tidy` rows. `training`, `holdout` and `test` are each X and y; the last two may be None."""

    def __init__(
        self, rows: Any, regression: bool, test_share: float, holdout_share: float, seed: int
    ) -> None:
        rest, self.test = _set_aside(rows, "test_share", test_share, seed)
        self.training, self.holdout = _set_aside(rest, "holdout_share", holdout_share, seed)
        X, y = self.training
        self.sample = encode(X, y, regression)
        self.target = _unused(y.name, self.sample.columns)
        self.table = X.copy()
        self.table[self.target] = y.array
        self.cells = encode(self.table, np.zeros(len(y)))  # what filters see: the target too

        ids = id_columns(self.sample)  # settled once: at a small node, any column could look like an id
        for j in ids:
            warn_of_id(self.sample, j, "it is used only in filters and in splits by hand", stacklevel=4)
        self.searched = [name for j, name in enumerate(self.sample.columns) if j not in ids]

    def shown(self, rows: np.ndarray, weights: np.ndarray) -> Any:
        """These training rows, with their target and their weight."""
        shown = self.table.iloc[rows].copy()
        shown[_unused("weight", shown.columns)] = weights
        return shown


def _unused(name: Any, taken: Any) -> str:
    name = "target" if name is None else str(name)
    while name in taken:
        name += "_"
    return name


def _set_aside(rows: Any, name: str, share: float, seed: int) -> tuple[Any, Any]:
    if not checks.non_negative(name, share):
        return rows, None
    return hold_out(rows[0], rows[1], checks.between(name, share), seed)


def tidy(X: Any, y: Any, regression: bool) -> tuple[Any, Any]:
    """The rows that have a target, with each column's kind fixed, so that no subset is read differently."""
    import pandas as pd

    check_apart(X, y)
    frame = as_frame(X)
    sample = encode(frame, np.zeros(len(frame)))
    numbered = with_target(replace(sample, values=np.arange(len(frame))), y, regression)
    kept, classes, columns = numbered.values, numbered.classes, {}
    if not sample.columns:
        raise ValueError("the table has no columns besides the target")
    if len(classes or ()) > MAX_CLASSES:
        raise ValueError(
            f"the target has more than {MAX_CLASSES} classes: choose another column, "
            'or predict a number with criterion="variance"'
        )
    for name, values, names in zip(sample.columns, sample.values[kept].T, sample.categories, strict=True):
        if names is not None:
            columns[name] = pd.Categorical.from_codes(np.nan_to_num(values, nan=-1).astype(int), names)
        else:
            columns[name] = frame[name].array[kept] if frame[name].dtype.kind in "iu" else values
    target = numbered.y if classes is None else pd.Categorical.from_codes(numbered.y, classes)
    index = frame.index[kept]
    return pd.DataFrame(columns, index), pd.Series(target, index, name=getattr(y, "name", None))
