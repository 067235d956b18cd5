"""Slide one threshold along a numeric column, and watch its gain."""

from typing import Any

import numpy as np

from ...growing import CRITERIA, impurity, threshold_gains
from ...sample import Sample, as_frame, encode
from ..chart import Chart
from ..controls import menu, slider, toggle
from ..live import Live
from ..picture import Picture, above, caption
from ..style import BLUE, INK, MARKERS, RED, class_colour

MOST_DOTS = 2000  # a larger table is thinned for the picture; gains always use every row


def threshold_widget(X: Any, y: Any, column: str, regression: bool = False) -> Live:
    """The rows along `column`, above the gains of the thresholds that `grow` would try.

    The curve is traced only as far as the slider, so that the class can guess where it will peak.
    """
    criteria = CRITERIA[3:] if regression else CRITERIA[:3]
    curves = {criterion: threshold_gains(X, y, column, criterion) for criterion in criteria}
    thresholds = curves[criteria[0]][0]
    if not len(thresholds):
        raise ValueError(f"column {column!r} needs two different values to have a threshold")
    sample = encode(as_frame(X)[[column]].astype(float), y, regression)
    sample = sample.take(~np.isnan(sample.values[:, 0]))
    x = sample.values[:, 0]
    span = x.min() - 0.03 * np.ptp(x), x.max() + 0.03 * np.ptp(x)
    rows = _rows_chart(sample, span, str(getattr(y, "name", None) or "target"))
    charts = {
        criterion: _aligned(
            Chart(column, _name(criterion), span, (0, 1.15 * gains.max() or 1), 900, 190), 0.29
        )
        for criterion, (_, gains) in curves.items()
    }

    def view(threshold: float, whole: bool, criterion: str = criteria[0]) -> Picture:
        gains, at = curves[criterion][1], thresholds.searchsorted(threshold)
        seen = slice(None if whole else at + 1)
        sides = sample.y[x <= threshold], sample.y[x > threshold]
        marks = [rows.vline(threshold, RED, dashed=False)]
        if regression:
            means = [side.mean() for side in sides]
            marks.append(rows.segments([span[0], threshold], means, [threshold, span[1]], means, INK, 3))
        left, right = (_describe(side, sample, criterion) for side in sides)
        name, curve, peak = _name(criterion), charts[criterion], gains[seen].argmax()
        best = f"the best{'' if whole else ' so far'} is {gains[peak]:.4g}, at {thresholds[peak]:g}"
        return above(
            rows.picture(*marks, alt=f"The rows along {column}, cut at {threshold:g}."),
            curve.picture(
                curve.line(thresholds[seen], gains[seen], INK),
                curve.vline(threshold, RED, dashed=False),
                curve.dots(threshold, gains[at], RED, 6),
                alt=f"The {name} of {'every threshold' if whole else 'the thresholds so far'}.",
            ),
            caption(f"≤ {threshold:g}: {left}\n> {threshold:g}: {right}", lines=2),
            caption(f"{name} {gains[at]:.4g}; {best}", bold=True),
        )

    cut = slider("threshold", thresholds, thresholds[len(thresholds) // 8], width=520)
    choice = {} if regression else {"criterion": menu("criterion", criteria)}
    return Live(view, threshold=cut, **choice, whole=toggle("whole curve"))


def _name(criterion: str) -> str:
    return "gain ratio" if criterion == "gain_ratio" else "gain"


def _rows_chart(sample: Sample, span: tuple[float, float], target: str) -> Chart:
    """A strip of dots for each class, or a scatter plot of a numeric target."""
    shown = sample.take(np.arange(0, len(sample), 1 + len(sample) // MOST_DOTS))
    x, y, classes = shown.values[:, 0], shown.y, sample.classes
    if classes is None:
        room = 0.05 * np.ptp(sample.y) or 1
        chart = Chart("", target, span, (sample.y.min() - room, sample.y.max() + room), 900, 220)
        with chart.fixed() as ax:
            ax.plot(x, y, "o", color=BLUE, markersize=5, alpha=0.5)
    else:
        names = {"yticks": range(len(classes)), "yticklabels": [str(label)[:12] for label in classes]}
        chart = Chart("", "", span, (len(classes) - 0.5, -0.5), 900, 220, **names)
        height = y + np.random.default_rng(0).uniform(-0.3, 0.3, len(y))  # so that equal values show
        with chart.fixed() as ax:
            for i in range(len(classes)):
                marker = MARKERS[i % len(MARKERS)]
                ax.plot(x[y == i], height[y == i], marker, color=class_colour(i), markersize=6, alpha=0.7)
    return _aligned(chart, bottom=0.14)


def _aligned(chart: Chart, bottom: float) -> Chart:
    """The same margins for both charts, so that the threshold is one straight line through them."""
    with chart.fixed() as ax:
        ax.figure.set_layout_engine("none")
        ax.set_position((0.13, bottom, 0.85, 0.96 - bottom))
    return chart


def _describe(y: np.ndarray, sample: Sample, criterion: str) -> str:
    if sample.classes is None:
        return f"{len(y)} rows, mean {y.mean():.3g}, variance {impurity(y, criterion):.3g}"
    counts = np.bincount(y, minlength=len(sample.classes))
    parts = ", ".join(f"{n} {label}" for n, label in zip(counts, sample.classes, strict=True))
    return f"{parts}; {'Gini' if criterion == 'gini' else 'entropy'} {impurity(y, criterion):.3f}"
