"""Cost-complexity and minimum-error pruning, against enumeration, rpart and scikit-learn."""

from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import lecturelib as ll
from lecturelib.build import build
from lecturelib.examples import bit, leaf
from lecturelib.prune import (
    all_prunings,
    cost_complexity,
    cost_complexity_cv,
    cost_complexity_path,
    minimum_error,
    nested_scores,
)
from tests import references
from tests.widgets import sweep


def small_tree(seed):
    """Many-way splits, empty leaves and small counts, so that ties are common."""
    rng = np.random.default_rng(seed)

    def make(depth):
        if depth == 0 or (depth < 3 and rng.random() < 0.4):
            return leaf(rng.integers(0, 4, 2 + seed % 2).tolist())
        return {"split": f"X{depth}", "branches": {i: make(depth - 1) for i in range(rng.choice([2, 2, 3]))}}

    return ll.Tree.from_dict(make(3))


def exact_cost(tree, cost="errors"):
    leaves = [
        [Fraction(count) for count in node.counts] for node in tree.nodes() if node.is_leaf and node.rows
    ]
    if cost == "gini":
        return sum(sum(counts) - sum(c * c for c in counts) / sum(counts) for counts in leaves)
    return sum(sum(counts) - max(counts) for counts in leaves)


def grower(name):
    return partial(ll.grow, criterion="variance" if name == "auto_mpg" else "gini")


def with_holes(name, share=0.15):
    X, y = ll.datasets.load(name)
    return X.mask(np.random.default_rng(0).random(X.shape) < share), y


def test_the_lecture_tree(T):
    path = cost_complexity_path(T)
    assert path.table().values.tolist() == [[0, 7, 0, 6], [0.5, 5, 1, 5], [1, 1, 5, 7]]
    assert path.cuts == [[], [T.node("X3").id], [T.root.id]]
    assert path.index_at([0, 0.49, 0.5, 0.99, 1, np.inf]) == [0, 0, 1, 1, 2, 2]
    assert path[1:] == [T.cut("X3"), path[-1]]
    pruning = cost_complexity(T, 0.75)
    assert pruning.method.working(pruning.steps[4]) == ("1 + 0.75", "0 + 0.75×3")


@pytest.mark.parametrize("cost", ["errors", "gini"])
@pytest.mark.parametrize("seed", range(40))
def test_against_every_pruning_in_exact_arithmetic(seed, cost):
    tree = small_tree(seed)
    best = {}
    for pruning in all_prunings(tree):
        best.setdefault(pruning.n_leaves, []).append((exact_cost(pruning, cost), pruning))
    best = {leaves: min(options, key=lambda option: option[0]) for leaves, options in best.items()}

    def winner(alpha):
        return min(best, key=lambda leaves: (best[leaves][0] + alpha * leaves, leaves))

    alphas = [Fraction(0)]
    while (now := winner(alphas[-1])) > 1:
        alphas.append(min((best[fewer][0] - best[now][0]) / (now - fewer) for fewer in best if fewer < now))
    path, expected = cost_complexity_path(tree, cost), [best[winner(alpha)][1] for alpha in alphas]
    assert path.alphas.tolist() == pytest.approx([float(alpha) for alpha in alphas], rel=1e-9, abs=0)
    assert list(path) == expected
    assert path.n_nodes.tolist() == [t.n_nodes for t in expected]
    assert path.n_leaves.tolist() == [t.n_leaves for t in expected]
    assert path.errors.tolist() == [t.errors for t in expected]
    assert path.costs == pytest.approx([float(exact_cost(t, cost)) for t in expected])
    for alpha in [*alphas, *(Fraction(k, 6) for k in range(15))]:
        chosen = cost_complexity(tree, float(alpha), cost).tree
        assert chosen == best[winner(alpha)][1] == path[path.index_at(float(alpha))]


@pytest.mark.parametrize("name", references.RPART)
def test_the_exact_sequence_of_rparts_trees(name):
    record = references.load(f"rpart_{name}")
    path = cost_complexity_path(references.reference_tree(record))
    exact = record["exact_sequence_not_from_rpart"][::-1]
    assert path.alphas.tolist() == [float(Fraction(row["alpha_errors_per_leaf"])) for row in exact]
    assert path.n_leaves.tolist() == [row["nsplit"] + 1 for row in exact]
    assert path.errors.tolist() == [row["errors"] for row in exact]


@pytest.mark.parametrize("cost", ["gini", "entropy", "errors"])
@pytest.mark.parametrize("seed", range(4))
def test_scikit_learns_path(seed, cost):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 4))
    y = X[:, 0] + rng.normal(size=300)
    model = DecisionTreeRegressor(random_state=0)
    if cost != "errors":
        model, y = (
            DecisionTreeClassifier(criterion=cost, random_state=0),
            np.digitize(y, [-1, 0, 1][: seed + 1]),
        )
    theirs = model.set_params(min_samples_leaf=1 + seed % 2).cost_complexity_pruning_path(X, y)
    last_of_a_tie = np.append(np.diff(theirs.ccp_alphas) > 1e-13, True)
    path = cost_complexity_path(ll.Tree.from_sklearn(model.fit(X, y)), cost)
    assert path.alphas / 300 == pytest.approx(theirs.ccp_alphas[last_of_a_tie], abs=1e-13)
    assert path.costs / 300 == pytest.approx(theirs.impurities[last_of_a_tie], abs=1e-12)
    for i in range(0, len(path) - 1, len(path) // 4):
        refitted = model.set_params(ccp_alpha=path.alphas[i : i + 2].mean() / 300).fit(X, y)
        assert path[i].n_leaves == refitted.get_n_leaves()
        assert path[i].predict(X) == pytest.approx(refitted.predict(X))


@pytest.mark.parametrize(
    ("name", "cost"), [("vote", "errors"), ("vote", "gini"), ("glass", "entropy"), ("auto_mpg", "errors")]
)
def test_every_alpha_gives_its_tree_back_with_fractional_counts(name, cost):
    tree = grower(name)(*with_holes(name), max_depth=7)
    path = cost_complexity_path(tree, cost)
    assert path.alphas[0] == 0 and (np.diff(path.alphas) > 0).all() and (np.diff(path.n_leaves) < 0).all()
    assert [cost_complexity(tree, alpha, cost).tree for alpha in path.alphas] == list(path)
    assert path.index_at(path.alphas) == list(range(len(path)))


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e6)])
def test_the_units_of_the_target_do_not_matter(scale, shift):
    X, y = ll.datasets.load("auto_mpg")
    tree = ll.grow(X, y := (10 * y).round(), "variance", max_depth=5)
    plain, moved = cost_complexity_path(tree), cost_complexity_path(tree.refit(X, y * scale + shift))
    assert moved.alphas == pytest.approx(plain.alphas * scale**2, rel=1e-6, abs=0)
    assert [cost_complexity(moved.tree, alpha).tree.n_leaves for alpha in moved.alphas] == [*plain.n_leaves]


@pytest.mark.parametrize(
    ("left", "right", "cost"),
    [
        ((10, 0), (7, 3), "errors"),
        ((2, 3), (4, 6), "gini"),
        ((2, 3), (4, 6), "entropy"),
        ((0, 0), (2, 1), "gini"),
    ],
)
def test_a_split_that_gains_nothing_goes_at_exactly_zero(left, right, cost):
    stump = ll.Tree.from_dict(bit("A", leaf(left), leaf(right)))
    path = cost_complexity_path(stump, cost)
    assert (path.alphas.tolist(), path.n_leaves.tolist()) == ([0], [1])
    assert cost_complexity(stump, path.alphas[0], cost).tree.n_nodes == 1


@pytest.mark.parametrize("share", [0, 0.15])
@pytest.mark.parametrize("name", ["glass", "icu", "auto_mpg"])
def test_scores_are_those_of_the_built_trees(name, share, monkeypatch):
    training, holdout = ll.hold_out(*with_holes(name, share))
    path = cost_complexity_path(grower(name)(*training, max_depth=6).with_holdout(*holdout))
    trees = list(path)
    assert path.holdout_errors == pytest.approx([tree.holdout_errors for tree in trees])
    expected = [tree.error_rate(*holdout) for tree in trees]
    assert path.error_rates(*holdout) == pytest.approx(expected)
    monkeypatch.setattr(nested_scores, "MAX_PIECES", 40)
    assert path.error_rates(*holdout) == pytest.approx(expected)


def test_a_missing_value_is_shared_in_the_counts_but_gets_one_answer():
    rows = [[None], [0]], [0, 2]  # class 2 is new to the tree
    stump = ll.Tree.from_dict(bit("A", leaf((3, 0)), leaf((0, 1))))
    assert cost_complexity_path(stump.with_holdout(*rows)).holdout_errors.tolist() == [1.25, 1]
    assert cost_complexity_path(stump).error_rates(*rows).tolist() == [0.5, 0.5]


@pytest.mark.parametrize(("name", "cost"), [("vote", "errors"), ("glass", "gini"), ("auto_mpg", "errors")])
def test_cross_validation_against_pruning_each_fold_at_each_alpha(name, cost):
    (X, y), grow = ll.datasets.load(name), partial(grower(name), max_depth=5)
    tree = grow(X, y)
    choice, simpler = (
        cost_complexity_cv(tree, X, y, 3, seed=1, one_se=one_se, cost=cost, grow=grow)
        for one_se in (False, True)
    )
    alphas, losses = choice.path.alphas, []
    for rest, (X_fold, y_fold) in ll.folds(X, y, 3, seed=1):
        rival, truth = grow(*rest), y_fold.to_numpy()
        prices = [*np.sqrt(alphas[1:] * alphas[:-1]) * len(rest[1]) / len(y), 1e18]
        answers = np.array([cost_complexity(rival, price, cost).tree.predict(X_fold) for price in prices])
        losses.append(answers != truth if tree.classes else (answers - truth) ** 2)
    mean, se = np.hstack(losses).mean(axis=1), np.hstack(losses).std(axis=1) / len(y) ** 0.5
    assert pytest.approx(np.array([mean, se])) == choice.table()[["cv error", "standard error"]].values.T
    best = np.flatnonzero(mean <= mean.min() + 1e-12)[-1]
    assert (choice.alpha, choice.tree) == (alphas[best], choice.path[best])
    assert simpler.tree == choice.path[np.flatnonzero(mean <= mean[best] + se[best])[-1]]


def test_cross_validation_of_a_single_leaf():
    X, y = np.arange(6.0)[:, None], np.ones(6)
    choice = cost_complexity_cv(ll.grow(X, y, "variance"), X, y, folds=6)
    assert (choice.tree.n_nodes, choice.alpha, choice.cv_error.tolist()) == (1, 0, [0])


@pytest.mark.parametrize("m", [None, 0, 2, 7])
@pytest.mark.parametrize("seed", range(15))
def test_minimum_error_finds_the_smallest_pruning_with_least_estimated_error(seed, m):
    tree = small_tree(seed)
    totals = [Fraction(count) for count in tree.root.counts]

    def expected_errors(node):
        n, c, k = Fraction(node.rows), tree.classes.index(node.label), np.count_nonzero(tree.root.counts)
        right = Fraction(node.counts[c])
        return n and n * (
            1 - ((right + 1) / (n + k) if m is None else (right + m * totals[c] / sum(totals)) / (n + m))
        )

    def score(pruning):
        return sum(expected_errors(node) for node in pruning.nodes() if node.is_leaf), pruning.n_nodes

    assert minimum_error(tree, m).tree == min(all_prunings(tree), key=score)


def test_minimum_error_by_hand(T):
    x4, x3 = minimum_error(T).steps[3:5]
    assert (x4.verdict.left, x4.verdict.right) == pytest.approx((2 / 6, 3 / 4 * 1 / 5 + 1 / 4 * 1 / 3))
    assert (x3.verdict.left, x3.verdict.right) == pytest.approx((2 / 12, 0.4 * 7 / 30 + 0.6 / 8))
    assert (x4.action, x3.action) == ("keep", "prune")


def test_a_class_seen_only_in_the_holdout_set_does_not_change_laplaces_estimate(T):
    X, y = ll.examples.lecture_rows()[1]
    assert [s.verdict for s in minimum_error(T.with_holdout(X, y + 1)).steps] == [
        s.verdict for s in minimum_error(T).steps
    ]


def test_a_chain_5000_deep_in_which_every_link_has_its_own_alpha():
    n = 5000
    parents = [-1, *(2 * (i // 2) for i in range(2 * n))]  # odd positions are leaves
    splits = [None if i % 2 or i == 2 * n else ll.Split("x", i / 2) for i in range(2 * n + 1)]
    stats = np.array([(1, (n - i // 2) ** 2, 0) for i in range(2 * n + 1)], dtype=float)
    chain = ll.Tree(build(parents, splits, stats, None), None, ("x",))
    path = cost_complexity_path(chain)
    assert path.n_leaves.tolist() == list(range(n + 1, 0, -1))
    assert cost_complexity(chain, path.alphas[1234]).tree == path[1234]
    X, y = np.linspace(0, n, 20)[:, None], np.arange(20.0)
    assert path.error_rates(X, y)[1234] == pytest.approx(path[1234].error_rate(X, y))

    counts = np.array([(9, 0) if i // 2 % 2 else (0, 9) for i in range(2 * n + 1)], dtype=float)
    chain = ll.Tree(build(parents, splits, counts, (0, 1)), (0, 1), ("x",))
    assert minimum_error(chain).tree == cost_complexity(chain, 0.1, "gini").tree == chain


def test_the_shared_widgets_and_drawings_accept_these_pruners(T):
    X, y = ll.datasets.load("auto_mpg")
    cars = ll.grow(X, y, "variance", max_depth=2)
    prunings = [
        cost_complexity(T, 1, "entropy"),
        minimum_error(T, 3),
        cost_complexity_cv(cars, X, y, folds=2),
    ]
    sweep(*map(ll.viz.stepper, prunings), ll.viz.dial(T, cost_complexity, "α", [0, 0.5, 1]))
    sweep(*map(ll.viz.alpha_widget, [cars, small_tree(3), T]))
    assert all("<svg" in ll.draw(pruning).svg for pruning in prunings)


def test_bad_input(T):
    X, y = ll.examples.lecture_rows()[0]
    numbers, path = ll.grow(X, y, "variance"), cost_complexity_path(T)
    for call, words in [
        (lambda: cost_complexity(T, -1e-17), "alpha must be"),
        (lambda: cost_complexity(T, float("nan")), "alpha must be"),
        (lambda: path.index_at("1"), "alpha must be"),
        (lambda: path.index_at([1, -1]), "alpha must be"),
        (lambda: cost_complexity_path(T, "mse"), "cost must be"),
        (lambda: cost_complexity(numbers, 1, "gini"), "gini is for classes"),
        (lambda: cost_complexity_path(minimum_error(T)), "use its .tree"),
        (lambda: cost_complexity_path(numbers).holdout_errors, "no holdout counts"),
        (lambda: path.error_rates(X, None), "both X and y"),
        (lambda: path.error_rates(X[:0], y[:0]), "no rows"),
        (lambda: cost_complexity_cv(T, X, None), "both X and y"),
        (lambda: cost_complexity_cv(T, X, y, folds=21), "folds for 20 rows"),
        (lambda: cost_complexity_cv(T, X, y[:15]), "20 rows but y has 15"),
        (lambda: minimum_error(T, -1), "m must be"),
        (lambda: minimum_error(numbers), "is for classes"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()
    with pytest.raises(IndexError, match="has 3 trees"):
        path[3]
