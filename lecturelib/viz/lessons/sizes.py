"""Widgets for structural risk minimisation: the table as it fills, and the best pruning of each size."""

from collections.abc import Mapping, Sequence
from math import inf

from ...node import Node, upward
from ...prune import best_by_size, srm
from ...tree import Tree
from .. import svg
from ..chart import Chart
from ..controls import Steps, slider
from ..live import Live
from ..picture import Picture, above, beside, caption
from ..style import BLUE, FAINT, GREEN, ORANGE, RED, SKY, YELLOW, tint
from ..tree_view import TreeView

CELL, SIDE = 34, 428


def table_widget(tree: Tree, table: Mapping[Node, Sequence[float]], start: int = 0) -> Live:
    """Reveal `table[node][e]`, the smallest size within e errors, one entry at a time."""
    inner = [node for node in upward(tree.root) if node.children]
    width = len(table[tree.root])
    if not inner or len(inner) > 8 or width > 10 or any(len(node.children) != 2 for node in inner):
        raise ValueError("the table has room for a binary tree of 1 to 8 inner nodes, and budgets up to 9")
    entries, shape = [(node, e) for node in inner for e in range(width)], TreeView(tree, 460, 450)

    centres = {
        entry: (102 + entry[1] * CELL, 20 + (i // width + 1) * CELL) for i, entry in enumerate(entries)
    }

    def square(entry: tuple[Node, int], fill: str = "none") -> str:
        x, y = centres[entry]
        return svg.box(x - CELL / 2, y - CELL / 2, CELL, CELL, fill, FAINT)

    blank = [svg.text(8, 20, "budget", 15, bold=True), *map(square, entries)]
    blank += [svg.text(102 + e * CELL, 20, e, anchor="middle", bold=True) for e in range(width)]
    blank += [svg.text(8, 20 + (i + 1) * CELL, node.name, bold=True) for i, node in enumerate(inner)]

    def number(size: float) -> str:
        return "∞" if size == inf else f"{size:g}"

    def view(step: int) -> Picture:
        fills, marks, words = {}, [], "Each entry is the smallest size that makes at most e errors."
        if step:
            node, e = entries[step - 1]
            (left, right), fills, marks = node.children, {(node, e): tint(YELLOW, 0.8)}, [shape.ring(node.id)]
            words = f"{node.name} as a leaf makes {node.leaf_errors:g} error{'s' * (node.leaf_errors != 1)}"
            if node.leaf_errors <= e:
                words += f", which is within {e}: size 1."
            else:
                # Which division gave the entry: read it back from the table, which the lesson computed.
                i = next(
                    (i for i in range(e + 1) if 1 + table[left][i] + table[right][e - i] == table[node][e]), 0
                )
                total = (
                    f"1 + {number(table[left][i])} + {number(table[right][e - i])} = {number(table[node][e])}"
                )
                words += f", more than {e}.\nBest division: {i} left, {e - i} right.\nSize {total}."
                fills |= {(left, i): tint(SKY), (right, e - i): tint(SKY)}
        cells = [square(entry, fill) for entry, fill in fills.items() if entry in centres]
        cells += [svg.text(*centres[v, e], number(table[v][e]), anchor="middle") for v, e in entries[:step]]
        height = CELL * (len(inner) + 1) + 14
        grid = Picture(SIDE, height, "".join(blank), "".join(cells), alt="A table of nodes by budgets.")
        return beside(shape.picture(marks=marks), above(grid, caption(words, SIDE, lines=4)))

    return Live(view, step=Steps(len(entries), start, "entry"))


def size_widget(tree: Tree, start: int | None = None, scored: str = "holdout") -> Live:
    """Slide k down: the best pruning of that size, with its errors and its SRM score.

    The scores are drawn only from k upwards, so that the reader can predict the least.
    """
    best, scores, shape = best_by_size(tree), srm(tree).scores, TreeView(tree, 460, 420)
    curves = {"training": {size: errors / tree.root.rows for size, errors in best.errors.items()}}
    if held := sum(tree.root.holdout or ()):
        curves[scored] = {size: errors / held for size, errors in best.holdout_errors.items()}
    chart = Chart(
        "size k", "error, or score", (0, tree.n_nodes + 1), (0, 1.1 * max(scores.values())), SIDE, 420
    )
    with chart.fixed() as ax:
        for (name, curve), colour, line in zip(curves.items(), (BLUE, ORANGE), ("--", "-"), strict=False):
            ax.plot(list(curve), list(curve.values()), line, color=colour, label=name)
        ax.locator_params(axis="x", integer=True)
    chart.key(
        ("score", GREEN, "-s"),
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=3,
        borderaxespad=0,
        columnspacing=1,
    )

    def view(size: int) -> Picture:
        now = {name: curve[size] for name, curve in (curves | {"score": scores}).items()}
        sizes, shown = zip(*((k, score) for k, score in scores.items() if k >= size), strict=True)
        plot = chart.picture(
            chart.vline(size),
            chart.line(sizes, shown, GREEN),
            chart.dots(sizes, shown, GREEN, 4, "s"),
            chart.dots(size, list(now.values()), RED, 5),
            alt="Errors against size, and the scores from this size upwards.",
        )
        numbers = ", ".join(f"{name} {value:.3f}" for name, value in now.items())
        return above(caption(f"k = {size}: {numbers}", bold=True), beside(shape.picture(best[size]), plot))

    return Live(view, size=slider("size k", best, start or max(best), 560))
