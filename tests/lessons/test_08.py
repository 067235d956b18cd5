import numpy as np
import pytest

import lecturelib as ll
from lecturelib.examples import bit, leaf
from lecturelib.prune import Verdict, cost_complexity_path
from tests.widgets import sweep


def test_widgets(lesson):
    sweep(*lesson.widgets)


def test_the_bills_and_links_of_t(lesson):
    assert lesson.bills.drop(columns="errors").idxmin().tolist() == [7, 5, 5, 1, 1]
    assert lesson.bills["α = 1"][[1, 4, 5]].tolist() == [6, 6, 6]
    assert lesson.least[2] == lesson.least[1] == 5
    assert lesson.g(lesson.T.root) == 5 / 6
    assert [lesson.links(lesson.T.cut("X3"))[name] for name in ("X1", "X6")] == [1, 1]


def test_the_noisy_tree(lesson):
    path, choice = lesson.path, lesson.choice
    assert lesson.problem.target.n_leaves == 6
    assert path.n_leaves[path.index_at([0, 1])].tolist() == [73, 8]
    assert choice.tree.n_leaves == 8 and choice.best == choice.within_one_se
    assert choice.cv_error[choice.best] == pytest.approx(0.170)
    assert lesson.problem.true_error(choice.tree) == pytest.approx(0.275)
    assert path.n_leaves[path.holdout_errors.argmin()] == 7
    laplace, two, eight = (ll.prune.minimum_error(lesson.noisy, m).tree for m in (None, 2, 8))
    assert laplace.n_nodes == two.n_nodes == 75
    assert (lesson.noisy.n_nodes, lesson.problem.target.n_nodes) == (147, 11)
    assert eight.holdout_errors < two.holdout_errors


def test_the_one_se_rule_is_smaller_and_steadier_but_no_better(lesson):
    groups = lesson.picks.groupby("choice")
    error, leaves, spread = groups["true error"].mean(), groups.leaves.mean(), groups.leaves.std()
    assert error["one-SE rule"] == pytest.approx(error["least"], abs=0.005)
    assert error["least"] < error["best on the path"] + 0.02 < error["α = 0"] - 0.08
    assert leaves["one-SE rule"] < leaves["least"] and spread["one-SE rule"] < spread["least"]


def test_real_data(lesson):
    grown, pruned = (tree.error_rate(*lesson.test) for tree in (lesson.credit.original, lesson.credit.tree))
    assert lesson.credit.original.n_leaves == 137 and pruned < grown
    assert np.sqrt(pruned * (1 - pruned) / 300) == pytest.approx(0.025, abs=0.001)
    assert lesson.mpg.cv_error[: lesson.mpg.within_one_se].max() < 1.25 * lesson.mpg.cv_error.min()
    assert lesson.ours == pytest.approx(lesson.theirs)


def test_exercises_by_hand():
    path = cost_complexity_path(
        ll.Tree.from_dict(bit("A", leaf((8, 0)), bit("B", leaf((0, 6)), leaf((2, 0)))))
    )
    assert (path.alphas.tolist(), path.n_leaves.tolist()) == ([0, 2, 4], [3, 2, 1])
    stump = ll.Tree.from_dict(bit("A", leaf((10, 0)), leaf((7, 3))))
    assert cost_complexity_path(stump).n_leaves.tolist() == [1]
    by_gini = cost_complexity_path(stump, "gini")
    assert [*by_gini.alphas, *by_gini.costs] == pytest.approx([0, 0.9, 4.2, 5.1])


def test_copied_rows_fool_cross_validation(lesson):
    copies = [part.iloc[np.arange(2000) // 10] for part in lesson.rows]
    choice = ll.prune.cost_complexity_cv(ll.grow(*copies), *copies)
    assert choice.path.alphas == pytest.approx(10 * lesson.path.alphas)
    assert choice.tree.n_leaves >= 70


def test_both_rules_as_leaf_costs(lesson):
    def pruned_by(cost):
        total = ll.prune.leaf_sum(cost)
        return ll.prune.bottom_up(lesson.noisy, lambda v: Verdict(cost(v), "<=", total(v))).tree

    assert pruned_by(lambda v: v.leaf_errors + 0.55) == ll.prune.cost_complexity(lesson.noisy, 0.55).tree
    laplace = pruned_by(lambda v: v.leaf_errors + (v.rows - 2 * v.leaf_errors) / (v.rows + 2))
    assert laplace == ll.prune.minimum_error(lesson.noisy).tree
