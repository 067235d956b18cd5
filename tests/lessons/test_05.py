from math import log

import pytest

import lecturelib as ll
from tests.widgets import sweep


def test_widgets(lesson):
    sweep(*lesson.widgets)


def test_the_bound_at_one_half(lesson):
    experts = ll.PruningExperts(lesson.T, beta=0.5)
    assert experts.bound() == pytest.approx(1.39, abs=0.005)  # the single leaf, with no loss and |P| = 1


def test_where_the_weight_comes_to_rest(lesson):
    X, y = ll.examples.lecture_rows()[1]
    experts, _ = lesson.losses(lesson.T, X.iloc[lesson.order], y.iloc[lesson.order])
    stop = {node.name: experts.stop_share(node) for node in lesson.T.nodes() if node.children}
    assert max(stop["X1"], stop["X2"], stop["X5"]) < 0.02 and stop["X6"] > 0.9
    assert stop["X3"] == pytest.approx(2 / 3, abs=0.02)
    assert experts.best_loss() == pytest.approx(16)


def test_running_values(lesson):
    def loss(y, values):
        return lesson.losses(lesson.grown, lesson.X, y, values=values)[0].loss

    assert loss(lesson.y, "label") < loss(lesson.y, "running") < loss(1 - lesson.y, "label") / 2


def test_real_data(lesson):
    real = lesson.real
    assert ll.prune.count_prunings(lesson.credit) == pytest.approx(2e8, rel=0.15)
    assert (real["our loss"] - real["best pruning"]).between(14, 32).all()
    assert (real["our loss"] < real["bound"]).all()
    for tree in (lesson.credit, lesson.credit.cut(0)):
        assert real["our loss"].max() < (tree.predict(lesson.stream[0]) != lesson.stream[1]).sum()


def test_exercises(lesson):
    assert ll.PruningExperts(lesson.T).predict_proba_one(lesson.row("100100"))[1] == 0.875
    bounds = [(16 * log(1 / beta) + 5 * log(2)) / (1 - beta) for beta in (0.1, 0.5, 0.9)]
    assert bounds == pytest.approx([44.8, 29.1, 51.5], abs=0.05)
    assert 2 * log(2 / 1.5) == pytest.approx(0.575, abs=5e-4)
