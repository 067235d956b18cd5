import pytest

import lecturelib as ll
from tests.widgets import sweep


def test_widgets(lesson):
    sweep(*lesson.widgets)


def test_overfitting(lesson):
    true = ll.prune.best_by_size(lesson.problem.with_truth(lesson.tree)).holdout_errors
    assert lesson.problem.target.n_nodes == 7
    assert 0.2 < min(true.values()) < min(true[1], true[lesson.tree.n_nodes]) - 0.05
    assert (min(true, key=true.get), round(true[15], 3)) == (15, 0.222)
    assert lesson.whole == pytest.approx(0.32, abs=0.015)
    assert lesson.best[-1] == pytest.approx(0.2, abs=0.01)


def test_icu(lesson):
    assert (lesson.outcome == "lived").sum() == 160
    assert lesson.sizes[lesson.on_unseen.argmin()] == 3
    assert lesson.on_unseen[-1] > lesson.on_unseen[0]


def test_exercises(lesson):
    cuts = [lesson.T.cut(names) for names in (["X5"], ["X3"], ["X2"], ["X2", "X3"])]
    assert [(tree.n_nodes, tree.errors) for tree in cuts] == [(9, 3), (9, 1), (7, 4), (3, 5)]
    clean = ll.synthetic.plane(noise=0)
    grown = [clean.with_truth(ll.grow(*clean.sample(25, seed))) for seed in range(50)]
    assert (
        sum(min(ll.prune.best_by_size(t).holdout_errors.values()) < t.holdout_errors - 1e-9 for t in grown)
        == 8
    )
