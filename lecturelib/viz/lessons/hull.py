"""Cost-complexity as a ruler of slope -alpha, pushed up until it touches the hull of all prunings."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.ticker import LogLocator

from ...prune import best_by_size, cost_complexity_path
from ...prune.alpha_choice import AlphaChoice
from ...tree import Tree
from ..chart import Chart
from ..controls import slider
from ..live import Live
from ..picture import Picture, above, beside, caption
from ..plots import axes
from ..style import BLUE, GREEN, GREY, INK, RED
from ..tree_view import TreeView

HEIGHT, MOST_STOPS, MOST_DOTS = 400, 120, 300


def alpha_widget(
    tree: Tree, values: Iterable[float] | None = None, start: float | None = None, scored: str = "holdout"
) -> Live:
    """Slide alpha. By default the slider stops at the path's own alphas, and halfway between them."""
    path, shape = cost_complexity_path(tree), TreeView(tree, 450, HEIGHT, max_nodes=151)
    if values is None:
        ends = np.append(path.alphas, 2 * path.alphas[-1] or 1)
        stops = np.linspace(0, len(path), min(2 * len(path) + 1, MOST_STOPS))
        values = np.interp(stops, range(len(ends)), ends).tolist()
    word, top = "errors" if tree.classes else "squared error", path.errors[-1] or 1
    span = np.array([0, tree.n_leaves * 1.04 + 0.3])
    chart = Chart("leaves", f"training {word}", span, (-0.05 * top, 1.12 * top), 438, HEIGHT)
    with chart.fixed() as ax:
        ax.locator_params(integer=True)
        # A size fixes the number of leaves only if every split is binary.
        if tree.n_nodes == 2 * tree.n_leaves - 1 and tree.n_leaves <= MOST_DOTS:
            least = list(best_by_size(tree).errors.values())
            size = 10 if len(least) <= 20 else 5
            ax.plot(range(1, len(least) + 1), least, "x", color=INK, ms=size, label="best of each size")
        ax.plot(path.n_leaves, path.errors, "o-", color=BLUE, label="the path")
    chart.key(("slope −α", RED, "--"), loc="upper right")
    held = sum(tree.root.holdout[: None if tree.classes else 1]) if tree.root.holdout else 0
    rates = path.holdout_errors / held if held else None
    drawn = cache(lambda i: shape.picture(path[i]))

    def view(alpha: float) -> Picture:
        i = path.index_at(alpha)
        leaves, errors = path.n_leaves[i], path.errors[i]
        total = errors + alpha * leaves
        marks = (
            chart.line(span, total - alpha * span, RED, dashed=True),
            chart.dots(leaves, errors, RED, 10, filled=False),
        )
        words = f"{word} + α × leaves = {errors:.4g} + {alpha:.4g} × {leaves} = {total:.4g}"
        words += "" if rates is None else f";  {scored} error {rates[i]:.3f}"
        hull = chart.picture(*marks, alt=f"A line of slope minus alpha touches the hull at {leaves} leaves.")
        return above(caption(words, bold=True), beside(drawn(i), hull))

    return Live(view, alpha=slider("α", values, start, 560))


def cv_axes(choice: AlphaChoice) -> Any:
    """The cross-validated error of each tree on the path, with both choices marked. Finish with `show`."""
    leaves, error, se = choice.path.n_leaves, choice.cv_error, choice.standard_error
    ax = axes("leaves", "error rate" if choice.tree.classes else "mean squared error", xscale="log")
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter("")
    ax.plot(leaves, error, ".--", color=GREEN, label="cross-validated, ± 1 SE")
    ax.fill_between(leaves, error - se, error + se, color=GREEN, alpha=0.15, linewidth=0)
    ax.axhline(error[choice.best] + se[choice.best], color=GREY, linestyle=":", linewidth=1.5)
    for i, marker, size, colour, label in [
        (choice.best, "o", 11, INK, "least"),
        (choice.within_one_se, "s", 16, RED, "one-SE rule"),
    ]:
        ax.plot(leaves[i], error[i], marker, color=colour, ms=size, mew=2, fillstyle="none", label=label)
    ax.legend()
    return ax
