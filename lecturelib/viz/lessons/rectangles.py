"""The rectangle learner: one sample with its four strips, many samples against the bound, and shattering."""

from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import product
from typing import Any

import numpy as np

from ... import checks
from ...theory.rates import failure_rate
from ...theory.rectangles import EMPTY, Problem, Rectangle, coordinates, failure_bound, sample_size, tightest
from .. import svg
from ..chart import Chart
from ..controls import Counter, menu, slider
from ..live import Live
from ..picture import Picture, above, beside, caption, table
from ..style import BLUE, FAINT, GREEN, GREY, INK, ORANGE, PINK, RED, tint
from .looseness import DELTAS, FLOOR, with_bars

SIDE, PANEL = 390, 490
SIZES = (10, 15, 20, 30, 40, 50, 60, 70, 80, 100, 120, 150, 176, 200, 250, 300, 400, 500)
EPSILONS = (0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3)


class Square:
    """The unit square, on which a problem and one sample of it are drawn."""

    def __init__(self) -> None:
        ticks = [0, 0.2, 0.4, 0.6, 0.8, 1]
        self.chart = Chart("x", "y", (0, 1), (0, 1), SIDE, SIDE, aspect="equal", xticks=ticks, yticks=ticks)
        self._ground = cache(self._draw_ground)

    def box(self, R: Rectangle, **look: Any) -> str:
        return self.chart.rects(*R, **look) if R.left <= R.right and R.bottom <= R.top else ""

    def _draw_ground(self, problem: Problem) -> str:
        """D in grey, darker where it is denser, and the target's outline."""
        chart, boxes = self.chart, problem.D.boxes
        area = (boxes[:, 2] - boxes[:, 0]) * (boxes[:, 3] - boxes[:, 1])
        x, y = boxes[(boxes[:, 2:] == boxes[:, :2]).all(axis=1), :2].T
        marks = [chart.dots(x, y, FAINT, 10)]  # the atoms
        for box, density in zip(boxes[area > 0], problem.D.weights[area > 0] / area[area > 0], strict=True):
            marks.append(self.box(Rectangle(*box), fill=GREY, opacity=min(0.06 * density**0.5, 0.2)))
        for R in (problem.target, problem.notch & problem.target):
            marks.append(self.box(R, stroke=INK, thickness=2, dashed=True))
        return "".join(marks)

    def picture(self, problem: Problem, sample: Any, R: Rectangle, *marks: str) -> Picture:
        x, y, positive = sample
        radius = 4 if len(x) <= 100 else 2.5
        return self.chart.picture(
            self._ground(problem),
            *marks,
            self.box(R, stroke=RED, thickness=3),
            self.chart.dots(x[~positive], y[~positive], BLUE, radius - 0.5, filled=len(x) > 100),
            self.chart.dots(x[positive], y[positive], ORANGE, radius, "s"),
            alt=f"{len(x)} examples, {positive.sum()} of them positive. The learner returns {R}.",
        )


def _choice(label: str, problems: Mapping[str, Problem]) -> Any:
    values = problems.values() if isinstance(problems, Mapping) else ()
    if not values or not all(isinstance(problem, Problem) for problem in values):
        raise ValueError("problems must map one or more names to a rectangles.Problem each")
    return menu(label, [(str(name), problem) for name, problem in problems.items()])


def _frame(outer: Rectangle, inner: Rectangle) -> list[Rectangle]:
    """Rectangles that cover `outer` but leave `inner` out."""
    if inner.left > inner.right or inner.bottom > inner.top:
        return [outer]
    level = outer._replace(bottom=inner.bottom, top=inner.top)
    parts = outer._replace(top=inner.bottom), outer._replace(bottom=inner.top)
    return [*parts, level._replace(right=inner.left), level._replace(left=inner.right)]


def _against(error: float, epsilon: float) -> str:
    return f"error {error:.3f} " + ("> ε: a failure" if error > epsilon else "≤ ε")


def rectangle_widget(problems: Mapping[str, Problem], m: int = 0) -> Live:
    """One stream of examples: the learner's rectangle after m of them, and its true error so far."""
    square, choice, sizes = Square(), _choice("D", problems), np.arange(101)
    curve = Chart("examples, m", "true error of R", (0, sizes[-1]), (0, 1), PANEL, SIDE)

    def view(problem: Problem, m: int, seed: int) -> Picture:
        x, y, positive = problem.sample(int(sizes[-1]), seed)
        fits = tightest(x, y, positive & (sizes[:-1] < sizes[: m + 1, None]))
        errors, R = problem.error(fits), Rectangle(*(side[m] for side in fits))
        missed = [
            square.box(part, fill=RED, opacity=0.2) for part in _frame(problem.target, R & problem.target)
        ]
        marks = curve.line(sizes[: m + 1], errors, RED), curve.dots(m, errors[m], RED, 6)
        return above(
            beside(
                square.picture(problem, (x[:m], y[:m], positive[:m]), R, *missed),
                curve.picture(*marks, alt="The true error against the number of examples."),
            ),
            caption(f"R is {R}. Its true error is {errors[m]:.3f}.", SIDE + PANEL),
        )

    return Live(view, problem=choice, m=slider("m", sizes, m), seed=Counter())


def strips_widget(problems: Mapping[str, Problem], m: int = 40, epsilon: float = 0.2) -> Live:
    """The proof on one sample: four strips of mass ε/4, and whether an example fell in each."""
    square, strips_of = Square(), cache(Problem.strips)

    def view(problem: Problem, m: int, epsilon: float, seed: int) -> Picture:
        x, y, positive = sample = problem.sample(m, seed)
        R, strips = tightest(*sample), strips_of(problem, epsilon)
        hits = {side: int(strip.contains(x, y).sum()) for side, strip in strips.items()}
        rows, marks = [], []
        for side, strip in strips.items():
            look = {"fill": GREEN, "opacity": 0.3} if hits[side] else {"fill": PINK, "opacity": 0.6}
            marks.append(square.box(strip, **look))
            if not hits[side]:
                middle = (strip.left + strip.right) / 2, (strip.bottom + strip.top) / 2
                marks.append(square.chart.dots(*middle, INK, 7, "x"))
            width = strip.top - strip.bottom if side in ("top", "bottom") else strip.right - strip.left
            rows.append((side, f"{width:.3f}", f"{problem.D.mass(strip):.3f}", hits[side] or "none"))
        empty = [i for i, count in enumerate(hits.values()) if not count]
        if not strips:
            moral = "The whole target weighs ε or less. No strips are needed: R cannot fail."
        elif empty:
            moral = f"{len(empty)} of the 4 strips caught no example, so the proof promises nothing."
        else:
            moral = "Every strip caught an example, so the proof promises an error of ε or less."
        error = problem.error(R)
        panel = above(
            caption(
                f"the target weighs {problem.D.mass(problem.target):.3f};  ε/4 = {epsilon / 4:.4g}", PANEL
            ),
            table(["strip", "width", "mass", "examples in it"], rows, [100, 95, 95, 185], 4, empty, 18),
            caption(moral, PANEL, lines=2, size=18),
            caption(
                _against(error, epsilon), PANEL, size=19, colour=RED if error > epsilon else INK, bold=True
            ),
            gap=14,
        )
        return beside(square.picture(problem, sample, R, *marks), panel.fit(PANEL, SIDE))

    return Live(
        view,
        m=slider("m", (0, 5, *SIZES), m),
        epsilon=slider("ε", EPSILONS, checks.between("ε", epsilon)),
        problem=_choice("D", problems),
        seed=Counter(),
    )


def failure_widget(problems: Mapping[str, Problem], m: int = 60, trials: int = 2000) -> Live:
    """How often the error exceeds ε, with 95% error bars, against the bound. Beside it, one more sample.

    The button draws that sample and all the trials afresh. A slider has only to count.
    """
    square, choice, sizes = Square(), _choice("problem", problems), np.array(SIZES)
    errors = lru_cache(len(problems))(lambda problem, seed: problem.errors(SIZES, trials, seed))
    limits = {"xscale": "log", "yscale": "log", "xticks": [10, 20, 50, 100, 200, 500]}
    chart = Chart("examples, m", "chance that error > ε", (9, 540), (FLOOR, 1.2), PANEL, SIDE, **limits)
    chart.key(("the bound", INK, "-"), (f"{trials:,} trials", RED, "o"), loc="lower left")
    smooth = np.geomspace(9, 540, 80)

    def view(problem: Problem, m: int, epsilon: float, delta: float, seed: int) -> Picture:
        rate, low, high = found = failure_rate(errors(problem, seed) > epsilon)
        at, enough, bound = SIZES.index(m), sample_size(epsilon, delta), failure_bound(m, epsilon)
        sample = problem.sample(m, seed)
        R = tightest(*sample)
        curves = chart.picture(
            chart.line([m, m], [FLOOR, 1.2], tint(RED, 0.2), 10),
            chart.hline(delta) + chart.text(540, delta * 1.35, "δ", GREY, "end", 17),
            chart.line(smooth, failure_bound(smooth, epsilon), INK),
            chart.dots(enough, delta, INK, 6, "D")
            + chart.text(enough / 1.08, delta / 1.5, enough, anchor="end"),
            with_bars(chart, sizes, found, RED),
            alt="The simulated failure rate and its bound, against the number of examples.",
        )
        words = (
            f"This sample: {_against(problem.error(R), epsilon)}. The theorem asks for m = {enough}.\n"
            f"At m = {m}, {rate[at]:.1%} of trials fail ({low[at]:.1%} to {high[at]:.1%}). "
            f"The bound is {'under ' * (bound < 0.001)}{max(bound, 0.001):.1%}."
        )
        return above(beside(square.picture(problem, sample, R), curves), caption(words, SIDE + PANEL, 2))

    return Live(
        view,
        m=slider("m", SIZES, m, 280),
        epsilon=slider("ε", EPSILONS, 0.1, 280),
        delta=slider("δ", DELTAS, 0.05, 280),
        problem=choice,
        seed=Counter("new samples"),
    )


def labellings(points: Any) -> Picture:
    """Every labelling of up to six points, with the tightest rectangle. Those that it fails are marked."""
    x, y = coordinates(points)
    checks.whole("the number of points to draw", len(x), 1, 6)
    across, cell = 8, 110
    x, y = (18 + 70 * (z - z.min()) / (np.ptp(z) or 1) for z in (x, -y))
    shapes, fitted = [], 0
    for i, labels in enumerate(product([False, True], repeat=len(x))):
        left, top, positive = cell * (i % across), cell * (i // across), np.array(labels)
        R = tightest(x, y, positive)
        wrong = R.contains(x, y) & ~positive
        fitted += not wrong.any()
        shapes.append(svg.box(left + 2, top + 2, 102, 102, tint(PINK) if wrong.any() else "none", FAINT, 1.5))
        if R != EMPTY:  # drawn a little large, so that a flat one can be seen
            corner = left + R.left - 9, top + R.bottom - 9
            shapes.append(svg.box(*corner, R.right - R.left + 18, R.top - R.bottom + 18, "none", RED, 2))
        for a, b, inside, trapped in zip(left + x, top + y, positive, wrong, strict=True):
            look = (ORANGE, "none", 0, 0) if inside else ("white", BLUE, 2, 6)
            shapes.append(
                svg.text(a, b, "✗", 22, INK, "middle") if trapped else svg.box(a - 6, b - 6, 12, 12, *look)
            )
    grid = Picture(across * cell, cell * -(-(2 ** len(x)) // across), overlay="".join(shapes))
    return above(
        grid, caption(f"Rectangles produce {fitted} of the {2 ** len(x)} labellings.", across * cell)
    )
