import itertools

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import lecturelib as ll


@pytest.mark.parametrize("seed", range(5))
def test_true_error_on_bits_is_the_mean_over_every_corner(seed, T):
    problem, corners = ll.synthetic.bits(0.15, d=6), np.array(list(itertools.product([0, 1], repeat=6)))
    for tree in (ll.grow(*problem.sample(60, seed)), T):
        apart = np.mean(tree.predict(corners) != problem.target.predict(corners))
        assert problem.true_error(tree) == pytest.approx(0.15 + 0.7 * apart)


def test_true_error_on_the_plane_agrees_with_fresh_rows():
    problem = ll.synthetic.plane(0.1)
    tree, fresh = problem.with_truth(ll.grow(*problem.sample(100))), problem.sample(200_000, seed=1)
    for pruning in (tree, ll.prune.pessimistic(tree, 0.3).tree):
        assert pruning.holdout_errors == pytest.approx(pruning.error_rate(*fresh), abs=0.004)
    assert problem.true_error(problem.target) == pytest.approx(0.1)


def test_true_error_keeps_the_labels_that_scikit_learn_gave_its_tied_leaves():
    problem = ll.synthetic.plane()
    model = DecisionTreeClassifier(min_samples_leaf=2, random_state=0).fit(*problem.sample(60, 1))
    tree = ll.Tree.from_sklearn(model)
    assert "on_tie" in str(tree.to_dict())
    assert problem.true_error(tree) == pytest.approx(1 - model.score(*problem.sample(200_000, 9)), abs=0.004)


def test_a_sample_with_one_class_still_has_a_true_error():
    problem = ll.synthetic.plane(0)
    assert problem.true_error(ll.grow(problem.sample(2)[0], [1, 1])) == pytest.approx(0.45 * 0.7 + 0.55 * 0.3)


def test_folds_and_holdout_sets_share_out_every_row_once():
    X, y = ll.datasets.load("icu")
    assert sorted(i for _, (fold, _) in ll.folds(X, y, 7) for i in fold.index) == list(range(200))
    (rest, _), (held, labels) = ll.hold_out(X, y, 0.25)
    assert len(held) == 50 and sorted([*rest.index, *held.index]) == list(range(200))
    assert labels.equals(y[held.index])
