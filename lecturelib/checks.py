"""Checks on arguments, so that every function refuses bad input in the same words."""

import math
from numbers import Integral, Real
from typing import Any


def _plain(value: Any) -> Any:
    return value.item() if hasattr(value, "item") else value  # a float32 cannot be compared with 1e300


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and -1e300 < _plain(value) < 1e300


def finite(name: str, value: Any) -> float:
    if not _is_number(value):
        raise ValueError(f"{name} must be a finite number, not {value!r:.60}")
    return float(value)


def non_negative(name: str, value: Any) -> float:
    if not _is_number(value) or value < 0:
        raise ValueError(f"{name} must be a finite number, 0 or more, not {value!r:.60}")
    return float(value)


def between(name: str, value: Any, low: float = 0, high: float = 1) -> float:
    """Both ends are excluded."""
    if not _is_number(value) or not low < value < high:
        raise ValueError(f"{name} must lie strictly between {low} and {high}, not {value!r:.60}")
    return float(value)


def noise(value: Any) -> float:
    if non_negative("noise", value) > 0.5:
        raise ValueError(f"noise is the chance of a flipped label, from 0 to 0.5, not {value}")
    return float(value)


def whole(name: str, value: Any, least: int = 0, most: float = math.inf) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or not least <= int(value) <= most:
        span = f"{least} or more" if most == math.inf else f"from {least} to {most:,}"
        raise ValueError(f"{name} must be a whole number, {span}, not {value!r:.60}")
    return int(value)


def one_of(name: str, value: Any, options: Any) -> None:
    if value not in list(options):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r:.60}")


def labels(y: Any) -> Any:
    if y is None:
        raise ValueError("rows need their labels: pass both X and y")
    return y


def same_order(X: Any, y: Any) -> None:
    """Rows are paired by position, which is surely a slip if only one of X and y was shuffled or sorted."""
    if not (hasattr(X, "iloc") and hasattr(y, "iloc")) or len(X) != len(y) or X.index.equals(y.index):
        return
    if X.index.is_unique and X.index.isin(y.index).all():
        raise ValueError(
            "X and y hold the same rows in different orders: pass y.loc[X.index] to pair them by index, "
            "or y.to_numpy() to pair them by position"
        )
