"""Grow a tree a level at a time: search all its nodes together, then hand their rows down."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..build import build
from ..node import collector_paused
from ..progress_bar import progress
from ..tree import Tree
from .level import Level
from .rules import Rules
from .runs import Runs
from .search import Search, Tests
from .table import Table, read, without_ids

BATCH = 1 << 15  # a level with more rows is grown in parts, which bounds memory however rows are shared
MOST_COPIES = 20_000_000  # of rows with a missing value, in one step


def grow(
    X: Any,
    y: Any,
    criterion: str = "gini",
    *,
    max_depth: int | None = None,
    min_leaf: int = 1,
    categories: str = "groups",
    weights: Any = None,
    keep_ids: bool = False,
) -> Tree:
    """Split until each leaf is pure or cannot be split, even where the best split gains nothing.

    criterion   "gini", "entropy" or "gain_ratio" for classes; "variance" for a numeric target
    max_depth   the most tests on any path
    min_leaf    a split needs two branches with this many rows, not counting rows that lack the value
    categories  "groups" parts a column's categories in two; "many_way" gives each its own branch
    weights     how many rows each row counts as
    keep_ids    also use text columns that look like ids, which are otherwise left out with a warning

    A row that lacks the tested value goes down every branch, with its weight shared out.
    Among equally good splits the first column wins, and within it the lowest threshold.
    """
    rules = Rules(criterion, max_depth, min_leaf, categories)
    sample, weights = read(X, y, criterion, weights)
    return grow_by(rules, without_ids(sample, keep_ids), weights)


@collector_paused()
def grow_by(rules: Rules, table: Table, weights: Any = None) -> Tree:
    """Nodes are numbered as they are made."""
    repeats = table.repeats() if weights is None else None
    merged = repeats is not None
    root, sample = Level.root(table, rules, repeats if merged else weights), table.sample
    parents, counts = [np.array([-1])], [root.counts]
    made, n_nodes = [], 1
    work = [(root, np.array([0]), 0)] if rules.worth_splitting(root.counts, 0)[0] and sample.columns else []
    total = root.weight[0]
    with progress(label="growing", total=round(total)) as bar:  # counts the rows that are in leaves
        while work:
            level, ids, depth = work.pop()
            search = Search(level)
            tests, fan, branch = search.tests(search.choose())
            made.append((ids, *tests))
            rows, child, shares = _descend(level, fan, branch)
            parents.append(ids.repeat(fan))
            counts.append(sample.tally(rows, child, len(parents[-1]), shares))
            for below, children in _levels(level, rows, child, shares, counts[-1], depth + 1, merged):
                work.append((below, n_nodes + children, depth + 1))
            n_nodes += len(parents[-1])
            bar.update(round(total - sum(waiting.weight.sum() for waiting, *_ in work)) - bar.n)
    splits = np.full(n_nodes, None)
    if made:
        ids, *fields = map(np.concatenate, zip(*made, strict=True))
        splits[ids] = Tests(*fields).splits(table, rules)
    top = build(np.concatenate(parents).data, splits.tolist(), np.concatenate(counts), sample.classes)
    return Tree(top, sample.classes, sample.columns)


def _descend(level: Level, fan: np.ndarray, branch: np.ndarray) -> tuple[np.ndarray, np.ndarray, Any]:
    """The rows of the children, the child that each is in, and their weights."""
    first = fan.cumsum() - fan
    moving, known = level.nodes.spread(fan > 0), branch >= 0
    sure, lost = (moving & known).nonzero()[0], (moving & ~known).nonzero()[0]
    child = (level.nodes.spread(first) + branch).take(sure)
    if not len(lost):
        return level.rows.take(sure), child, None if level.weights is None else level.weights.take(sure)
    # A row with no value is shared among the branches as the other rows' weight is.
    weights = np.ones(len(branch)) if level.weights is None else level.weights
    own, node = weights.take(sure), level.node.take(lost)
    arrived, siblings, copies = np.bincount(child, own, fan.sum()), Runs(fan[fan > 0]), Runs(fan.take(node))
    if copies.sizes.sum() > MOST_COPIES:
        raise ValueError(
            f"{len(lost):,} rows with a missing value would each go down as many as {fan.max():,} branches: "
            'fill in the blanks, merge rare categories, or grow with categories="groups"'
        )
    copy = copies.spread(lost)
    target = copies.spread(first.take(node) - copies.starts) + np.arange(len(copy))
    shared = weights.take(copy) * arrived.take(target) / siblings.spread(siblings.total(arrived)).take(target)
    if not shared.all():
        copy, target, shared = (x[shared > 0] for x in (copy, target, shared))
    return level.rows.take(np.append(sure, copy)), np.append(child, target), np.append(own, shared)


def _levels(
    above: Level,
    rows: np.ndarray,
    child: np.ndarray,
    weights: Any,
    counts: np.ndarray,
    depth: int,
    merged: bool,
) -> Iterator[tuple[Level, np.ndarray]]:
    """The children that are worth splitting, in batches, each with the numbers of its children."""
    growing = above.rules.worth_splitting(counts, depth)
    children, kept = growing.nonzero()[0], growing.take(child).nonzero()[0]
    if not len(children):
        return
    kept = kept.take(child.astype(np.min_scalar_type(len(counts))).take(kept).argsort(kind="stable"))
    runs = Runs(np.bincount(child)[children])
    # Batches decide the order of ids, which must not depend on whether repeated rows were merged.
    load = Runs(counts[children].sum(axis=1)) if merged else runs
    total = int(load.lasts[-1]) + 1
    n_batches = -(-total // BATCH)
    marks = [i * total / n_batches for i in range(n_batches)]
    edges = sorted({*load.starts.searchsorted(marks).tolist(), len(children)})
    for low, high in zip(edges, edges[1:], strict=False):
        sizes, some = runs.sizes[low:high], children[low:high]
        part = kept[runs.starts[low] :][: sizes.sum()]
        shares = None if weights is None else weights.take(part)
        yield Level(above.table, above.rules, rows.take(part), shares, sizes, counts[some]), some
