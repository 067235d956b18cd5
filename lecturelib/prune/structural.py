"""Structural risk minimisation: choose among the best prunings of each size. A tie goes to the smaller."""

from collections.abc import Callable
from dataclasses import dataclass
from math import sqrt
from typing import Any

import numpy as np

from .. import resampling
from ..node import Node
from ..progress_bar import progress
from ..tree import Tree
from .by_size import BestBySize, best_by_size
from .drivers import root_of, top_down
from .holdout import holding_out
from .steps import Method, Pruning, Rule, Verdict, at_most


@dataclass(frozen=True, repr=False)
class SizeChoice(Pruning):
    scores: dict[int, float]  # of every size; the least was chosen


def srm_score(errors: float, size: int, m: float) -> float:
    return errors / m + sqrt(size / m)


def srm(tree: Tree) -> SizeChoice:
    """The pruning with the least training error rate + sqrt(size / rows)."""
    m, best = root_of(tree, "the SRM penalty").rows or 1, best_by_size(tree)
    scores = {size: srm_score(errors, size, m) for size, errors in best.errors.items()}
    winner = best[_least(scores)]

    def rule(node: Node) -> Verdict:
        """Show that the winner would gain nothing by deciding otherwise at this one node."""
        chosen = winner.node(node.id)
        leaf, subtree = (
            srm_score(
                winner.errors - chosen.errors + v.errors, winner.n_nodes - chosen.n_nodes + v.n_nodes, m
            )
            for v in (node.as_leaf(), chosen if chosen.children else node)
        )
        return Verdict(leaf, "<=", subtree)

    method = Method(
        "Structural risk minimisation", "tree's score with a leaf here", "its score with the subtree"
    )
    return _choice(tree, rule, method, scores)


def srm_holdout(tree: Tree, X: Any = None, y: Any = None) -> SizeChoice:
    """The size whose best pruning makes fewest errors on the holdout rows (or the tree's holdout counts)."""
    best = best_by_size(holding_out(tree, X, y))
    return _of_least_score(best, best.holdout_errors, "Best size on the holdout set")


def srm_cv(
    tree: Tree,
    X: Any,
    y: Any,
    *,
    folds: int = 10,
    seed: int = 0,
    grow: Callable[[Any, Any], Tree] | None = None,
) -> SizeChoice:
    """The size with the least cross-validated error rate.

    X and y are the tree's training rows, and `grow(X, y)` must grow a tree as this one was grown.
    A fold's tree that has no pruning of some size offers its next smaller one.
    """
    best = best_by_size(tree)
    grow, errors = grow or default_grower(tree), np.zeros(len(best))
    for rest, fold in progress(resampling.folds(X, y, folds, seed), "cross-validating", folds):
        table = best_by_size(grow(*rest).with_holdout(*fold)).holdout_errors
        errors += np.array(list(table.values()))[np.searchsorted(list(table), list(best), side="right") - 1]
    scores = dict(zip(best, (errors / len(y)).tolist(), strict=True))
    return _of_least_score(best, scores, f"Best size by {folds}-fold cross-validation")


def default_grower(tree: Tree) -> Callable[[Any, Any], Tree]:
    """`grow` with its defaults, for the same kind of target as this tree's."""
    from ..growing import grow

    if tree.classes is None:
        return lambda X, y: grow(X, y, criterion="variance")
    return grow


def _least(scores: dict[int, float]) -> int:
    return list(scores)[at_most(scores.values(), min(scores.values()))[0]]


def _of_least_score(best: BestBySize, scores: dict[int, float], name: str) -> SizeChoice:
    size = _least(scores)
    sizes = best.sizes_within(size)
    method = Method(name, f"nodes that the best {size}-node pruning spends here", "a leaf")
    return _choice(best.tree, lambda node: Verdict(sizes[node.id], "<=", 1), method, scores)


def _choice(tree: Tree, rule: Rule, method: Method, scores: dict[int, float]) -> SizeChoice:
    return SizeChoice(**vars(top_down(tree, rule, method)), scores=scores)
