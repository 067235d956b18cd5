from math import ceil, sqrt

import pytest

import lecturelib as ll
from tests.widgets import sweep


def test_widgets(lesson):
    sweep(*lesson.widgets)


def test_the_bound(lesson):
    assert lesson.count_trees(13, 6) == 809_800_154 and lesson.count_trees(3, 10) == 42
    assert lesson.gamma(24**13, 20) == pytest.approx(1.061, abs=5e-4)
    assert all(lesson.count_trees(k, d) <= (4 * d) ** k for k in range(1, 30, 2) for d in (1, 2, 6))
    assert (lesson.failed <= lesson.bound).all()


def test_the_dial(lesson):
    assert list(lesson.changes().values()) == [13, 9, 1]
    at_root = ll.prune.pessimistic(lesson.T, 0.2887).steps[-1]
    assert lesson.T.with_root(at_root.node).outline() == "X1(X2(X5(1,0),1),1)" and at_root.action == "prune"
    assert 90 <= lesson.noisy.n_nodes <= 120
    assert all(ll.prune.gamma(s, 100, 10) > sqrt(s / 100) for s in range(3, 121, 2))
    assert ll.prune.pessimistic_bound(lesson.noisy, 10).tree.n_nodes == 1


def test_one_useless_test_survives_in_the_valley(lesson):
    trees = [ll.prune.pessimistic(lesson.noisy, c / 100).tree for c in range(61)]
    best = min(trees, key=lambda tree: tree.holdout_errors)
    assert best == trees[25] == trees[40]
    (useless,) = (v for v in best.nodes() if v.children and int(v.name[1:]) > 5)
    assert useless.name == "X8"
    (useful,) = (v for v in useless.children if v.children)
    assert useful.holdout_errors < useful.leaf_holdout_errors


def test_the_claims(lesson):
    kept, pruned = (lesson.steps[lesson.steps.step == kind] for kind in ("kept", "pruned"))
    assert kept.regret.max() < 0 < pruned.regret.max() < pruned.allowed.min()


def test_real_data(lesson):
    error = lesson.final.error_rate(*lesson.test)
    assert lesson.final.n_nodes < lesson.credit.n_nodes / 2
    assert error < min(tree.error_rate(*lesson.test) for tree in (lesson.credit, lesson.credit.cut(0)))
    assert sqrt(error * (1 - error) / 300) == pytest.approx(0.025, abs=0.002)


def test_exercises(lesson):
    rows = [ceil((lesson.gamma(809_800_154, 1, delta) / 0.1) ** 2) for delta in (0.05, 0.0005)]
    assert rows == [1211, 1441]
    around = [c + nudge for c in (0.2268, 0.2357, 0.2440) for nudge in (-1e-4, 1e-4)]
    assert [ll.prune.pessimistic(lesson.odd, c).tree.n_nodes for c in around] == [7, 1, 1, 5, 5, 1]
