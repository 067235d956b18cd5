import pytest

import lecturelib as ll
from lecturelib.examples import bit, leaf
from tests.widgets import sweep

FIGURE_10_2 = "X1(X2(X5(1,0),1),1)"


def test_widgets(lesson):
    sweep(*lesson.widgets)


def test_the_order_matters(lesson):
    assert (lesson.up.tree.outline(), lesson.up.tree.holdout_errors) == ("A(0,1)", 0)
    assert (lesson.down.tree.n_nodes, lesson.down.tree.holdout_errors) == (1, 4)
    assert lesson.T.node("X3").holdout_errors == 3


def test_margins(lesson):
    assert [lesson.with_margin(lesson.T, margin).tree.n_nodes for margin in (1, 2)] == [7, 1]
    verdicts = {step.node.name: step.verdict for step in lesson.with_margin(lesson.T, 2).steps}
    assert (verdicts["X2"], verdicts["X1"]) == ((5, "<=", 4 + 2), (7, "<=", 7 + 2))
    none, small, large = (lesson.by_margin[margin] for margin in (0, 1, 8))
    true_error = lesson.problem.true_error
    assert small.n_nodes < none.n_nodes
    assert true_error(small) <= true_error(none) + 1e-12 < true_error(large)


def test_the_size_of_the_holdout_set(lesson):
    means = lesson.errors.mean(axis=1)
    assert means[0] > lesson.problem.true_error(lesson.noisy)
    assert means[-1] == pytest.approx(lesson.best, abs=0.003)
    cost = dict(zip(lesson.shares, lesson.cost.mean(axis=1), strict=True))
    assert cost[0.33] < min(cost.values()) + 0.01
    assert min(cost[0.03], cost[0.9]) > cost[0.33] + 0.04


def test_credit(lesson):
    mean = lesson.credit.groupby("tree").mean()
    test, pruned = mean["test error"], mean.loc["pruned"]
    assert test["pruned"] < test["a single leaf"] < test["unpruned"]
    assert abs(test["pruned"] - test["pruned, with raising"]) < 0.01
    assert pruned["nodes"] / mean.loc["unpruned", "nodes"] == pytest.approx(0.25, abs=0.05)
    assert pruned["holdout error"] < pruned["test error"] - 0.03


def test_exercises(lesson):
    stump = ll.Tree.from_dict(bit("A", leaf((9, 1), (1, 3)), leaf((1, 2), (3, 0))))
    assert ll.prune.reduced_error(stump).steps[0].verdict == (3, "<=", 6)
    peeked = ll.Tree.from_dict(bit("A", leaf((1, 3), (1, 3)), leaf((3, 0), (3, 0))))
    assert ll.prune.reduced_error(peeked).steps[0].verdict == (3, "<=", 1)

    def flipped(j):
        spec = lesson.T.to_dict()
        spec["branches"]["0"]["branches"]["0"]["branches"]["1"]["holdout"] = {0: 3 - j, 1: j}
        return ll.prune.reduced_error(ll.Tree.from_dict(spec))

    assert [flipped(j).tree.outline() == FIGURE_10_2 for j in range(4)] == [True, True, False, False]
    assert flipped(1).steps[-1].verdict == (6, "<=", 5)
    assert ll.prune.reduced_error(lesson.T, *lesson.training).tree.n_nodes == 13

    def scaled_rule(node):
        return ll.prune.reduced_error_rule(node, 0.5 * sum(node.holdout) ** 0.5)

    scaled = ll.prune.bottom_up(lesson.T, scaled_rule)
    assert scaled.tree.outline() == FIGURE_10_2
    assert scaled.steps[1].verdict == (4, "<=", 3.5)
