"""Trees on the plane, beside the regions that they cut it into."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from ... import synthetic
from ...growing import grow
from ...prune import best_by_size
from ...tree import Tree
from ..chart import Chart
from ..controls import Counter, slider
from ..live import Live
from ..picture import Picture, above, beside, caption
from ..style import BLUE, GREEN, GREY, MARKERS, ORANGE, class_colour, tint
from ..tree_view import TreeView


@cache
def _square(side: int) -> Chart:
    chart = Chart("x1", "x2", (0, 1), (0, 1), side, side + 20, aspect="equal", xticks=[0, 1], yticks=[0, 1])
    classes = [(f"class {label}", class_colour(label), MARKERS[label]) for label in (0, 1)]
    return chart.key(*classes, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0)


def regions(tree: Tree, X: Any, y: Any, side: int = 400) -> Picture:
    """The box of each leaf of a tree over x1 and x2, tinted by its label, with the rows on top."""
    chart, (low, high) = _square(side), synthetic.plane().cells(tree)
    labels = np.array([node.label if node.is_leaf else -1 for node in tree.router.nodes])
    points, y = np.asarray(X), np.asarray(y)
    boxes = []
    for c in (0, 1):
        (x0, y0), (x1, y1) = low[labels == c].T, high[labels == c].T
        boxes.append(chart.rects(x0, y0, x1, y1, tint(class_colour(c), 0.25), GREY, 0.7))
    radius = 3.5 if len(y) <= 200 else 2.5
    dots = [
        chart.dots(points[y == c, 0], points[y == c, 1], class_colour(c), radius, MARKERS[c]) for c in (0, 1)
    ]
    return chart.picture(
        *boxes, *dots, alt=f"The unit square cut into {tree.n_leaves} boxes, with {len(y)} rows."
    )


def regions_widget(problem: synthetic.Problem, X: Any, y: Any, start: int | None = None) -> Live:
    """Slide the size of the pruning, and see the tree and its regions."""
    best = best_by_size(problem.with_truth(grow(X, y)))
    shape = TreeView(best.tree, 488, 420, counts=None)

    def view(size: int) -> Picture:
        errors = (
            f"training error {best.errors[size] / len(y):.3f}, true error {best.holdout_errors[size]:.3f}"
        )
        pruning = best[size]
        return above(
            caption(f"size {size}: {errors}", bold=True),
            beside(shape.picture(pruning), regions(pruning, X, y)),
        )

    return Live(view, size=slider("size", best, start or max(best), 560))


def overfitting_widget(noise: float = 0.2, rows: int = 200) -> Live:
    """Training and true error against size, for any noise and sample size."""
    chart = Chart("size of the pruning (nodes)", "error", (1, 700), (0, 0.62), 488, 420, xscale="log")
    chart.key(
        ("true", ORANGE, "-"), ("training", BLUE, "--"), ("noise", GREY, "-"), ncols=3, loc="upper center"
    )

    @lru_cache(200)
    def view(noise: float, rows: int, seed: int) -> Picture:
        problem = synthetic.plane(noise)
        X, y = problem.sample(rows, seed)
        best = best_by_size(problem.with_truth(grow(X, y)))
        sizes, true = list(best), best.holdout_errors
        winner = min(sizes, key=lambda size: round(true[size], 9))
        curves = chart.picture(
            chart.line([1, 700], noise, GREY, 1),
            chart.line(sizes, np.array(list(best.errors.values())) / rows, BLUE, dashed=True),
            chart.line(sizes, list(true.values()), ORANGE),
            chart.dots(winner, true[winner], GREEN, 6),
            alt="Training error falls with size; true error is least at the marked size.",
        )
        whole = f"whole tree: {sizes[-1]} nodes, true error {true[sizes[-1]]:.3f}"
        summary = caption(f"{whole}     best size: {winner}, true error {true[winner]:.3f}", bold=True)
        return above(summary, beside(regions(best.tree, X, y), curves))

    return Live(
        view,
        noise=slider("noise", np.arange(0, 9) / 20, noise, 320),
        rows=slider("rows", [25, 50, 100, 200, 400, 600], rows, 320),
        seed=Counter(),
    )
