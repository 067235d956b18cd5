"""Reduced-error pruning: let rows that the tree has not seen decide."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .. import checks
from ..node import Node
from ..tree import Tree
from .drivers import bottom_up, root_of
from .raising import bottom_up_raising
from .steps import Method, Pruning, Step, Verdict, at_most


def reduced_error_rule(node: Node, margin: float = 0) -> Verdict:
    return Verdict(node.leaf_holdout_errors, "<=", node.holdout_errors + margin)


def reduced_error(
    tree: Tree, X: Any = None, y: Any = None, *, margin: float = 0, raising: Any = None
) -> Pruning:
    """Prune wherever a leaf makes at most `margin` more holdout errors than the subtree.

    X and y are the holdout rows; without them the tree's own holdout counts serve.
    To try subtree raising too, pass the training rows as `raising=(X_train, y_train)`.
    """
    margin, tree = checks.non_negative("margin", margin), holding_out(tree, X, y)
    right = "holdout errors of the subtree" + " + margin" * (margin > 0)
    setting = f", margin = {margin:g}" * (margin > 0)

    def working(step: Step) -> tuple[str, str]:
        return "", f"{step.node.holdout_errors:.4g} + {margin:g}" if margin else ""

    if raising is None or raising is False:
        method = Method(
            f"Reduced-error pruning{setting}", "holdout errors as a leaf", right, working, reads_holdout=True
        )
        return bottom_up(tree, partial(reduced_error_rule, margin=margin), method)
    if X is None or not isinstance(raising, tuple | list) or len(raising) != 2:
        raise ValueError(
            "raising needs rows: reduced_error(tree, X_holdout, y_holdout, raising=(X_train, y_train))"
        )
    method = Method(
        f"Reduced-error pruning with raising{setting}",
        "holdout errors of the best stand-in",
        right,
        working,
        reads_holdout=True,
    )
    return bottom_up_raising(tree, partial(raising_rule, margin=margin), method, raising, (X, y))


def raising_rule(node: Node, raised: Callable[[Node], Node], margin: float = 0) -> Step:
    options = [node.as_leaf(), *(raised(child) for child in node.children if child.children)]
    errors = [option.holdout_errors for option in options]
    best = min((options[i] for i in at_most(errors, min(errors))), key=lambda option: option.n_nodes)
    verdict = Verdict(best.holdout_errors, "<=", node.holdout_errors + margin)
    return Step(node, verdict, best if verdict.holds else node)


def holding_out(tree: Tree, X: Any, y: Any) -> Tree:
    """The tree with holdout counts: of these rows if any are given, and otherwise its own."""
    root = root_of(tree)
    if X is not None or y is not None:
        return tree.with_holdout(X, y)
    if not any(root.holdout or ()):
        raise ValueError(
            "this method needs holdout rows: pass X and y, or give the tree's leaves holdout counts"
        )
    return tree
