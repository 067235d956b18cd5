"""The questions of sheets 8 and 9."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from ..theory import (
    Conjunction,
    Hypotheses,
    bit_rows,
    conjunctions,
    eliminate,
    every_literal,
    haussler_examples,
)
from ..theory.rectangles import sample_size
from .answers import THREE_PLACES, compare_table, insist, items, mapping, numbers
from .dice import Dice

K = 6  # bits, in sheet 8's problems
Examples = list[tuple[str, int]]


# Sheet 8
def random_conjunction(dice: Dice, k: int, r: int) -> Conjunction:
    return Conjunction(i * dice.pick([1, -1]) for i in dice.shuffled(range(1, k + 1))[:r])


def trace(examples: Examples) -> tuple[list[int], Conjunction]:
    h, mistakes = every_literal(K), []
    for t, (x, y) in enumerate(examples, 1):
        mistakes += [t] * (h(x) != y)
        h = eliminate(h, x, y)
    return mistakes, h


def stream_problem(dice: Dice) -> Examples:
    """Five positives and three negatives, of which the learner gets three wrong. Three literals last."""
    while True:
        target, rows = random_conjunction(dice, K, 2), dice.shuffled(bit_rows(K))
        chosen = [x for x in rows if target(x)][:5] + [x for x in rows if not target(x)][:3]
        examples = [(x, int(target(x))) for x in dice.shuffled(chosen)]
        if [len(part) for part in trace(examples)] == [3, 3]:
            return examples


def judge_mistakes(answer: Any, examples: Examples) -> None:
    wrong = set(numbers(answer, "the rounds")) ^ set(trace(examples)[0])
    hint = "Rounds count from 1, and the learner answers before it sees the label."
    insist(not wrong, f"You first part from the learner in round {min(wrong, default=0):g}. {hint}")


def judge_literals(answer: Any, examples: Examples) -> None:
    given = set(numbers(answer, "the literals"))
    insist(all(abs(i) in range(1, K + 1) for i in given), "Write 3 for x3 and -3 for ¬x3.")
    h = Conjunction(map(int, given))
    for t, (x, y) in enumerate(examples, 1):
        insist(h(x) or not y, f"Your conjunction says no to the positive example of round {t}.")
    insist(h == trace(examples)[1], "You have dropped a literal that no positive example contradicts.")


def judge_adversary(answer: Any, target: Conjunction) -> None:
    rows = items(answer, "the rows")
    insist(rows, "Give at least one row.")
    for x in rows:
        insist(isinstance(x, str) and x in bit_rows(K), f"A row is {K} bits in quotes, not {x!r:.40}.")
    mistakes, h = trace([(x, target(x)) for x in rows])
    for t in range(1, len(rows) + 1):
        insist(t in mistakes, f"The learner gets your row {t} right.")
    insist(h == target, "Each of those rows is a mistake, and the learner can still be caught again.")
    insist(len(rows) > K - len(target), "Each of those rows is a mistake, but one of them teaches too much.")


def doubt_cases(dice: Dice) -> Iterator[tuple[Examples, str]]:
    for k, n, _ in product((1, 2, 3, 4, 5), (0, 1, 2, 4, 8, 12), range(12)):
        rows, target = bit_rows(k), random_conjunction(dice, k, dice.roll(0, min(k, 4)))
        seen = [dice.pick(list(filter(target, rows))), *(dice.pick(rows) for _ in range(n))]
        yield [(x, int(target(x))) for x in dice.shuffled(seen)], dice.pick(rows)


def judge_possible(answer: Any, past: Examples, x: str) -> None:
    given, members = set(numbers(answer, "the labels")), conjunctions(len(x)).version_space(past).members
    insist(given <= {0, 1}, "A label is 0 or 1.")
    for y in (0, 1):
        witnesses = [h for h in members if h(x) == y]
        insist(witnesses or y not in given, f"No conjunction that fits these examples gives x the label {y}.")
        for h in witnesses:
            insist(y in given, f"You have overlooked the conjunction {h}, which fits these examples.")


# Sheet 9
def eight_rules() -> Hypotheses:
    literals = [(1,), (2,), (3,), (-1,), (1, 2), (1, 3), (2, 3), (2, -3)]
    return Hypotheses.of({str(h): h for h in map(Conjunction, literals)}, bit_rows(3))


def true_errors(problem: dict[str, Any]) -> dict[int, list[float]]:
    """For each member of the version space, by its number from 1."""
    H = eight_rules()
    chances = np.array([problem["D"][x] for x in H.inputs]) / 20
    errors = (H.answers != H.answers[H.names.index(problem["target"])]) @ chances
    members = H.version_space(problem["examples"]).members
    return {i + 1: [round(errors[i], 9)] for i, h in enumerate(H.names) if h in members}


def world_problem(dice: Dice) -> dict[str, Any]:
    """D in twentieths, and two examples that leave three hypotheses, each with a different true error."""
    H = eight_rules()
    while True:
        D, i = dict(zip(H.inputs, dice.shuffled([0, 1, 1, 2, 3, 3, 4, 6]), strict=True)), dice.roll(0, 7)
        rows = [x for x in dice.shuffled(H.inputs) if D[x]][:2]
        examples = [(x, int(H.answers[i, H.column(x)])) for x in rows]
        problem = {"H": dict(enumerate(H.names, 1)), "target": H.names[i], "D": D, "examples": examples}
        errors = [error for (error,) in true_errors(problem).values()]
        if len(errors) == len(set(errors)) == 3:
            return problem


def judge_version_space(answer: Any, problem: dict[str, Any]) -> None:
    right, given = true_errors(problem), mapping(answer)
    insist(set(given) <= set(problem["H"]), "Name each hypothesis by its number, from 1 to 8.")
    for i in problem["H"]:
        insist((i in given) == (i in right), f"Try hypothesis {i} on the examples again.")
    hint = "Add up D over the rows on which it disagrees with the target, seen or not."
    compare_table(given, right, {"the true error": hint}, THREE_PLACES, "of hypothesis {}")


def sizes_problem(dice: Dice) -> dict[str, Any]:
    return {"k": dice.roll(8, 40), "epsilon": dice.roll(2, 15) / 100, "delta": dice.roll(1, 10) / 100}


def judge_sizes(answer: Any, problem: dict[str, Any]) -> None:
    k, epsilon, delta = problem.values()
    right = {
        "conjunctions": haussler_examples(3**k, epsilon, delta),
        "rectangles": sample_size(epsilon, delta),
    }
    hint = "Use natural logarithms, and round up: m must meet the bound."
    compare_table(answer, {key: [m] for key, m in right.items()}, {"m": hint}, row="for {}")


def box_cases(dice: Dice) -> Iterator[tuple[list[Any], list[int]]]:
    for n, d, _ in product((1, 2, 3, 5, 12), (1, 2, 3), range(6)):
        points = [dice.rolls(d, -4, 9) for _ in range(n)]
        labels = [int(max(abs(a - b) for a, b in zip(p, points[0], strict=True)) <= 5) for p in points]
        order = dice.shuffled(range(n))
        yield [points[i] for i in order], [labels[i] for i in order]


def judge_box(answer: Any, points: list[Any], labels: list[int]) -> None:
    positives = [point for point, label in zip(points, labels, strict=True) if label]
    for j, side in enumerate(items(answer, "the box", len(points[0]))):
        low, high = numbers(side, f"side {j}", 2)
        for point in positives:
            insist(low <= point[j] <= high, f"Your box leaves out the positive point {point}.")
        insist({low, high} <= {point[j] for point in positives}, f"Side {j} could be drawn in further.")


def crowd_cases(dice: Dice) -> Iterator[tuple[list[Any]]]:
    for d, extra, _ in product((1, 2, 3), (1, 3), range(15)):
        yield (dice.shuffled(product(range(6), repeat=d))[: 2 * d + extra],)


def judge_impossible(answer: Any, points: list[Any]) -> None:
    labels = np.array(numbers(answer, "the labels", len(points)))
    insist(set(labels) <= {0, 1}, "Each label is 0 or 1.")
    insist(labels.any(), "A box far from every point gives those labels.")
    inside, outside = np.array(points)[labels == 1], np.array(points)[labels == 0]
    trapped = ((inside.min(axis=0) <= outside) & (outside <= inside.max(axis=0))).all(axis=1)
    insist(trapped.any(), "The tightest box around your positives gives exactly those labels.")


PROBLEMS: dict[str, Any] = {
    "8.1": stream_problem,
    "8.2": lambda dice: random_conjunction(dice, K, 3),
    "9.1": world_problem,
    "9.2": sizes_problem,
}
BY_HAND: dict[str, Any] = {
    "8.1a": judge_literals,
    "8.1b": judge_mistakes,
    "8.2": judge_adversary,
    "9.1": judge_version_space,
    "9.2": judge_sizes,
}
FUNCTIONS: dict[str, Any] = {
    "8.3": (doubt_cases, judge_possible),
    "9.3a": (box_cases, judge_box),
    "9.3b": (crowd_cases, judge_impossible),
}
