"""Cost-complexity pruning at one price: a leaf costs alpha, and a subtree must pay for its leaves."""

from collections.abc import Callable
from operator import attrgetter

import numpy as np

from .. import checks
from ..growing.criteria import impurities
from ..node import Node
from ..tree import Tree
from .drivers import bottom_up, root_of
from .steps import Method, Pruning, Step, Verdict
from .sums import leaf_sum

COSTS = ("errors", "gini", "entropy")


def cost_complexity_rule(as_leaf: float, as_subtree: float, n_leaves: int, alpha: float) -> Verdict:
    return Verdict(as_leaf + alpha, "<=", as_subtree + alpha * n_leaves)


def cost_complexity(tree: Tree, alpha: float, cost: str = "errors") -> Pruning:
    """The smallest pruning with the least cost + alpha · leaves.

    The cost is misclassified training rows, or squared error in a regression tree. With "gini" or "entropy"
    (in bits) it is rows · impurity, and alpha divided by the tree's rows is scikit-learn's `ccp_alpha`.
    """
    as_leaf, alpha = leaf_cost(tree, cost), checks.non_negative("alpha", alpha)
    as_subtree = attrgetter("errors") if cost == "errors" else leaf_sum(as_leaf)

    def rule(node: Node) -> Verdict:
        return cost_complexity_rule(as_leaf(node), as_subtree(node), node.n_leaves, alpha)

    def working(step: Step) -> tuple[str, str]:
        v = step.node
        return f"{as_leaf(v):.4g} + {alpha:.3g}", f"{as_subtree(v):.4g} + {alpha:.3g}×{v.n_leaves}"

    word = f"{cost} cost" if cost != "errors" else "errors" if tree.classes else "squared error"
    name = f"Cost-complexity, α = {alpha:.4g}"
    return bottom_up(
        tree, rule, Method(name, f"{word} as a leaf + α", f"subtree's {word} + α·leaves", working)
    )


def leaf_cost(tree: Tree, cost: str) -> Callable[[Node], float]:
    """What each node of this tree would cost as a leaf."""
    root_of(tree)
    checks.one_of("cost", cost, COSTS)
    if cost == "errors":
        return attrgetter("leaf_errors")
    if tree.classes is None:
        raise ValueError(
            f"{cost} is for classes; a regression tree's cost is its squared error, cost='errors'"
        )
    nodes = [node for node in tree.nodes() if node.rows]
    counts = np.array([node.counts for node in nodes]).reshape(-1, len(tree.classes))
    costs = counts.sum(axis=1) * impurities(cost, counts)
    by_id = dict(zip([node.id for node in nodes], costs.tolist(), strict=True))
    return lambda node: by_id.get(node.id, 0.0)
