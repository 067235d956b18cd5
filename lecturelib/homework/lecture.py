"""The questions of sheets 1 to 5. Problems are drawn until one shows what its question is about."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import exp, inf
from typing import Any

from .. import prune
from ..experts import PruningExperts
from ..node import Node, upward
from ..tree import Tree
from .answers import THREE_PLACES, compare_table, insist, mapping, near, number, numbers
from .dice import Dice
from .trees import closest_call, compare_pruning, hand_trees, n_pruned, pruned, trial_trees, untied

C, COPIES, BETA = 0.4, 10, 0.5  # as sheets 4, 3 and 5 state them
STALE = "You would get this by judging a node by its original subtree, or by starting at the root."
SO_FAR = "Use the subtree as pruned so far, not as drawn."
Row = dict[str, int]


def inner_upward(tree: Tree) -> list[Node]:
    return [node for node in upward(tree.root) if node.children]


# Sheet 1
def counting_tree(dice: Dice) -> Tree:
    return next(tree for tree in hand_trees(dice, 7, 9) if prune.count_prunings(tree) >= 19)


def judge_counting(answer: Any, tree: Tree) -> None:
    right = {v.name: (v.leaf_errors, prune.count_prunings(tree.with_root(v))) for v in inner_upward(tree)}
    hints = {
        "the errors as a leaf": "Which class does the node answer, and how many of its rows disagree?",
        "the number of prunings": "The two sides are pruned independently. And the node itself may be cut.",
    }
    compare_table(answer, right, hints)


def judge_census(answer: Any, tree: Tree) -> None:
    right, given = Counter(p.n_nodes for p in prune.all_prunings(tree)), mapping(answer)
    for size in [*sorted(right), *given]:
        insist(near(number(given.get(size, 0)), right[size]), f"The count for size {size} is wrong.")


# Sheet 2
def holdout_slips(tree: Tree, margin: float = 0) -> dict[str, prune.Pruning]:
    def peeking(node: Node) -> prune.Verdict:
        below = sum(min(u.holdout or [0]) for u in upward(node) if u.is_leaf)
        return prune.Verdict(min(node.holdout or [0]), "<=", below + margin)

    peeked = "You would get this by taking labels from the holdout rows."
    rule = partial(prune.reduced_error_rule, margin=margin)
    return {STALE: prune.top_down(tree, rule), peeked: prune.bottom_up(tree, peeking)}


def holdout_tree(dice: Dice) -> Tree:
    """Three of six nodes go, one on a tie; the wrong order and the wrong labels each give another result."""

    def suits(tree: Tree) -> bool:
        right = prune.bottom_up(tree, prune.reduced_error_rule)
        if n_pruned(right) != 3 or closest_call(right) > 0 or right.tree.n_nodes < 5:
            return False
        return len({right.tree, *(slip.tree for slip in holdout_slips(tree).values())}) == 3

    return next(filter(suits, hand_trees(dice, 6, 7, holdout=4)))


def judge_holdout_counts(answer: Any, tree: Tree) -> None:
    steps = prune.reduced_error(tree).steps
    right = {step.node.name: (step.verdict.left, step.verdict.right) for step in steps}
    labels = "Training rows choose the labels; holdout rows only score them."
    compare_table(
        answer, right, {"the errors as a leaf": labels, "the subtree's errors": f"{SO_FAR} {labels}"}
    )


def judge_holdout(answer: Any, tree: Tree, margin: float = 0) -> None:
    right = prune.bottom_up(tree, partial(prune.reduced_error_rule, margin=margin))
    if pruned(tree, answer) != right.tree:
        compare_pruning(answer, right, holdout_slips(tree, margin))


def holdout_cases(dice: Dice) -> list[tuple[Tree, int]]:
    return [(tree, margin) for tree in trial_trees(dice, 3, holdout=3, widest=3) for margin in (0, 1)]


# Sheet 3
def srm_scores(tree: Tree) -> dict[int, float]:
    errors = prune.best_by_size(tree).errors
    return {k: prune.srm_score(COPIES * e, k, COPIES * tree.root.rows) for k, e in errors.items()}


def size_tree(dice: Dice) -> Tree:
    """Two prunings tie for the best of 7 nodes, and the penalty clearly picks a middling size."""

    def suits(tree: Tree) -> bool:
        if len(set(prune.best_by_size(tree).errors.values())) < 5:  # useless tests would make it too easy
            return False
        errors = sorted(p.errors for p in prune.all_prunings(tree) if p.n_nodes == 7)
        if len(errors) < 3 or not errors[0] == errors[1] < errors[2]:
            return False
        first, second = sorted((score, k) for k, score in srm_scores(tree).items())[:2]
        return 1 < first[1] < 11 and second[0] - first[0] > 0.004

    return next(filter(suits, hand_trees(dice, 5, 9)))


def judge_least_errors(answer: Any, tree: Tree) -> None:
    right = {size: [errors] for size, errors in prune.best_by_size(tree).errors.items()}
    hint = "Try every way to share the nodes between the two sides, a single leaf on either side included."
    compare_table(answer, right, {"the least errors": hint}, row="for size {}")


def judge_best_of_seven(answer: Any, tree: Tree) -> None:
    theirs = pruned(tree, answer)
    insist(theirs.n_nodes == 7, f"Your pruning has size {theirs.n_nodes}, not 7. Leaves count as nodes.")
    best = theirs.errors == prune.best_by_size(tree).errors[7]
    insist(best, f"Yours makes {theirs.errors} training errors. Another of 7 nodes makes fewer.")


def judge_srm(answer: Any, tree: Tree) -> None:
    scores, size = srm_scores(tree), number(answer)
    insist(size in scores, f"No pruning has {size:g} nodes.")
    hint = "Another size scores less. The errors and m have both grown, and the first term is a rate."
    insist(scores[int(size)] == min(scores.values()), hint)


def budget_cases(dice: Dice) -> list[tuple[Tree, int]]:
    return [(tree, int(tree.root.leaf_errors) + 1) for tree in trial_trees(dice, 4, widest=3)]


def judge_budgets(answer: Any, tree: Tree, most: int) -> None:
    errors = prune.best_by_size(tree).errors
    for e, size in enumerate(numbers(answer, "the table", most + 1)):
        right = min((k for k in errors if errors[k] <= e), default=inf)
        missed = "A smaller pruning fits that budget. Can a child get none of it? Can the node be a leaf?"
        hint = missed if size > right else "No pruning so small fits that budget. Do the children share it?"
        insist(near(size, right), f"The entry for e = {e} is wrong. {hint}")


# Sheet 4
def pessimistic_slips(tree: Tree, c: float) -> dict[str, prune.Pruning]:
    printed = "You would get this by putting all n rows under the square root, in place of n_v."
    return {
        STALE: prune.top_down(tree, partial(prune.pessimistic_rule, c=c)),
        printed: prune.pessimistic(tree, c, as_printed=True),
    }


def pessimistic_tree(dice: Dice) -> Tree:
    """Two of five nodes go, no call is close, and stale counts and the printed n each give another result."""

    def suits(tree: Tree) -> bool:
        right = prune.pessimistic(tree, C)
        if n_pruned(right) != 2 or closest_call(right) < 0.005 or right.tree.n_nodes < 5:
            return False
        return all(slip.tree != right.tree for slip in pessimistic_slips(tree, C).values())

    return next(filter(suits, hand_trees(dice, 5, 12)))


def judge_pessimistic_sides(answer: Any, tree: Tree) -> None:
    steps = prune.pessimistic(tree, C).steps
    right = {step.node.name: (step.node.n_nodes, step.verdict.left, step.verdict.right) for step in steps}
    hints = {
        "s": f"Count leaves and inner nodes alike. {SO_FAR}",
        "the left side": "It is a rate among the rows that reach the node.",
        "the right side": f"Both terms divide by the rows that reach the node. {SO_FAR}",
    }
    compare_table(answer, right, hints, THREE_PLACES)


def judge_pessimistic(answer: Any, tree: Tree, c: float = C) -> None:
    right = prune.pessimistic(tree, c)
    if pruned(tree, answer) != right.tree:
        compare_pruning(answer, right, pessimistic_slips(tree, c))


def pessimistic_cases(dice: Dice) -> Iterator[tuple[Tree, float]]:
    for tree in trial_trees(dice, 9, widest=3):
        for c in (0, dice.roll(10, 60) / 100):
            if c == 0 or closest_call(prune.pessimistic(tree, c)) > 1e-9:  # rounding must decide nothing
                yield tree, c


# Sheet 5
def random_row(dice: Dice, tree: Tree) -> Row:
    return {column: dice.roll(0, 1) for column in tree.columns}


def random_rounds(dice: Dice, tree: Tree, n: int) -> list[tuple[Row, int]]:
    return [(random_row(dice, tree), dice.roll(0, 1)) for _ in range(n)]


def after(tree: Tree, rounds: list[tuple[Row, int]], beta: float) -> PruningExperts:
    experts = PruningExperts(tree, beta)
    for x, y in rounds:
        experts.learn_one(x, y)
    return experts


def experts_problem(dice: Dice) -> tuple[Tree, list[tuple[Row, int]], Row]:
    """Four tests and four rounds; then a row whose path holds three tests, and changes label twice."""
    trees = hand_trees(dice, 4, 9)
    while True:
        tree = next(trees)
        rounds, x = random_rounds(dice, tree, 4), random_row(dice, tree)
        experts = after(tree, rounds, BETA)
        path = experts.path(x)
        changes = sum(u.label != v.label for u, v in pairwise(path))
        charged = sum(experts.log_weight[u.id] < 0 for u in path)
        if len(path) == 4 and changes >= 2 and charged >= 3 and len({str(row) for row, _ in rounds}) == 4:
            return tree, rounds, x


def judge_weights(answer: Any, problem: Any) -> None:
    tree, rounds, _ = problem
    experts = after(tree, rounds, BETA)
    right = {
        v.name: (exp(experts.log_weight[v.id]), exp(experts.log_total[v.id])) for v in inner_upward(tree)
    }
    hints = {
        "WEIGHT": "A node pays only for rows that pass through it, and only when its own label is wrong.",
        "the sum over prunings": "Leaves have WEIGHTs too, and at a leaf the lemma has no factor of a half.",
    }
    compare_table(answer, right, hints, THREE_PLACES)


def judge_vote(answer: Any, tree: Tree, rounds: Any, x: Any, beta: float, within: float = 1e-7) -> None:
    r, right = number(answer), after(tree, rounds, beta).predict_proba_one(x)[1]
    if near(r, right, within):
        return
    insist(0 <= r <= 1, "r is a weighted mean of 0s and 1s, so it lies between them.")
    insist(not near(r, 1 - right, within), "That is the share of the weight that says 0.")
    insist(rounds, "r is wrong before any round is played, so look at the priors and the labels.")
    paid = "Every node, leaves included, pays for each past row that it saw and got wrong."
    insist(False, f"r is wrong. {paid} WPRED differs from WEIGHT only on the path of x.")


def vote_cases(dice: Dice) -> Iterator[tuple[Any, ...]]:
    for tree in filter(untied, trial_trees(dice, 9)):
        for n in (0, 1, 5):
            yield tree, random_rounds(dice, tree, n), random_row(dice, tree), dice.pick([0.2, 0.5, 0.75])


PROBLEMS: dict[str, Any] = {
    "1.1": counting_tree,
    "2.1": holdout_tree,
    "3.1": size_tree,
    "4.1": pessimistic_tree,
    "5.1": experts_problem,
}
BY_HAND: dict[str, Any] = {
    "1.1": judge_counting,
    "2.1a": judge_holdout_counts,
    "2.1b": judge_holdout,
    "3.1a": judge_least_errors,
    "3.1b": judge_best_of_seven,
    "3.1c": judge_srm,
    "4.1a": judge_pessimistic_sides,
    "4.1b": judge_pessimistic,
    "5.1a": judge_weights,
    # Part (a) allows three decimals, and dividing by a small total magnifies their rounding.
    "5.1b": lambda answer, p: judge_vote(answer, p[0], p[1], p[2], BETA, within=0.008),
}
FUNCTIONS: dict[str, Any] = {
    "1.2": (lambda dice: [(tree,) for tree in trial_trees(dice, 3, widest=3)], judge_census),
    "2.2": (holdout_cases, judge_holdout),
    "3.2": (budget_cases, judge_budgets),
    "4.2": (pessimistic_cases, judge_pessimistic),
    "5.2": (vote_cases, judge_vote),
}
