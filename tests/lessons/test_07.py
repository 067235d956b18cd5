import re
from math import log, sqrt
from statistics import NormalDist

import nbformat
import numpy as np
import pytest
from scipy.stats import binom

import lecturelib as ll
from lecturelib.examples import bit, leaf
from lecturelib.prune import error_based, pep, upper_limit
from tests.references import difference, load, reference_tree
from tests.refresh import NOTEBOOKS
from tests.widgets import sweep


def test_widgets(lesson):
    sweep(*lesson.widgets)


def test_pep_on_T(lesson):
    pruning = pep(lesson.T)
    assert pruning.tree.outline() == "X1(X2(X5(1,0),1),1)"
    assert [step.node.name for step in pruning.steps] == ["X1", "X2", "X5", "X6", "X3"]
    assert lesson.T.node("X5").counts == (4, 3)
    assert pruning.steps[2].verdict == (3.5, "<=", pytest.approx(1.5 + 1.086, abs=5e-4))
    assert (lesson.trap.n_leaves, pep(lesson.trap).tree.n_nodes) == (7, 1)


@pytest.mark.parametrize("confidence", [0.05, 0.25])
def test_the_limit_fails_no_more_often_than_cf(confidence):
    for N in (1, 2, 16, 60):
        limits = np.array([upper_limit(e, N, confidence, "exact") for e in range(N + 1)])
        worst = max(binom.pmf(range(N + 1), N, p)[limits < p].sum() for p in np.linspace(0, 1, 201))
        assert 0.8 * confidence < worst <= confidence + 1e-12


def test_the_limits(lesson):
    assert binom.cdf(1, 16, 0.15) > 0.25 > binom.cdf(1, 16, 0.16)
    assert NormalDist().inv_cdf(0.75) == pytest.approx(0.6745, abs=5e-5)
    for limit, z in [("j48", 0.6745), ("c45", 0.6925)]:
        p = upper_limit(1, 16, limit=limit)
        assert (p - 1.5 / 16) / sqrt(p * (1 - p) / 16) == pytest.approx(z, abs=5e-5)
    assert 16 * round(upper_limit(1, 16, limit="c45"), 3) == pytest.approx(2.512)
    assert error_based(lesson.book).tree.n_nodes == 1


def test_error_based_pruning(lesson):
    pruning = error_based(lesson.T)
    assert pruning.steps[0].verdict.right == pytest.approx(1.86 + 0.1, abs=5e-3)
    assert [step.node.name for step in pruning.steps if step.action == "prune"] == ["X3"]
    assert pruning.tree.n_nodes == 9
    for tree in lesson.trees.values():
        sizes = [lesson.with_confidence(tree, factor).tree.n_nodes for factor in lesson.factors]
        assert sizes == sorted(sizes)
    assert lesson.with_confidence(lesson.credit, 0.001).tree.n_nodes == 1


def test_t_falls_all_at_once(lesson):
    assert {lesson.with_confidence(lesson.T, factor).tree.n_nodes for factor in lesson.factors} == {1, 9}
    actions = {step.node.name: step.action for step in lesson.with_confidence(lesson.T, 0.2).steps}
    assert [actions[name] for name in ("X6", "X5", "X2", "X1")] == ["keep", "keep", "keep", "prune"]
    assert lesson.T.cut(["X2", "X3"]).errors == lesson.T.root.leaf_errors


def test_raising(lesson):
    assert difference(lesson.j48.tree, reference_tree(load("j48_icu"), "pruned")) is None
    assert (lesson.icu.n_nodes, lesson.j48.tree.n_nodes) == (49, 14)
    assert lesson.step.node.children[1].counts == (0, 2)
    assert lesson.step.result.errors == lesson.step.node.errors


def test_three_pessimists(lesson):
    at_2000 = {name: leads["N = 2000"] for name, leads in lesson.leads.items()}
    assert 2 * at_2000.pop("error-based") < min(at_2000.values())
    for prune in lesson.pessimists.values():
        assert lesson.least_lead(prune, 200_000) / lesson.least_lead(prune, 50_000) == pytest.approx(
            2, abs=0.1
        )


def test_the_promise_breaks(lesson):
    assert lesson.new < 0.2
    assert lesson.own == pytest.approx(2 / 3, abs=0.04)
    for sizes in lesson.sizes.values():
        assert min(sizes.values()) > sizes["unpruned"] / 3
    assert ll.grow_c45(*ll.synthetic.plane(noise=0.5).sample(4000)).n_nodes == 1


def test_icu(lesson):
    held = lesson.summary["errors when held out"]
    assert min(held["unpruned"], held["error-based, raising"]) >= held["a single leaf"] == 40
    assert lesson.summary["nodes"][held.idxmin()] < 5
    assert lesson.summary["training errors"].idxmin() == "unpruned"


def test_exercises_1_to_3(lesson):
    assert pep(lesson.book).steps[0].verdict == (1.5, "<=", pytest.approx(2.666, abs=5e-4))
    assert log(4) == pytest.approx(1.386, abs=5e-4)
    for N in (1, 5, 1000):
        assert log(4) - log(4) ** 2 / (2 * N) < N * upper_limit(0, N) < log(4)
    as_leaf = []
    for m in [*range(1, 60), 10**3, 10**6]:
        stump = ll.Tree.from_dict(bit("A", leaf((m, 0)), leaf((0, 1))))
        assert (pep(stump).tree.n_nodes, error_based(stump).tree.n_nodes) == (1, 3)
        as_leaf.append(error_based(stump).steps[0].verdict.left)
    assert as_leaf == sorted(as_leaf)
    assert as_leaf[2] < 2.236 < as_leaf[3]


def test_exercise_5(lesson):
    (path,) = NOTEBOOKS.glob("07_*.ipynb")
    text = "\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    (code,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec(code, answer := dict(vars(lesson)))
    root, textbook, estimate = answer["plan"].root, answer["textbook"], answer["estimate"]
    assert [round(textbook(v) / v.rows, 2) for v in (*root.children, root)] == [0.47, 0.72, 0.47, 0.45]
    assert round(estimate(root) / 14, 2) == 0.51
    assert ll.prune.error_based_rule(root, estimate).holds
    assert round(textbook(ll.Tree.from_dict(leaf((1, 0))).root), 2) == 0.32


def test_at_a_confidence_factor_of_a_half_a_leaf_pays_about_half_an_error():
    extra = [N * ll.prune.upper_limit(e, N, 0.5) - e for N in (1, 6, 100) for e in range(N // 2 + 1)]
    assert 0.5 - 1e-9 <= min(extra) <= max(extra) < 0.7
