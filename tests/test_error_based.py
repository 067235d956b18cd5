from functools import cache

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import lecturelib as ll
from lecturelib.examples import bit, leaf
from lecturelib.prune import Method, Step, Verdict, error_based, upper_limit
from lecturelib.prune.raising import bottom_up_raising
from lecturelib.viz.stepping import inequality
from tests.references import J48, difference, load, reference_tree
from tests.widgets import sweep

PUBLISHED = load("published_examples")


@cache
def grown(name):
    X, y = ll.datasets.load(name)
    return ll.grow_c45(X, y), X, y


def fan(*counts):
    return ll.Tree.from_dict({"split": "A", "branches": dict(enumerate(map(leaf, counts)))})


@pytest.mark.parametrize("name", J48)
def test_the_same_trees_as_weka(name):
    (tree, X, y), weka = grown(name), load(f"j48_{name}")
    raised = error_based(tree, X, y)
    assert difference(error_based(tree).tree, reference_tree(weka, "pruned_no_raising")) is None
    assert difference(raised.tree, reference_tree(weka, "pruned")) is None
    assert raised.after(len(raised.steps)) == raised.tree


def test_the_same_limit_as_weka():
    for case in load("j48_add_errs")["cases"]:
        added = case["N"] * upper_limit(case["e"], case["N"], case["CF"]) - case["e"]
        assert added == pytest.approx(case["added_errors"], rel=1e-6), case  # Weka holds CF in 32 bits


@pytest.mark.parametrize(("limit", "expected"), [("exact", 0.159611), ("c45", 0.156681), ("j48", 0.154732)])
def test_three_limits(limit, expected):
    assert upper_limit(1, 16, limit=limit) == pytest.approx(expected, abs=1e-6)
    assert upper_limit(0, 6, limit=limit) == pytest.approx(0.206299, abs=1e-6)
    assert upper_limit(3, 3, limit=limit) == 1


@pytest.mark.parametrize("confidence", [0.001, 0.25, 0.9])
def test_the_exact_limit_solves_the_binomial_tail(confidence):
    for e, N in [(0, 1), (1, 2), (5, 14), (300, 1000)]:
        assert binom.cdf(e, N, upper_limit(e, N, confidence, "exact")) == pytest.approx(confidence)


def test_the_example_in_the_c45_book():
    book = PUBLISHED["c45_book_votes"]["published"]
    (step,) = error_based(fan((6, 0), (9, 0), (0, 1)), limit="c45").steps
    assert round(step.verdict.right - 0.1, 3) == book["subtree_errors"]
    assert round(16 * round(step.verdict.left / 16, 3), 3) == book["leaf_errors"]  # the book rounds U first
    assert step.action == book["decision"]


def test_the_example_in_witten_and_frank():
    rates = PUBLISHED["witten_frank_labor"]["computed"]["j48"]
    (step,) = error_based(fan((4, 2), (1, 1), (4, 2))).steps
    assert step.verdict == (
        pytest.approx(14 * rates["parent"], abs=1e-4),
        "<=",
        pytest.approx(14 * rates["weighted"] + 0.1, abs=1e-4),
    )


@pytest.mark.parametrize("siblings", [[(10, 0), (7, 3)], [(100_000, 0), (510, 490)]])
def test_siblings_of_one_class_merge(siblings):
    pruning = error_based(fan(*siblings))
    assert pruning.tree.n_nodes == 1
    assert pruning.steps[0].verdict.holds


def test_siblings_of_one_class_merge_given_rows():
    X, y = pd.DataFrame({"A": np.repeat([0, 1], [5000, 1000])}), np.repeat([0, 1], [5510, 490])
    assert error_based(ll.grow(X, y), X, y).tree.n_nodes == 1


def test_a_lower_confidence_prunes_more():
    tree = grown("german_credit")[0]
    sizes = [error_based(tree, confidence=confidence).tree.n_nodes for confidence in (0.001, 0.1, 0.25, 0.5)]
    assert sizes == sorted(set(sizes))


def test_past_a_half_j48_trusts_the_training_errors(T):
    with pytest.warns(UserWarning, match="adds nothing"):
        assert error_based(T, confidence=0.6).tree == T


@pytest.mark.parametrize("seed", range(6))
def test_the_preview_of_a_raised_branch_is_what_raising_gives(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {"a": rng.normal(size=90).round(1), "b": rng.choice(list("pqrst"), 90), "c": rng.random(90)}
    )
    X, y, tried = X.mask(rng.random(X.shape) < 0.1 * (seed % 3)), rng.integers(3, size=90), []

    def check(node, raised):
        for child in node.children:
            parts = [[part] if isinstance(part, list) else leaves(part) for part in raised.preview(child)]
            assert summary(sum(parts, [])) == pytest.approx(summary(leaves(raised(child))))
            tried.append(child)
        return Step(node, Verdict(1, "<=", 0), node)

    def leaves(node):
        return [v.counts for v in ll.node.downward(node) if v.is_leaf]

    def summary(counts):
        return sorted(np.dot(c, [1, np.e, np.pi][: len(c)]) for c in counts if sum(c))

    tree = ll.grow(X, y, min_leaf=2, categories="groups" if seed % 2 else "many_way")
    bottom_up_raising(tree, check, Method(), (X, y))
    assert len(tried) == tree.n_nodes - 1 > 10


def test_a_chain_5000_deep():
    spec = leaf((0, 4))
    for i in reversed(range(5000)):
        spec = {
            "split": "x",
            "threshold": i,
            "branches": {"<=": leaf((0, 4) if i % 2 == 0 else (4, 0)), ">": spec},
        }
    chain, x = ll.Tree.from_dict(spec), np.arange(5001).repeat(4)
    for pruning in ll.prune.pep(chain), error_based(chain), error_based(chain, {"x": x}, 1 - x % 2):
        assert pruning.tree.depth > 4990


def test_a_single_leaf():
    X, y = pd.DataFrame({"a": [1, 2, 3]}), [0, 0, 0]
    assert error_based(ll.grow(X, y), X, y).steps == ll.prune.pep(ll.grow(X, y)).steps == ()


def test_the_working_and_the_widgets():
    book = error_based(fan((6, 0), (9, 0), (0, 1)))
    assert inequality(book.steps[0], book.method)[::2] == ("16×0.1547 = 2.476", "3.273 + 0.1 = 3.373")
    tree, X, y = grown("icu")
    pruning = error_based(tree, X, y)
    assert "raise" in {step.action for step in pruning.steps}
    assert "raised" in ll.draw(pruning).dot
    empty = ll.Tree.from_dict(bit("A", leaf((9, 0)), bit("B", leaf((0, 0)), leaf((0, 0)))))
    sweep(ll.viz.stepper(pruning), ll.viz.stepper(error_based(empty)), ll.viz.stepper(ll.prune.pep(tree)))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"confidence": 0}, "confidence"),
        ({"confidence": 25}, "between 0 and 1"),
        ({"confidence": float("nan")}, "confidence"),
        ({"limit": "wilson"}, "'j48', 'c45', 'exact'"),
        ({"X": [[0] * 6]}, "both X and y"),
        (dict(zip("Xy", ll.examples.lecture_rows()[1], strict=True)), "rows that the tree was grown on"),
    ],
)
def test_bad_input(T, settings, cause):
    with pytest.raises(ValueError, match=cause):
        error_based(T, **settings)


def test_bad_input_to_the_limit():
    with pytest.raises(ValueError, match=r"\(errors, rows\)"):
        upper_limit(16, 1)
    with pytest.raises(ValueError, match="rows"):
        upper_limit(0, 0)
    with pytest.raises(ValueError, match="for classes"):
        error_based(ll.grow(*ll.datasets.load("auto_mpg"), "variance", max_depth=1))
