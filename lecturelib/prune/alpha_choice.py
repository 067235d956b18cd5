"""Choose cost-complexity's alpha by cross-validation, as in CART."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import resampling
from ..progress_bar import progress
from ..tree import Tree
from .complexity import cost_complexity
from .nested_scores import loss_sums
from .steps import Pruning, at_most
from .structural import default_grower
from .weakest_link import CostComplexityPath, cost_complexity_path


@dataclass(frozen=True, repr=False, eq=False)
class AlphaChoice(Pruning):
    path: CostComplexityPath
    cv_error: np.ndarray  # for each tree on the path: an error rate, or a mean squared error
    standard_error: np.ndarray
    best: int  # the position of the smallest tree with the least error
    within_one_se: int  # and of the smallest within one standard error of that
    alpha: float  # where the chosen tree's stretch of the path begins

    def table(self) -> Any:
        """The path's table, with each tree's cross-validated error."""
        return self.path.table().assign(**{"cv error": self.cv_error, "standard error": self.standard_error})


def cost_complexity_cv(
    tree: Tree,
    X: Any,
    y: Any,
    folds: int = 10,
    seed: int = 0,
    *,
    one_se: bool = False,
    cost: str = "errors",
    grow: Callable[[Any, Any], Tree] | None = None,
) -> AlphaChoice:
    """The tree on the path with least cross-validated error; with `one_se`, the smallest within one SE of it.

    X and y are the tree's training rows, and `grow(X, y)` must grow a tree as this one was grown.
    Whatever the cost, a fold's rows are scored by what `predict` would answer, missing values included.
    """
    path, grow = cost_complexity_path(tree, cost), grow or default_grower(tree)
    if X is None or y is None:
        raise ValueError("cross-validation needs the rows that the tree was grown on: pass both X and y")
    # Each tree stands for a stretch of alphas: try its geometric middle. The last stretch has no end.
    middles = np.append(np.sqrt(path.alphas[:-1]) * np.sqrt(path.alphas[1:]), np.inf)
    sums, n = np.zeros((2, len(path))), len(y)
    for rest, fold in progress(resampling.folds(X, y, folds, seed), "cross-validating", folds):
        rival = cost_complexity_path(grow(*rest), cost)
        # Costs are counted in rows, so a tree grown on fewer rows pays that much less for a leaf.
        chosen = rival.index_at(middles * rival.tree.root.rows / (tree.root.rows or 1))
        sums += loss_sums(rival.tree, rival.cuts, *fold)[:, chosen]
    error, mean_square = sums / n
    standard_error = np.sqrt((mean_square - error**2).clip(0) / n)
    best = at_most(error, error.min())[-1]
    within_one_se = at_most(error, error[best] + standard_error[best])[-1]
    alpha = float(path.alphas[within_one_se if one_se else best])
    pruning = cost_complexity(tree, alpha, cost)
    return AlphaChoice(
        **vars(pruning),
        path=path,
        cv_error=error,
        standard_error=standard_error,
        best=best,
        within_one_se=within_one_se,
        alpha=alpha,
    )
