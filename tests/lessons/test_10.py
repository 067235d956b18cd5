import re
from collections import Counter

import nbformat
import numpy as np
import pytest
from scipy import stats

import lecturelib as ll
from tests.refresh import NOTEBOOKS
from tests.widgets import sweep

SCALE = ["unpruned", "a single leaf"]


def test_widgets(lesson):
    sweep(*lesson.widgets)


def test_the_widget_and_the_table_agree(lesson):
    for data, signs in lesson.signs.items():
        assert f"{(signs != 0).sum()} of 13 intervals" in lesson.widgets[1].view(data, "unpruned").alt


def test_the_relabelled_tree_is_the_experts_vote(lesson):
    problem = ll.synthetic.plane()
    growing, holdout, (X, _) = (problem.sample(200, seed) for seed in range(3))
    experts = ll.PruningExperts(tree := ll.grow(*growing))
    for row, label in zip(holdout[0].to_dict("records"), holdout[1], strict=True):
        experts.learn_one(row, label)
    votes = [experts.predict_one(row) for row in X.to_dict("records")]
    assert list(lesson.experts_vote(tree, growing, holdout).predict(X)) == votes != list(tree.predict(X))


def test_one_split(lesson):
    wins = Counter(method for methods in lesson.winners.values() for method in methods)
    assert (len(wins), max(wins.values()), len(lesson.test[1])) == (6, 2, 64)


def test_the_lemma():
    J, rho, rng = 10, 0.2, np.random.default_rng(0)
    d = rng.multivariate_normal(np.zeros(J), rho + (1 - rho) * np.eye(J), 40_000)
    assert d.mean(axis=1).var() == pytest.approx((1 / J + 1 / 4) * d.var(axis=1, ddof=1).mean(), rel=0.03)


def test_false_alarms(lesson):
    uncorrected = list(lesson.false_alarms["uncorrected"].values())
    assert uncorrected == sorted(uncorrected)
    assert uncorrected[-1] == pytest.approx(0.5, abs=0.05)
    assert lesson.false_alarms["corrected"]["r = 10"] == pytest.approx(0.1, abs=0.02)


def test_made_up_problems(lesson):
    error, nodes = (lesson.means(lesson.made_up, column) for column in ("error", "nodes"))
    for data in ("noisy bits", "noisy plane"):
        assert error[data]["unpruned"] - error[data].min() == pytest.approx(0.11, abs=0.025)
        assert 0.2 <= error[data].min() < error[data]["SRM, penalty"] < 0.24
        assert set(error[data].drop(SCALE).nlargest(2).index) == {"minimum error", "pessimistic, Γ"}
        assert round(nodes[data]["pessimistic, Γ"]) == 3
        assert nodes[data]["minimum error"] > 100
    majority = error["majority"]
    assert majority.idxmin() == "unpruned"
    assert majority["SRM, penalty"] > 2 * majority["unpruned"]
    assert majority["cost-complexity, CV"] < majority["unpruned"] + 0.02


def test_real_data(lesson):
    error, nodes, signs = lesson.means(lesson.real, "error"), lesson.means(lesson.real, "nodes"), lesson.signs
    assert signs.drop("unpruned").size == 65
    assert list(signs.columns[(signs < 0).any()]) == ["icu"]
    assert set(signs.index[(signs > 0).any(axis=1)]) == {"a single leaf", "SRM, penalty", "pessimistic, Γ"}
    gain = error.loc["unpruned"] - error.drop(SCALE)
    assert (gain["german_credit"] > 0.01).mean() > 0.5
    assert gain[["glass", "penguins"]].max().max() < 0.011
    for results in lesson.real.values():
        assert lesson.verdicts(results, "cost-complexity, CV").min() == 0
    assert nodes["german_credit"][["cost-complexity, 1 SE", "minimum error"]].round().tolist() == [7, 275]
    assert lesson.verdicts(lesson.real["german_credit"], "minimum error")["cost-complexity, 1 SE"] == 0


def test_the_tree_from_scikit_learn(lesson):
    X, y = lesson.new_loans
    _, *trees = lesson.pruned.values()
    assert np.ptp([(tree.predict(X) != y).sum() for tree in trees]) == 4
    assert [tree.n_nodes for tree in trees[1:]] == [197, 15]


def test_exercises_1_and_2(lesson):
    def widths(J):
        d = 3 * stats.zscore(np.arange(J), ddof=1)
        return round(lesson.half_width(d, 5), 1), round(lesson.half_width(d), 1)

    assert (widths(10), widths(5000)[0]) == ((4.0, 2.1), 2.9)
    assert round((stats.binom.sf(range(100), 100, 0.2) ** 14).sum(), 1) == 13.4


def test_exercises_3_and_4(lesson):
    problem, n = lesson.problems["majority"]
    smaller = [problem.true_error(ll.grow(*ll.hold_out(*problem.sample(n, seed))[0])) for seed in range(10)]
    assert round(np.mean(smaller), 3) == 0.157
    results = lesson.compare(*ll.datasets.load("german_credit"), ll.grow_c45)
    nodes, error = (lesson.means({"": results}, column)[""] for column in ("nodes", "error"))
    assert (round(nodes["error-based"]), round(error["error-based"], 2)) == (117, 0.29)
    assert nodes["cost-complexity, CV"] / 117 == pytest.approx(0.25, abs=0.03)
    assert error["cost-complexity, CV"] <= error["error-based"]


def test_exercise_5():
    (path,) = NOTEBOOKS.glob("10_*.ipynb")
    (code,) = re.findall(r"```python\n(.*?)```", nbformat.read(path, 4).cells[-1].source, re.DOTALL)
    exec(code, answer := {"ll": ll})
    assert answer["search"].best_params_ == {"confidence": 0.001}
    assert (round(answer["chosen_on"], 3), round(answer["honest"], 3)) == (0.14, 0.155)
