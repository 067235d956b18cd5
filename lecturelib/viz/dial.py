"""A slider for a pruner's parameter: the tree, the inequalities and the curves all move together."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np

from ..progress_bar import progress
from ..prune import pessimistic
from ..prune.drivers import root_of
from ..prune.steps import Pruning, Step
from ..tree import Tree
from .chart import Chart
from .controls import menu, slider
from .live import Live
from .picture import Picture, above, beside, caption, column_widths, table
from .stepping import inequality, node_name
from .style import BLUE, GREEN, ORANGE, RED
from .svg import printable
from .tree_view import TreeView

TREE_WIDTH, CHART_WIDTH, ROWS = 580, 308, 6


class _Sweep:
    """One tree pruned at every value, with its layout and curves drawn once."""

    def __init__(
        self, tree: Tree, pruner: Any, name: str, values: list[float], scored: str, scale: str
    ) -> None:
        root = root_of(tree)
        self.prune = cache(lambda value: pruner(tree, value))
        trees = [self.prune(value).tree for value in progress(values, "pruning")]
        held = sum(root.holdout[: None if tree.classes else 1]) if root.holdout else 0
        self.curves = {"training": np.array([t.errors for t in trees]) / (root.rows or 1)}
        if held:
            self.curves[scored] = np.array([t.holdout_errors for t in trees]) / held
        self.values, self.sizes = values, [t.n_nodes for t in trees]
        self.shape = TreeView(tree, TREE_WIDTH, 288, counts=None)
        crowded = tree.n_nodes - tree.n_leaves > ROWS
        self.header = ("closest calls" if crowded else "node", "leaf", "", "subtree", "")
        # One set of columns for every value, so that nothing jumps.
        rows = [row for value in values[:: len(values) // 10 or 1] for row in self._rows(value)[0]]
        self.widths = column_widths([(*self.header[:4], "prune"), *rows], TREE_WIDTH - 8)

        span, top = (min(values), max(values)), max(curve.max() for curve in self.curves.values()) or 1
        self.size_chart = Chart(name, "nodes", span, (0, 1.1 * tree.n_nodes), CHART_WIDTH, 200, xscale=scale)
        ylabel = "error rate" if tree.classes else "mean squared error"
        self.error_chart = Chart(name, ylabel, span, (0, 1.08 * top), CHART_WIDTH, 268, xscale=scale)
        with self.size_chart.fixed() as ax:
            ax.step(values, self.sizes, where="post", color=GREEN)
            ax.locator_params(axis="y", integer=True, nbins=4)
        with self.error_chart.fixed() as ax:
            for (label, curve), colour, dashes in zip(
                self.curves.items(), (BLUE, ORANGE), ("--", "-"), strict=False
            ):
                ax.step(values, curve, dashes, where="post", color=colour, label=label)
            ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, borderaxespad=0, columnspacing=1)

    def _rows(self, value: float) -> tuple[list[Any], list[Step]]:
        """The table has room for few nodes: those drawn and still in the tree whose two sides are closest."""
        pruning = self.prune(value)
        kept = {node.id for node in pruning.tree.nodes()} & self.shape.boxes.keys()
        urgency = [(step.node.id not in kept, _gap(step)) for step in pruning.steps]
        chosen = sorted(range(len(urgency)), key=urgency.__getitem__)[:ROWS]
        steps = [pruning.steps[j] for j in sorted(chosen)]
        names = [printable(node_name(s, self.shape), 12) for s in steps]  # the numbers need the room
        rows = [
            (name, *inequality(s, pruning.method), s.action) for name, s in zip(names, steps, strict=True)
        ]
        return rows, steps

    def picture(self, value: float) -> Picture:
        pruning, i, (rows, steps) = self.prune(value), self.values.index(value), self._rows(value)
        marked = [j for j, step in enumerate(steps) if step.action != "keep"]
        numbered = [self.shape.number(step.node.id) for step in steps] if self.shape.small else []
        errors = ", ".join(f"{label} {curve[i]:.3f}" for label, curve in self.curves.items())
        size, error = self.size_chart, self.error_chart
        dots = error.dots(value, [curve[i] for curve in self.curves.values()], RED, 5)
        left = above(
            self.shape.picture(pruning.tree, numbered),
            table(self.header, rows, self.widths, ROWS, marked, 16),
        )
        right = above(
            size.picture(
                size.vline(value), size.dots(value, self.sizes[i], RED, 5), alt="Size against the slider."
            ),
            error.picture(error.vline(value), dots, alt="Error against the slider."),
        )
        summary = (
            f"{pruning.method.name}: {self.sizes[i]} of {self.shape.tree.n_nodes} nodes; error: {errors}"
        )
        return above(caption(summary, bold=True), beside(left, right))


def _gap(step: Step) -> float:
    left, _, right = step.verdict
    return abs(left - right) / (abs(left) + abs(right) or 1)


def dial(
    trees: Tree | Mapping[str, Tree],
    pruner: Callable[[Tree, Any], Pruning],
    name: str,
    values: Iterable[float],
    start: float | None = None,
    scored: str = "holdout",
    scale: str = "linear",
) -> Live:
    """Slide `value` in `pruner(tree, value)`, on one tree or on a menu of named ones.

    A tree's holdout counts, if it has any, give the second error curve, which is labelled `scored`.
    """
    named = dict(trees) if isinstance(trees, Mapping) else {"": trees}
    points = sorted({float(value) for value in values})
    if len(points) < 2:
        raise ValueError(f"a slider needs two or more values of {name}")
    sweep = cache(lambda tree: _Sweep(named[tree], pruner, name, points, scored, scale))
    controls = {"value": slider(name, points, start, 560)} | (
        {"tree": menu("tree", named)} if len(named) > 1 else {}
    )
    first = next(iter(named))
    return Live(lambda value, tree=first: sweep(tree).picture(value), **controls)


def c_widget(
    trees: Tree | Mapping[str, Tree], start: float = 0.2, most: float = 0.6, scored: str = "holdout"
) -> Live:
    """The lecture's pessimistic rule, for c from 0 to `most`."""
    return dial(trees, pessimistic, "c", np.linspace(0, most, 61).round(6), start, scored)
