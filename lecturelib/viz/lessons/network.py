"""Pictures of a neural network. They only show numbers: lesson 15's own code computes them all."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ... import checks
from .. import svg
from ..chart import Chart
from ..controls import Steps, slider
from ..live import Live
from ..picture import Picture, above, beside, caption
from ..render import Layout, new_graph
from ..style import BLUE, FAINT, GREEN, GREY, INK, ORANGE, RED, tint

Weights = Mapping[tuple[int, int], float]  # from unit i to unit j; unit 0 stands for the bias
Values = Mapping[int, float]
WIDTH, HEIGHT, MOST_UNITS = 900, 370, 12
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def _name(letter: str, *units: int) -> str:
    return letter + "".join(map(str, units)).translate(SUBSCRIPTS)


def _number(value: float, bracket: bool = False) -> str:
    written = f"{round(value, 4) + 0:g}".replace("-", "−")
    return f"({written})" if bracket and written[0] == "−" else written


def _sum(pairs: Any) -> str:
    return " + ".join("·".join(_number(factor, bracket=True) for factor in pair) for pair in pairs)


class Network:
    """The units and their links, laid out once by Graphviz."""

    def __init__(self, weights: Weights) -> None:
        self.units = sorted({unit for link in weights for unit in link} - {0})
        checks.whole("the number of units to draw", len(self.units), 2, MOST_UNITS)
        if not all(i < j for i, j in weights):
            raise ValueError("number the units so that every link (i, j) has i < j")
        self.inputs = [unit for unit in self.units if all(j != unit for _, j in weights)]
        graph = new_graph(rankdir="LR", ranksep="3.2", nodesep="0.5", splines="line")
        graph.node_attr.update(shape="box", style="rounded", fixedsize="true", label="")
        for unit in self.units:
            graph.node(str(unit), width="1.5" if unit in self.inputs else "2.1", height="1.35")
        for i, j in sorted(weights):
            if i:
                graph.edge(f"{i}:e", f"{j}:w")
        self.layout = Layout(graph, f"A network of {len(self.units)} units, with a weight on each link.")

    def _unit(self, j: int, lines: Sequence[str], colour: str | None) -> str:
        x, y, width, height = self.layout.boxes[str(j)]
        ring = svg.box(x, y, width, height, tint(colour, 0.15), colour, 4, 12) if colour else ""
        top = y + (height - 22 * (len(lines) - 1)) / 2
        return ring + "".join(
            svg.text(x + width / 2, top + 22 * row, words, 17, anchor="middle", bold=not row)
            for row, words in enumerate(lines)
        )

    def _link(self, i: int, j: int, weight: float, colour: str | None) -> tuple[str, str]:
        """The link's highlight, and its label. An input's labels stand near it, clear of the crossings."""
        (x0, y0, width, h0), (x1, y1, _, h1) = self.layout.boxes[str(i)], self.layout.boxes[str(j)]
        x0, y0, y1 = x0 + width, y0 + h0 / 2, y1 + h1 / 2
        words, along = f"{_name('w', i, j)} = {_number(weight)}", 0.34 if i in self.inputs else 0.5
        x, y, room = x0 + along * (x1 - x0), y0 + along * (y1 - y0), 10.5 * len(words)
        stroke = svg.path(f"M{x0:.1f} {y0:.1f}L{x1:.1f} {y1:.1f}", colour, 4) if colour else ""
        plate = svg.box(x - room / 2, y - 12, room, 24, "white", colour or FAINT, 1.5, 5)
        return stroke, plate + svg.text(x, y, words, 17, anchor="middle")

    def picture(
        self, weights: Weights, outputs: Values, errors: Values, lit: Collection[Any] = (), colour: str = INK
    ) -> Picture:
        """The values that are known so far. The units and links in `lit` stand out."""
        links = [self._link(i, j, w, colour if (i, j) in lit else None) for (i, j), w in weights.items() if i]
        marks = [stroke for stroke, _ in links] + [label for _, label in links]
        for j in self.units:
            fed = j not in self.inputs
            lines = [f"unit {j}", f"bias {_number(weights.get((0, j), 0))}"] if fed else [f"input {j}"]
            for letter, known in (("o", outputs), ("e", errors)):
                lines += [f"{_name(letter, j)} = {_number(known[j])}"] if j in known else []
            marks.append(self._unit(j, lines, colour if j in lit else None))
        return replace(self.layout.picture, overlay="".join(marks)).fit(WIDTH, HEIGHT)


def draw_network(weights: Weights, x: Sequence[float]) -> Picture:
    """The network with its weights, and the row x at its inputs."""
    network = Network(weights)
    if len(x) != len(network.inputs):
        raise ValueError(f"the network has {len(network.inputs)} inputs, but x has {len(x)} values")
    return network.picture(weights, dict(zip(network.inputs, x, strict=True)), {})


def network_stepper(
    weights: Weights,
    outputs: Values,
    errors: Values,
    updated: Weights,
    target: float,
    rate: float,
    start: int = 0,
) -> Live:
    """Step through one round of backpropagation: `outputs` and `errors` in their order, then `updated`."""
    network = Network(weights)
    computed = [unit for unit in outputs if unit and unit not in network.inputs]
    if set(outputs) != {0, *network.units} or set(errors) != set(computed) or set(updated) != set(weights):
        raise ValueError(
            "give an output for every unit and for unit 0, an error for every unit but the inputs, "
            "and a new value for every weight"
        )
    history = [("start", 0), *(("forward", j) for j in computed)]
    history += [(phase, j) for phase in ("back", "update") for j in errors]

    def working(phase: str, j: int) -> tuple[str, list[tuple[int, int]]]:
        """The step's arithmetic, and the links that it uses."""
        into, out_of = ([link for link in weights if link[end] == j] for end in (1, 0))
        o = _number(outputs[j])
        if phase == "start":
            return "The inputs are set, and the weights are as they began.\nPress next.", []
        if phase == "forward":
            total = _sum((weights[i, j], outputs[i]) if i else (weights[i, j],) for i, _ in into)
            return (
                f"Forward: weigh the inputs, add the bias, and squash.\n{_name('o', j)} = σ({total}) = {o}",
                into,
            )
        if phase == "back":
            blame = _sum((weights[link], errors[link[1]]) for link in out_of) or f"{_number(target)} − {o}"
            source = "the errors of the units that it feeds, by the old weights" if out_of else "the miss"
            sums = f"{_name('e', j)} = {o}·(1 − {o})·({blame}) = {_number(errors[j])}"
            return f"Back: the unit's slope, times {source}.\n{sums}", out_of
        changes = (
            f"{_name('w', i, j) if i else 'bias'} {_number(weights[i, j])} → {_number(updated[i, j])}"
            for i, _ in into
        )
        gain = f"{_sum([(rate, errors[j])])} times its input"
        return f"Update: each weight into unit {j} gains {gain}.\n{',  '.join(changes)}", into

    def view(step: int) -> Picture:
        (phase, at), done = history[step], set(history[: step + 1])
        words, used = working(phase, at)
        colour = {"forward": BLUE, "back": RED, "update": GREEN}.get(phase, INK)
        now = {(i, j): (updated if ("update", j) in done else weights)[i, j] for i, j in weights}
        found = {j: outputs[j] for j in network.units if j in network.inputs or ("forward", j) in done}
        blamed = {j: errors[j] for j in errors if ("back", j) in done}
        return above(network.picture(now, found, blamed, [at, *used], colour), caption(words, WIDTH, 2, 18))

    return Live(view, step=Steps(len(history) - 1, start))


def training_widget(
    output: Callable[[int, np.ndarray], Any], X: Any, t: Any, losses: Sequence[float], start: int = 0
) -> Live:
    """A network with two inputs, epoch by epoch. `output(epoch, rows)` gives its output for each row."""
    X, t, cells, span = np.asarray(X, dtype=float), np.ravel(t), 28, (-0.2, 1.2)
    if X.shape != (len(t), 2) or len(losses) < 2:
        raise ValueError("X needs two columns and a row for each target, and losses two or more epochs")
    epochs = np.unique(np.linspace(0, len(losses) - 1, 101).round().astype(int))
    plane = Chart("x₁", "x₂", span, span, 400, 380, aspect="equal", xticks=[0, 1], yticks=[0, 1])
    curve = Chart("epoch", "mean loss", (0, epochs[-1]), (0, 1.1 * max(losses)), 480, 380)
    edges = np.linspace(*span, cells + 1)
    x, y = (part.ravel() for part in np.meshgrid(edges[:-1], edges[:-1]))
    size = edges[1] - edges[0]
    grid = np.column_stack([x, y]) + size / 2

    def view(epoch: int) -> Picture:
        shade, marks = np.rint(10 * np.ravel(output(epoch, grid))).clip(0, 10).astype(int) - 5, []
        for level in np.unique(shade[shade != 0]):
            left, low = x[shade == level], y[shade == level]
            fill = tint(ORANGE if level > 0 else BLUE, 0.1 * abs(level))
            marks.append(plane.rects(left, low, left + size, low + size, fill))
        answers = np.ravel(output(epoch, X))
        for rows, colour, marker in ((X[t < 0.5], BLUE, "o"), (X[t >= 0.5], ORANGE, "s")):
            marks.append(plane.dots(rows[:, 0], rows[:, 1], colour, 9, marker))
        for (a, b), answer in zip(X[:8], answers, strict=False):
            marks.append(plane.text(a, b + 0.11, f"{answer:.2f}", anchor="middle", size=18))
        right = f"{((answers > 0.5) == (t > 0.5)).sum()} of {len(t)} rows are on the right side of ½."
        past = epochs[epochs <= epoch]
        trail = curve.line(past, [losses[n] for n in past], GREY), curve.dots(epoch, losses[epoch], RED, 7)
        return above(
            beside(
                plane.picture(*marks, alt="The network's output over the plane of its two inputs."),
                curve.picture(*trail, alt="The loss, up to this epoch."),
            ),
            caption(f"Epoch {epoch}: the loss is {losses[epoch]:.4f}, and {right}", WIDTH),
        )

    return Live(view, epoch=slider("epoch", epochs, start))
