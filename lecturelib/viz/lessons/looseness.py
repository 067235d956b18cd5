"""Bounds, drawn against the failure rates that simulation finds."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ... import checks
from ...progress_bar import progress
from ...prune.bounds import deviation
from ...theory import Rate, World, failure_rate, haussler_bound, haussler_examples, hoeffding_bound
from ..chart import Chart
from ..controls import menu, slider
from ..live import Live
from ..picture import Picture, above, caption
from ..style import BLUE, GREY, INK, ORANGE, RED

WIDTH, HEIGHT, FLOOR = 880, 330, 3e-4
EPSILONS, DELTAS = np.arange(2, 17) / 40, [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4]
ABOVE: Any = {"loc": "lower center", "bbox_to_anchor": (0.5, 1), "ncols": 3, "borderaxespad": 0}


def _simulated(worlds: Mapping[str, World], simulate: Callable[[World], Any]) -> dict[str, Any]:
    """All the sampling is done here, once, so that a slider has only to count."""
    if (
        not isinstance(worlds, Mapping)
        or not worlds
        or not all(isinstance(w, World) for w in worlds.values())
    ):
        raise ValueError("worlds must map one or more names to a World each")
    return {name: simulate(worlds[name]) for name in progress(list(worlds), "simulating")}


def _chance_chart(xlabel: str, most: float, *key: tuple[str, str, str]) -> Chart:
    chart = Chart(xlabel, "chance", (0, most), (FLOOR, 1.3), WIDTH, HEIGHT, yscale="log")
    return chart.key(*key, **ABOVE)


def with_bars(chart: Chart, x: Any, found: Rate, colour: str = BLUE, marker: str = "o") -> str:
    """A rate of 0 has no place on a log scale. The one next to the dots shows as a bar from the floor."""
    seen = found.rate > 0
    barred = np.convolve(seen, [1, 1, 1], "same") > 0
    bars = chart.segments(
        x[barred], np.maximum(found.low[barred], FLOOR), x[barred], found.high[barred], colour, 2
    )
    return bars + chart.dots(x[seen], found.rate[seen], colour, 3.5, marker)


def mistakes_widget(
    worlds: Mapping[str, World],
    learner: Callable[..., np.ndarray],
    bound: int,
    rounds: int = 100,
    trials: int = 2000,
) -> Live:
    """`learner(world, rounds, trials)` says where each run erred, as `theory.halving_mistakes` does."""
    checks.whole("bound", bound, 1, 1000)
    totals = _simulated(worlds, lambda world: learner(world, rounds, trials).cumsum(axis=1, dtype=np.int32))
    j = np.unique(np.linspace(0, 3 * bound, 46).round())
    key = [("runs with more than j mistakes", BLUE, "o"), ("the bound: no runs from here on", RED, "--")]
    chart = _chance_chart("mistakes, j", j[-1], *key)

    def view(seen: int, name: str) -> Picture:
        made = totals[name][:, seen - 1]
        words = (
            f"Mistakes by round {seen}: {made.mean():.1f} on average, {made.max()} at most.\n"
            f"Runs with more than {bound}: {failure_rate(made > bound)} of {trials:,}."
        )
        marks = chart.vline(bound, RED), with_bars(chart, j, failure_rate(made[:, None] > j))
        plot = chart.picture(*marks, alt="The share of runs with more than j mistakes, beside the bound.")
        return above(caption(words, WIDTH, 2, bold=True), plot)

    stops = np.unique(np.linspace(1, rounds, 100).round().astype(int))
    return Live(view, seen=slider("rounds", stops), name=menu("world", worlds))


def haussler_widget(
    worlds: Mapping[str, World], epsilon: float = 0.1, delta: float = 0.2, trials: int = 2000
) -> Live:
    """How often a hypothesis with error over ε outlives m examples, and how often none at all does."""
    checks.between("epsilon", epsilon)
    checks.between("delta", delta)
    epsilons, deltas = sorted({*EPSILONS.tolist(), epsilon}), sorted({*DELTAS, delta})

    def simulate(world: World) -> tuple[np.ndarray, np.ndarray]:
        lived = world.lifetimes(max(haussler_examples(len(world.H), epsilons[0], deltas[0]), 100), trials)
        # Worst first, so that column b holds the longest life among the b worst hypotheses.
        order = np.argsort(-world.true_errors)
        return np.insert(np.maximum.accumulate(lived[:, order], axis=1), 0, -1, axis=1), lived.max(axis=1)

    lives, m = _simulated(worlds, simulate), np.arange(0, 101, 2)
    key = [
        ("Haussler's bound", INK, "-"),
        ("a bad hypothesis survives", BLUE, "o"),
        ("nothing survives", ORANGE, "s"),
    ]
    chart = _chance_chart("examples, m", int(m[-1]), *key)

    def view(epsilon: float, delta: float, name: str) -> Picture:
        size, (worst, longest) = len(worlds[name].H), lives[name]
        n_bad = (worlds[name].true_errors > epsilon).sum()
        bad, enough = worst[:, n_bad], haussler_examples(size, epsilon, delta)
        too_few = (failure_rate(bad[:, None] >= np.arange(enough + 1)).rate > delta).sum()
        found = too_few if too_few <= enough else "more"
        words = (
            f"{n_bad} of {size} are bad. Examples needed: bound {enough}, simulation {found}.\n"
            f"With {enough}: bad survivors in {failure_rate(bad >= enough).rate:.1%} of runs, "
            f"no survivors at all in {failure_rate(longest < enough).rate:.1%}."
        )
        marks = [
            chart.hline(delta) + chart.text(int(m[-1]), 1.4 * delta, "δ", GREY, "end") + chart.vline(enough),
            chart.line(m, haussler_bound(size, epsilon, m), INK),
            with_bars(chart, m, failure_rate(bad[:, None] >= m)),
        ]
        if longest.min() < m[-1]:
            marks.append(with_bars(chart, m[:-1] + 1, failure_rate(longest[:, None] <= m[:-1]), ORANGE, "s"))
        plot = chart.picture(
            *marks, alt="Simulated failure rates against the sample size, with Haussler's bound."
        )
        return above(caption(words, WIDTH, 2, bold=True), plot)

    return Live(
        view,
        epsilon=slider("ε", epsilons, epsilon, 260),
        delta=slider("δ", deltas, delta, 240),
        name=menu("world", worlds),
    )


def hoeffding_widget(
    worlds: Mapping[str, World],
    sizes: Iterable[int] = (25, 50, 100, 200, 400, 800),
    start: int = 200,
    trials: int = 2000,
) -> Live:
    """How often some hypothesis's observed error is more than ε from its true error."""
    size = slider("examples, m", sizes, start)
    gaps = _simulated(worlds, lambda world: {m: world.largest_gaps(m, trials) for m in size.stops})
    epsilons, fine = np.arange(1, 46) / 100, np.arange(1, 181) / 400
    chart = _chance_chart(
        "ε", epsilons[-1], ("the bound", INK, "-"), ("some hypothesis is misjudged by more than ε", BLUE, "o")
    )

    def view(m: int, name: str) -> Picture:
        count, gap = len(worlds[name].H), gaps[name][m]
        promised, found = deviation(np.log(count), m, 0.05), np.quantile(gap, 0.95, method="higher")
        words = (
            f"|H| = {count:,}. The bound: in 95% of samples, no gap is over {promised:.3f}.\n"
            f"The simulation: in 95% of samples, no gap is over {found:.3f}."
        )
        marks = [
            chart.hline(0.05) + chart.text(epsilons[-1], 0.07, "5%", GREY, "end"),
            chart.line(fine, [hoeffding_bound(count, epsilon, m) for epsilon in fine], INK),
            with_bars(chart, epsilons, failure_rate(gap[:, None] > epsilons)),
        ]
        plot = chart.picture(
            *marks, alt="The chance of a large gap between observed and true error, with its bound."
        )
        return above(caption(words, WIDTH, 2, bold=True), plot)

    return Live(view, m=size, name=menu("world", worlds))
