"""The splits that the rows of one node allow: ranked, made by hand, or grown."""

from dataclasses import asdict, replace
from itertools import compress, product
from typing import Any

import numpy as np

from .. import checks, growing
from ..growing import Candidate
from ..growing.rules import SLACK, Rules
from ..node import Node
from ..split import Split
from .data import Data
from .filters import column_of, known_category

MAX_LISTED = 6  # the groupings of more categories than this are too many to list
Groups = tuple[tuple[str, ...], ...]


class Search:
    """`rows` are the positions of the node's training rows, and `weights` how much of each is there."""

    def __init__(self, data: Data, rules: Rules, node: int, rows: np.ndarray, weights: np.ndarray) -> None:
        self.data, self.rules, self.node, self.rows = data, rules, node, rows
        self.weights = None if (weights == 1).all() else weights
        self.y = data.sample.y[rows]  # classes as numbers, since only the splits are kept

    def _inputs(self, columns: list[str]) -> Any:
        return self.data.training[0][columns].iloc[self.rows]

    def categories(self, column: str) -> dict[str, float] | None:
        """The weight of each category that is here; None if the column holds numbers."""
        values, names = column_of(self.data.cells, column)
        if names is None:
            return None
        codes = np.nan_to_num(values[self.rows], nan=len(names)).astype(int)  # missing values come last
        totals = np.bincount(codes, self.weights, len(names)).tolist()
        return {name: total for name, total in zip(names, totals, strict=False) if total}

    def candidates(self, column: str | None) -> list[Candidate]:
        if column is not None:
            checks.one_of("the column", column, self.data.sample.columns)
        if not len(self.y):
            return []
        rules, X = self.rules, self._inputs(self.data.searched if column is None else [column])
        search: Any = {"criterion": rules.criterion, "min_leaf": rules.min_leaf, "weights": self.weights}
        sizes = {} if column is None else self.categories(column)
        if column is not None and sizes is None:
            cuts, gains = (part.tolist() for part in growing.threshold_gains(X, self.y, column, **search))
            found = [Candidate(Split(column, cut), gain) for cut, gain in zip(cuts, gains, strict=True)]
        elif column is not None and sizes and len(sizes) <= MAX_LISTED and rules.categories == "groups":
            splits = [Split(column, None, groups) for groups in _groupings(sizes, rules.min_leaf)]
            found = [Candidate(split, self.gain(split)) for split in splits]
        else:
            return growing.rank_splits(X, self.y, categories=rules.categories, keep_ids=True, **search)
        return sorted(found, key=lambda candidate: -float(f"{candidate.gain:.9g}"))  # rounding breaks no tie

    def gain(self, split: Split) -> float:
        return growing.gain(self._inputs([split.column]), self.y, split, self.rules.criterion, self.weights)

    def by_hand(self, column: str, at: Any) -> Split:
        """The split at this threshold, or into these groups, provided that it divides the rows."""
        values, names = column_of(self.data.sample, column)
        if names is None:
            split = Split(str(column), checks.finite(f"the threshold for {column!r}", at))
            here = values[self.rows]
            used = int((here <= split.threshold).any()) + int((here > split.threshold).any())
        else:
            present = set(self.categories(column) or ())
            split = Split(str(column), None, _read_groups(column, at, names, present))
            used = sum(not present.isdisjoint(group) for group in split.groups)
        if used < 2:
            raise ValueError(f"that split of {column!r} does not divide the rows of node {self.node}")
        return split

    def grown(self, depth: int, levels: int | None) -> Node:
        """So many `levels` of tests, or all that the rules allow below a node at this `depth`."""
        rules = self.rules
        if rules.max_depth is not None:
            if depth >= rules.max_depth:
                raise ValueError(f"node {self.node} is at the depth limit, {rules.max_depth}")
            levels = levels or rules.max_depth - depth
        if len(set(self.y.tolist())) < 2:
            why = "all its rows have the same target" if len(self.y) else "it has no rows"
            raise ValueError(f"node {self.node} needs no split: {why}")
        X, options = self._inputs(self.data.searched), asdict(replace(rules, max_depth=levels))
        grown = growing.grow(X, self.y, **options, weights=self.weights, keep_ids=True).root
        if grown.is_leaf:
            raise ValueError(
                f"no split of node {self.node} is worth making with leaves of {rules.min_leaf} or more rows"
            )
        return grown


def _read_groups(column: str, at: Any, names: tuple[str, ...], present: set[str]) -> Groups:
    """Groups as a person gives them. The categories `present` that they leave out make a last group."""
    lists = list | tuple | set
    if not isinstance(at, list | tuple) or not all(isinstance(group, lists) and group for group in at):
        raise ValueError(f"{column!r} holds categories, so give groups of them, such as {[list(names[:1])]}")
    groups = [sorted(known_category(column, value, names) for value in group) for group in at]
    named = [name for group in groups for name in group]
    if len(set(named)) < len(named):
        raise ValueError("a category may be in only one group")
    return tuple(tuple(group) for group in [*groups, sorted(present - set(named))] if group)


def _groupings(sizes: dict[str, float], least: int) -> list[Groups]:
    """Every way to part the categories in two, with `least` rows or more on each side."""
    found: list[Groups] = []
    for joins_first in product([False, True], repeat=len(sizes) - 1):
        left = tuple(compress(sizes, (True, *joins_first)))
        groups = left, tuple(name for name in sizes if name not in left)
        if all(sum(sizes[name] for name in group) >= least - SLACK for group in groups):
            found.append(groups)
    return found
