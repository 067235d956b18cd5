"""Widgets for predicting a number from one input: a line fitted by hand, and rival curves of equal size."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

from ... import checks
from ..chart import Chart
from ..controls import Counter, slider
from ..live import Live
from ..picture import Picture, above, beside, caption
from ..style import BLUE, GREEN, GREY, INK, ORANGE, RED

Curve = Callable[[np.ndarray], np.ndarray]
Fitter = Callable[[np.ndarray, np.ndarray, int], Curve]  # (x, y, how many numbers to fit) -> a curve


def _padded(values: np.ndarray, share: float) -> np.ndarray:
    return np.array([values.min(), values.max()]) + share * (np.ptp(values) or 1) * np.array([-1, 1])


def line_widget(x: Any, y: Any, labels: tuple[str, str], heights: Any, slopes: Any) -> Live:
    """Set a line's slope, and its height at the mean of x, and see its residuals."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    span = _padded(x, 0.05)
    chart = Chart(*labels, span, _padded(y, 0.15), 760, 390)
    with chart.fixed() as ax:
        ax.plot(x, y, "o", color=INK, markersize=5)

    def view(height: float, slope: float) -> Picture:
        fitted, ends = height + slope * (x - x.mean()), height + slope * (span - x.mean())
        marks = chart.segments(x, y, x, fitted, RED), chart.line(span, ends)
        words = f"y = {height - slope * x.mean():.1f} {'+−'[slope < 0]} {abs(slope):g} x"
        return above(
            caption(f"{words};  mean squared error {np.mean((y - fitted) ** 2):.2f}", 760, bold=True),
            chart.picture(*marks, alt="Points, a line, and a stroke from each point to the line."),
        )

    return Live(
        view, height=slider("height", heights, np.median(heights), 370), slope=slider("slope", slopes, 0, 370)
    )


def fits_widget(
    x: Any, y: Any, labels: tuple[str, str], fitters: Mapping[str, Fitter], n: int, most: int, start: int = 1
) -> Live:
    """Fit two kinds of curve to n rows drawn at random, with 1 to `most` numbers each. Score on the rest."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    checks.whole("the number of fitters", len(fitters), 2, 2)
    checks.whole("n", n, 1, len(y) - 1)
    sizes = np.arange(1, checks.whole("most", most, 2, n) + 1)
    grid, top = np.linspace(x.min(), x.max(), 160), 1.4 * y.var()
    plots = [Chart(*labels, _padded(x, 0.03), _padded(y, 0.15), 444, 235) for _ in fitters]
    for plot in plots:
        with plot.fixed() as ax:
            ax.plot(x, y, ".", color=GREY, alpha=0.25, markersize=4)
    errors = Chart("fitted numbers p", "MSE", (0.7, most + 0.3), (0, top), 444, 195, xticks=sizes)
    errors.key(
        ("training", BLUE, "--"),
        ("other rows", ORANGE, "-"),
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=2,
        borderaxespad=0,
    )

    @cache
    def fitted(name: str, seed: int) -> tuple[np.ndarray, list[np.ndarray], np.ndarray, np.ndarray]:
        rows, rest = np.split(np.random.default_rng(seed).permutation(len(y)), [n])
        answers = np.array([fitters[name](x[rows], y[rows], p)(np.append(x, grid)) for p in sizes.tolist()])
        squares = (answers[:, : len(x)] - y) ** 2
        return rows, list(answers[:, len(x) :]), squares[:, rows].mean(axis=1), squares[:, rest].mean(axis=1)

    def column(name: str, plot: Chart, p: int, seed: int) -> Picture:
        rows, curves, training, other = fitted(name, seed)
        shown = np.minimum(other, 10 * top)
        error = f"{other[p - 1]:.1f}" if other[p - 1] < 1e4 else "over 10,000"
        return above(
            caption(f"{name}: training {training[p - 1]:.1f}, others {error}", 444, size=16, bold=True),
            plot.picture(
                plot.dots(x[rows], y[rows], INK, 3),
                plot.line(grid, curves[p - 1], GREEN),
                alt="The fitted curve.",
            ),
            errors.picture(
                errors.line(sizes[:p], training[:p], BLUE, dashed=True),
                errors.line(sizes[:p], shown[:p], ORANGE),
                errors.dots(p, training[p - 1], BLUE, 5),
                errors.dots(p, shown[p - 1], ORANGE, 5, "s"),
                alt="Its mean squared error, up to this p.",
            ),
        )

    def view(p: int, seed: int) -> Picture:
        return beside(*(column(name, plot, p, seed) for name, plot in zip(fitters, plots, strict=True)))

    return Live(view, p=slider("fitted numbers p", sizes, start), seed=Counter())
