"""The test at an inner node."""

import re
from typing import Any, NamedTuple

import numpy as np


def category(value: Any) -> str:
    """The text that names a category, so that 1, 1.0 and " 1" all take the same branch."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value).strip()


class Split(NamedTuple):
    """Either `column <= threshold`, with two branches, or one branch for each group of categories."""

    column: str
    threshold: float | None = None
    groups: tuple[tuple[str, ...], ...] = ()
    missing: int | None = None  # the branch for a missing value; None shares the row among all branches

    @property
    def n_branches(self) -> int:
        return len(self.groups) or 2

    def branch_of(self) -> dict[str, int]:
        """Category -> branch. A test on bits also understands False and True."""
        found = {name: branch for branch, group in enumerate(self.groups) for name in group}
        return {word: found[bit] for word, bit in (("False", "0"), ("True", "1")) if bit in found} | found

    def branch_names(self, digits: int = 6) -> list[str]:
        """What to write on each edge. `digits=17` gives the threshold in full."""
        if self.threshold is None:
            ranges = any(re.match(r"[<>≤≥]=? ?-?\d", g[0]) for g in self.groups)
            equals = "is" if ranges else "="  # "= <=30" would read as two signs
            names = [f"{equals} {g[0]}" if len(g) == 1 else f"in {{{', '.join(g)}}}" for g in self.groups]
        else:
            number = repr(float(f"{self.threshold:.{digits}g}")).removesuffix(".0")
            names = [f"≤ {number}", f"> {number}"]
        if self.missing is not None:
            names[self.missing] += " or missing"
        return names
