"""The questions of sheet 10. Each is checked by another route than the one that the student takes."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from .answers import THREE_PLACES, compare_table, insist, mapping, near, numbers
from .dice import Dice

WEATHER = {"sky": ["sun", "cloud", "rain"], "wind": ["calm", "windy"], "air": ["dry", "damp"]}


def bayes_problem(dice: Dice) -> tuple[list[dict[str, str]], dict[str, str]]:
    """Ten days, on which every value is seen; and a new day, for which exactly one count is 0."""

    def day() -> dict[str, str]:
        return {column: dice.pick(values) for column, values in WEATHER.items()}

    while True:
        rows, new = [day() | {"cycled": y} for y in dice.shuffled(["yes"] * 6 + ["no"] * 4)], day()
        seen = {(row[column], row["cycled"]) for row in rows for column in WEATHER}
        zeros = sum(pair not in seen for pair in product(new.values(), ["yes", "no"]))
        if zeros == 1 and len({value for value, _ in seen}) == 7:
            return rows, new


def judge_bayes(answer: Any, problem: Any) -> None:
    from sklearn.naive_bayes import CategoricalNB

    rows, new = problem
    *X, x = ([values.index(row[column]) for column, values in WEATHER.items()] for row in [*rows, new])
    model = CategoricalNB(alpha=1).fit(X, [row["cycled"] for row in rows])
    no, yes = np.exp(model.predict_joint_log_proba([x])[0])
    hint = "Add 1 to each count, and the number of the column's values to each total. Leave the prior alone."
    compare_table(answer, {"yes": [yes], "no": [no]}, {"the product": hint}, THREE_PLACES / 5, "for {}")


def random_chain(dice: Dice, units: int) -> tuple[list[tuple[float, float]], float, int]:
    """Each unit's weight and bias; the input; and the target."""
    layers = [(dice.roll(8, 25) * dice.pick([1, -1]) / 10, dice.roll(-9, 9) / 10) for _ in range(units)]
    return layers, dice.pick([-1, -0.5, 0.5, 2]), dice.roll(0, 1)


def outputs(layers: Any, x: Any) -> list[Any]:
    return [x := 1 / (1 + np.exp(-(w * x + bias))) for w, bias in layers]


def slopes(layers: Any, x: float, t: int) -> np.ndarray:
    """The loss's slope in every weight and bias, found by nudging each in turn."""

    def loss(nudge: np.ndarray) -> float:
        return (t - outputs(layers + nudge.reshape(-1, 2), x)[-1]) ** 2 / 2

    return np.reshape([(loss(h) - loss(-h)) / 2e-6 for h in 1e-6 * np.eye(2 * len(layers))], (-1, 2))


def chain_problem(dice: Dice) -> Any:
    """Two units, the first with an error large enough to show in four decimals."""
    while abs(slopes(*(chain := random_chain(dice, 2)))[0, 1]) < 0.01:
        pass
    return chain


def judge_step(answer: Any, chain: Any) -> None:
    (layers, x, _), slope = chain, slopes(*chain)
    right = np.column_stack([outputs(layers, x), -slope[:, 1], np.array(layers)[:, 0] - 0.9 * slope[:, 0]])
    given = {j: numbers(row, f"the row of unit {j}", 3) for j, row in mapping(answer).items()}
    hints = {
        "the output": "Work forward from x, and add the bias before the sigmoid.",
        "the error": "Mind the sign, and the factor o(1 - o). An error goes back along the old weight.",
        "the new weight": "The change is the rate, times the unit's error, times the unit's input.",
    }
    # In the order of the working, so that the slip that is named is the one that caused the others.
    for i, (heading, units) in enumerate(zip(hints, [(1, 2), (2, 1), (2, 1)], strict=True)):
        column, wanted = {j: row[i] for j, row in given.items()}, {j: [right[j - 1, i]] for j in units}
        compare_table(column, wanted, {heading: hints[heading]}, THREE_PLACES / 3, "of unit {}")


def judge_slopes(answer: Any, layers: Any, x: float, t: int) -> None:
    given, right = numbers(answer, "the slopes", len(layers)), slopes(layers, x, t)[:, 0]
    for i in reversed(range(len(layers))):
        hint = "Its sign is wrong." if near(-given[i], right[i]) else "Those after it, if any, are right."
        insist(near(given[i], right[i]), f"The slope for the weight of unit {i + 1} is wrong. {hint}")


def line_cases(dice: Dice) -> Iterator[tuple[list[int], ...]]:
    for n, _ in product((2, 3, 5, 10), range(5)):
        if len(set(x := dice.rolls(n, -3, 9))) > 1:
            yield list(x), list(dice.rolls(n, -3, 9)), list(dice.rolls(n, 1, 4))


def judge_line(answer: Any, x: list[int], y: list[int], counts: list[int]) -> None:
    intercept, slope = numbers(answer, "the intercept and the slope", 2)
    residuals = counts * (np.array(y) - intercept - slope * np.array(x))
    insist(near(residuals.mean(), 0, 1e-6), "Moving your line up or down would lower its squared error.")
    insist(near(np.mean(residuals * x), 0, 1e-6), "Turning your line would lower its squared error.")


PROBLEMS: dict[str, Any] = {"10.1": bayes_problem, "10.2": chain_problem}
BY_HAND: dict[str, Any] = {"10.1": judge_bayes, "10.2": judge_step}
FUNCTIONS: dict[str, Any] = {
    "10.3": (lambda dice: [random_chain(dice, n) for n in (1, 2, 3, 5) for _ in range(5)], judge_slopes),
    "10.4": (line_cases, judge_line),
}
