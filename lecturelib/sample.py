"""Turn a user's table into the arrays that growing and routing work on."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import checks
from .build import pool
from .split import category

Feature = tuple[str, bool]  # a column's name, and whether it is read as categories


@dataclass(frozen=True, eq=False)
class Sample:
    """Rows as numbers. A category is its position in `categories`; a missing value is NaN."""

    columns: tuple[str, ...]
    values: np.ndarray  # rows by columns
    categories: tuple[tuple[str, ...] | None, ...]  # sorted; None for a numeric column
    y: np.ndarray  # positions in `classes`, or the numbers themselves when that is None
    classes: tuple[Any, ...] | None = None

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: np.ndarray) -> "Sample":
        return replace(self, values=self.values[rows], y=self.y[rows])

    def tally(self, rows: np.ndarray, group: np.ndarray, n_groups: int, weights: Any = None) -> np.ndarray:
        """The counts of each group: per class, or (rows, mean, squares) for a numeric target."""
        if self.classes is None:
            weights = np.ones(len(rows)) if weights is None else weights
            return pool(np.column_stack([weights, self.y[rows], 0 * weights]), group, n_groups, True)
        k = len(self.classes)
        return np.bincount(group * k + self.y[rows], weights, n_groups * k).reshape(-1, k).astype(float)


def encode(X: Any, y: Any, regression: bool = False) -> Sample:
    """A training sample. Number columns stay numbers; text, true/false and `category` columns do not."""
    checks.same_order(X, y)
    check_apart(X, y)
    if _is_matrix(X):
        sample = _from_matrix(X, [f"x{j}" for j in range(X.shape[1])])
    else:
        sample = _from_frame(as_frame(X))
    for j in np.flatnonzero(np.isinf(sample.values).any(axis=0)):
        raise ValueError(f"column {sample.columns[j]!r} holds an infinite value")
    return with_target(sample, y, regression)


def check_apart(X: Any, y: Any) -> None:
    """Refuse a whole table as X: its tree would test the answer, and look perfect."""
    y = y.iloc[:, 0] if len(getattr(y, "columns", ())) == 1 else y
    name = y if isinstance(y, str) else getattr(y, "name", None)
    if name is None or name not in getattr(X, "columns", ()):
        return
    if isinstance(y, str) or _as_objects(y).equals(_as_objects(X[name])):
        raise ValueError(
            f"the target {name!r} is one of X's columns, so a tree would just read off the answer: "
            f"pass table.drop(columns={name!r}), table[{name!r}]"
        )


def _as_objects(column: Any) -> Any:
    return column.astype(object).reset_index(drop=True)


def encode_features(X: Any, columns: Sequence[str], features: Sequence[Feature]) -> Sample:
    """Just what a tree needs. A DataFrame is read by name; an array must hold `columns`, in order."""
    if _is_matrix(X) and not any(categorical for _, categorical in features):
        return _from_matrix(X, columns)
    table = as_frame(X, columns)
    if absent := sorted({name for name, _ in features} - set(table.columns)):
        raise ValueError(f"the rows lack the column {', '.join(map(repr, absent))}, which the tree tests")
    return _from_frame(table, features)


def with_target(sample: Sample, y: Any, regression: bool, known: Sequence[Any] = ()) -> Sample:
    """Attach `y`, adding to the `known` classes. Rows with no target are left out, with a warning."""
    import pandas as pd

    if np.ndim(y) == 2 and np.shape(y)[1] == 1:
        y = np.asarray(y)[:, 0]
    if np.ndim(y) != 1:
        raise ValueError("y must be one column of labels, with one label for each row of X")
    target = pd.Series(y).infer_objects()
    if len(target) != len(sample):
        raise ValueError(f"X has {len(sample)} rows but y has {len(target)}")
    if regression:
        values, classes = _numbers(target, "the target"), None
        present = ~np.isnan(values)
        if (np.abs(values) > 1e100).any():
            raise ValueError("the target holds an infinite or enormous value")
    else:
        values, classes = _classes(target, known)
        present = values >= 0
    if not present.any():
        raise ValueError("no row has a target" if len(sample) else "there are no rows")
    sample = replace(sample, y=values, classes=classes)
    if present.all():
        return sample
    warnings.warn(f"{(~present).sum()} of {len(sample)} rows have no target and are left out", stacklevel=4)
    return sample.take(present)


def sort_classes(labels: Iterable[Any]) -> tuple[Any, ...]:
    """Plain Python values, numbers before text."""
    plain = {label.item() if isinstance(label, np.generic) else label for label in labels}
    for label in plain:
        if not isinstance(label, str | int | float) or label != label or label in (np.inf, -np.inf):
            raise ValueError(f"a class must be text or a finite number, not {label!r:.60}")
    return tuple(sorted(plain, key=lambda label: (isinstance(label, str), label)))


def as_frame(X: Any, columns: Sequence[str] | None = None) -> Any:
    """A DataFrame with text column names. Unnamed columns are called `columns`, or else x0, x1, ..."""
    import pandas as pd

    if hasattr(X, "toarray"):
        raise ValueError("X is a sparse matrix: pass X.toarray()")
    if not isinstance(X, pd.DataFrame):
        named = isinstance(X, Mapping) or (isinstance(X, list) and X and isinstance(X[0], Mapping))
        if not named and np.ndim(X) != 2:
            raise ValueError(
                "there are no rows" if np.size(X) == 0 else "X must be a table of rows and columns"
            )
        one_row = isinstance(X, Mapping) and not any(map(np.ndim, X.values()))
        X = pd.DataFrame([X] if one_row else X)
    names = X.columns.tolist()
    if {type(name) for name in names} != {str}:  # renaming costs more than reading a small table
        if X.columns.equals(pd.RangeIndex(len(names))) and not set(map(str, names)) & set(columns or ()):
            names = [f"x{j}" for j in range(len(names))] if columns is None else list(columns)
            _check_width(X.shape[1], names)
        else:
            names = [str(name) for name in names]
        X = X.set_axis(names, axis=1)
    if not X.columns.is_unique:
        raise ValueError(f"two columns are called {X.columns[X.columns.duplicated()][0]!r}")
    return X.infer_objects()


def _is_matrix(X: Any) -> bool:
    return isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "iuf"


def _is_numeric(column: Any) -> bool:
    if column.dtype.kind in "mMc":
        raise ValueError(
            f"column {column.name!r} holds {column.dtype} values: turn them into numbers or text"
        )
    return column.dtype.kind in "iuf" or (column.dtype == object and _all_numbers(column))


def _all_numbers(column: Any) -> bool:
    from pandas.api.types import infer_dtype

    return infer_dtype(column, skipna=True) in ("integer", "floating", "mixed-integer-float", "decimal")


def _check_width(width: int, columns: Sequence[str]) -> None:
    if width != len(columns):
        raise ValueError(
            f"X has {width} unnamed columns, but the tree expects {len(columns)}: {list(columns)}"
        )


def _from_matrix(X: np.ndarray, columns: Sequence[str]) -> Sample:
    _check_width(X.shape[1], columns)
    return Sample(tuple(columns), np.asarray(X, dtype=float), (None,) * len(columns), np.empty(0))


def _from_frame(table: Any, features: Sequence[Feature] | None = None) -> Sample:
    """With no `features`, every column is read as what it holds."""
    wanted = [(name, None) for name in table.columns] if features is None else features
    values = np.empty((len(wanted), len(table)))
    categories: list[tuple[str, ...] | None] = []
    for j, (name, categorical) in enumerate(wanted):
        column = table[name]
        if categorical or (categorical is None and not _is_numeric(column)):
            codes, found = column.array.factorize()
            texts = [category(value) for value in found]
            names = tuple(sorted(set(texts) - {""}))
            position = {text: i for i, text in enumerate(names)}
            values[j] = np.array([position.get(text, np.nan) for text in texts] + [np.nan])[codes]
            categories.append(names)
        else:
            values[j] = _numbers(column, f"column {name!r}")
            categories.append(None)
    return Sample(tuple(name for name, _ in wanted), values.T, tuple(categories), np.empty(0))


def _numbers(column: Any, what: str) -> np.ndarray:
    import pandas as pd

    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
        return column.to_numpy().astype(float)
    try:
        return pd.to_numeric(column).to_numpy(dtype=float, na_value=np.nan)
    except (ValueError, TypeError) as error:
        raise ValueError(f"{what} must hold numbers: {error}") from None


def _classes(target: Any, known: Sequence[Any]) -> tuple[np.ndarray, tuple[Any, ...]]:
    """Each row's position among the classes (-1 for none), and the classes."""
    codes, found = target.factorize()
    spelled = {category(label): label for label in known}
    labels = [label if label in known else spelled.get(category(label), label) for label in found.tolist()]
    present = [label for label in labels if category(label)]
    classes = sort_classes([*known, *present])
    if known and len(present) > 1 and not set(known) & set(present):
        raise ValueError(f"none of the labels {present[:5]} is one of the tree's classes {list(known)[:5]}")
    if target.dtype != "category":  # a `category` column says that its labels are meant as they stand
        _check_labels(classes, known)
    position = {label: i for i, label in enumerate(classes)}
    return np.array([position.get(label, -1) for label in labels] + [-1])[codes], classes


def _check_labels(classes: Sequence[Any], known: Sequence[Any]) -> None:
    seen: dict[str, Any] = {}
    for label in classes:
        if isinstance(label, float) and not label.is_integer() and label not in known:
            raise ValueError(
                f'the target holds continuous values such as {label}: use criterion="variance" to predict '
                'numbers, or y.astype("category") if they are classes'
            )
        twin = seen.setdefault(category(label).casefold(), label)
        if twin is not label and not (twin in known and label in known):
            raise ValueError(
                f"the labels {twin!r} and {label!r} differ only by case, spaces or type: spell them alike, "
                'or pass y.astype("category") if they really are two classes'
            )
