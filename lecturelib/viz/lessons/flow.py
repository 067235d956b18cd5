"""The experts' weight, flowing down the tree round by round."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ... import checks
from ...experts import PruningExperts, Row
from ...prune.drivers import root_of
from ...tree import Tree
from .. import svg
from ..chart import Chart
from ..controls import Steps, slider
from ..live import Live
from ..picture import Picture, above, beside, caption
from ..style import BLUE, GREEN, GREY, ORANGE, RED, YELLOW, tint
from ..tree_view import TreeView


class _Moment(NamedTuple):
    flow: dict[int, float]
    said: dict[Any, float]  # about the next row
    losses: tuple[float, float, float]  # the learner's, the best pruning's, and the bound


def experts_widget(
    tree: Tree,
    rows: Sequence[Row],
    labels: Sequence[Any],
    beta: float = 0.5,
    start: int = 0,
    values: str = "label",
) -> Live:
    """Play these rounds. A pipe's width is the weight that passes, and a tag the weight that stops."""
    rows, labels = list(rows), list(labels)
    if len(rows) != len(labels):
        raise ValueError(f"there are {len(rows)} rows but {len(labels)} labels")
    most = min(1000, 200_000 // root_of(tree).n_nodes)  # the widget keeps every node's weight in every round
    n = checks.whole(
        "the number of rounds to show on this tree (play more with PruningExperts)", len(rows), 1, most
    )
    shape, walker = TreeView(tree, 480, 410, counts=None, gap=58), PruningExperts(tree, beta, values)

    @cache
    def history(beta: float) -> list[_Moment]:
        experts, moments = PruningExperts(tree, beta, values), []
        for t in range(n + 1):
            said = experts.predict_proba_one(rows[t]) if t < n else {}
            moments.append(
                _Moment(experts.flow(), said, (experts.loss, experts.best_loss(), experts.bound()))
            )
            if t < n:
                experts.learn_one(rows[t], labels[t])
        return moments

    top = 1.05 * max(history(beta)[-1].losses[2] for beta in (0.1, 0.9))
    chart = Chart("round", "loss so far", (0, n), (0, top), 408, 410)
    chart.key(("bound", GREY, "--"), ("learner", BLUE, "-"), ("best pruning", ORANGE, "-o"), loc="upper left")

    def view(played: int, beta: float) -> Picture:
        moments = history(beta)
        now, (learner, best, bound) = moments[played], np.array([m.losses for m in moments[: played + 1]]).T
        marks, words = _pipes(shape, now.flow), "All rounds are played."
        if played < n:
            marks += [shape.ring(node.id, RED) for node in walker.path(rows[played])]
            last, r = list(now.said.items())[-1]
            vote = f"The vote for class {last} is r = {r:.3f}"
            words = f"The next row takes the ringed path. {vote}; the row's class is {labels[played]}."
        t = np.arange(played + 1)
        curves = chart.picture(
            chart.line(t, bound, GREY, dashed=True),
            chart.line(t, best, ORANGE),
            chart.dots(played, best[-1], ORANGE),
            chart.line(t, learner, BLUE),
            alt="The learner's loss stays under its bound.",
        )
        score = f"After {played} rounds: loss {learner[-1]:.2f}, best pruning {best[-1]:.4g}"
        score += f", bound {bound[-1]:.2f}"
        return above(caption(score, bold=True), caption(words), beside(shape.picture(marks=marks), curves))

    return Live(view, played=Steps(n, start, "round"), beta=slider("β", np.arange(1, 10) / 10, beta, 280))


def _pipes(shape: TreeView, flow: dict[int, float]) -> list[str]:
    pipes, tags = [], []
    for key, (x, y, width, height) in shape.boxes.items():
        children = shape.tree.node(key).children if key in shape.opened else ()
        for child in children:
            left, top, child_width, _ = shape.boxes[child.id]
            bend = y + height + 0.4 * (top - y - height)  # where the branch's label is
            moves = (
                f"M{x + width / 2:.1f} {y + height + 4:.1f}L{left + child_width / 2:.1f} {bend:.1f}V{top:.1f}"
            )
            pipes.append(svg.path(moves, GREEN, (9 if shape.small else 15) * flow[child.id], opacity=0.4))
        if children and not shape.small:
            stops = flow[key] - flow[children[0].id]
            tags.append(svg.box(x - 50, y + 3, 44, height - 6, tint(YELLOW, 0.15 + 0.85 * stops), radius=4))
            tags.append(svg.text(x - 28, y + height / 2, f"{stops:.0%}", 14, anchor="middle"))
    return pipes + tags
