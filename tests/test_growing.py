"""`grow` and its helpers, against brute force, scikit-learn, rpart and the textbook."""

from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import lecturelib as ll
from lecturelib import Split
from lecturelib.growing import CRITERIA, engine, gain, impurity, rank_splits, threshold_gains
from lecturelib.growing.table import Table
from lecturelib.sample import encode
from tests import references
from tests.references import difference


def random_table(seed, criterion, n=40, most_categories=5):
    """Few distinct values, so that ties are common. Seeds vary the classes, the blanks and the weights."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "a": rng.integers(6, size=n) / 10,
            "b": [f"b{i}" for i in rng.integers(most_categories, size=n)],
            "c": rng.normal(size=n).round(1),
            "d": rng.choice(["p", "q"], n),
        }
    )
    y = rng.integers(5, size=n) / 10 if criterion == "variance" else rng.integers(2 + seed % 3, size=n)
    weights = rng.uniform(0.3, 3, n) if seed % 4 >= 2 else np.ones(n)
    return X.mask(rng.random(X.shape) < 0.15 * (seed % 2)), y, weights


def plain_impurity(y, w, criterion):
    if criterion == "variance":
        return np.average((y - np.average(y, weights=w)) ** 2, weights=w)
    p = np.bincount(y, w) / w.sum()
    return 1 - p @ p if criterion == "gini" else -p[p > 0] @ np.log2(p[p > 0])


def branches(x, split):
    if split.threshold is None:
        return [np.array([value in group for value in x]) for group in split.groups]
    return [x <= split.threshold, x > split.threshold]


def plain_gain(sides, y, w, criterion):
    """The gain and the split information, from their definitions."""
    known = np.any(sides, axis=0)
    mess = [w[s].sum() * plain_impurity(y[s], w[s], criterion) for s in [known, *sides] if w[s].sum()]
    parts = np.array([w[s].sum() for s in [*sides, ~known]])
    return (mess[0] - sum(mess[1:])) / w.sum(), plain_impurity(np.arange(len(parts)), parts, "entropy")


def all_splits(name, x, categories):
    values = sorted({value for value in x if value == value})
    if x.dtype != object:
        return [
            Split(name, round((low + high) / 2, 9)) for low, high in zip(values, values[1:], strict=False)
        ]
    if categories == "many_way":
        return [Split(name, None, tuple((value,) for value in values))] if len(values) > 1 else []
    rights = [group for size in range(1, len(values)) for group in combinations(values[1:], size)]
    rights.sort(key=lambda group: sum(2 ** values.index(value) for value in group))
    return [Split(name, None, (tuple(v for v in values if v not in right), right)) for right in rights]


def first_best(options, key):
    top = max(map(key, options))
    return next(option for option in options if key(option) >= top - 1e-11)


def brute_force(columns, y, w, criterion, min_leaf=1, categories="groups"):
    """The split that the documented rules choose, or None."""
    best = []
    for name, x in columns.items():
        options = []
        for split in all_splits(name, x[w > 0], categories):
            sides = branches(x, split)
            if sum(w[side].sum() >= min_leaf - 1e-6 for side in sides) >= 2:
                options.append((split, *plain_gain(sides, y, w, criterion)))
        best += [first_best(options, lambda option: option[1])] if options else []
    if best and criterion == "gain_ratio":
        mean = np.mean([option[1] for option in best])
        best = [(split, g / information) for split, g, information in best if g >= mean - 1e-11]
    return first_best(best, lambda option: option[1])[0] if best else None


def as_arrays(X):
    return {name: X[name].to_numpy() for name in X}


@pytest.mark.parametrize("categories", ["groups", "many_way"])
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(8))
def test_every_node_is_what_brute_force_chooses(seed, criterion, categories):
    X, y, weights = random_table(seed, criterion)
    check_every_node(X, y, criterion, weights, min_leaf=1 + 2 * (seed % 5 == 4), categories=categories)


def check_every_node(X, y, criterion, weights=None, **options):
    columns, root = as_arrays(X), ll.grow(X, y, criterion, weights=weights, **options).root
    work = [(root, np.ones(len(y)) if weights is None else weights)]
    for node, w in work:
        if criterion == "variance":
            assert node.counts[:2] == pytest.approx((w.sum(), np.average(y, weights=w)))
            pure = len(set(y[w > 0])) == 1
        else:
            assert node.counts == pytest.approx(np.bincount(y, w))
            pure = w.sum() - np.bincount(y, w).max() < 0.4999999
        assert node.split == (None if pure else brute_force(columns, y, w, criterion, **options))
        if node.split:
            sides = branches(columns[node.split.column], node.split)
            known = np.any(sides, axis=0)
            for child, side in zip(node.children, sides, strict=True):
                work.append((child, w * (side + ~known * w[side].sum() / w[known].sum())))
    assert len(work) > 5


def bits_table(n, n_classes, blanks=0):
    """Three kinds of two-valued column, one that ties with another, and two columns of three values."""
    rng = np.random.default_rng(n)
    a, b, c = rng.integers(2, size=(3, n))
    X = pd.DataFrame({"a": a, "b": 2.5 - 4 * b, "c": np.array(["p", "q"])[c], "not a": 1 - a})
    X = X.assign(number=rng.integers(3, size=n), text=rng.choice(["r", "s", "t"], n))
    return X.mask(rng.random(X.shape) < blanks), rng.integers(n_classes, size=n)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    "n, n_classes, blanks, min_leaf",
    [(60, 2, 0, 1), (60, 3, 0.2, 1), (60, 2, 0.2, 4), (150, 15, 0, 1), (900, 2, 0, 1), (900, 3, 0, 20)],
)
def test_bits_and_repeated_rows_split_as_brute_force_does(n, n_classes, blanks, min_leaf, criterion):
    check_every_node(*bits_table(n, n_classes, blanks), criterion, min_leaf=min_leaf)


@pytest.mark.parametrize("batch", [100, engine.BATCH])
def test_merging_repeated_rows_changes_no_node_and_no_id(batch, monkeypatch):
    X, y = bits_table(900, 2)
    assert np.count_nonzero(Table(encode(X, y)).repeats()) == len(X.assign(y=y).drop_duplicates())
    monkeypatch.setattr(engine, "BATCH", batch)
    merged, one_by_one = (ll.grow(X, y, weights=weights) for weights in (None, np.ones(900)))
    assert merged == one_by_one
    assert [node.id for node in merged.nodes()] == [node.id for node in one_by_one.nodes()]


def test_gains_of_bits_are_exact_enough_for_ties_though_one_class_is_far_heavier():
    X, y = bits_table(60, 2)
    X, weights = X[["a", "b"]], np.where(y, 1, 10**12)

    def exact_gain(name):
        sides = [X[name] == value for value in set(X[name])]
        counts = [[int(weights[side & (y == c)].sum()) for c in (0, 1)] for side in [np.True_, *sides]]
        whole, left, right = (Fraction(2 * a * b, a + b) for a, b in counts)
        return float((whole - left - right) / sum(counts[0]))

    for split, found in rank_splits(X, y, weights=weights):
        assert found == pytest.approx(
            exact_gain(split.column), rel=0, abs=1e-9 * impurity(y, "gini", weights)
        )


@pytest.mark.parametrize("criterion", ["gini", "entropy", "variance"])
@pytest.mark.parametrize("seed", [0, 3])  # two classes
def test_lining_up_many_categories_finds_the_best_of_all_groupings(seed, criterion):
    X, y, w = random_table(seed, criterion, n=120, most_categories=10)
    best = brute_force(as_arrays(X[["b"]]), y, w, criterion)
    assert sum(map(len, best.groups)) == 10
    (found,) = rank_splits(X[["b"]], y, criterion, weights=w)
    assert found.gain == pytest.approx(plain_gain(branches(X["b"], best), y, w, criterion)[0])


def test_hundreds_of_categories_and_several_classes():
    code = np.arange(3000) % 300
    tree = ll.grow({"town": [f"t{i}" for i in code]}, code % 4)
    assert (tree.n_leaves, tree.errors) == (4, 0)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(4))
def test_the_helpers_agree_with_the_definitions_and_with_grow(seed, criterion):
    X, y, w = random_table(seed, criterion)

    def expected(split):
        found, information = plain_gain(branches(X[split.column].to_numpy(), split), y, w, criterion)
        return pytest.approx(found / information if criterion == "gain_ratio" else found, abs=1e-12)

    assert impurity(y, criterion, w) == pytest.approx(plain_impurity(y, w, criterion))
    ranked = rank_splits(X, y, criterion, weights=w)
    assert sorted(split.column for split, _ in ranked) == list(X)
    assert ranked[0].split == ll.grow(X, y, criterion, weights=w).root.split
    assert [found for _, found in ranked] == [expected(split) for split, _ in ranked]
    assert criterion == "gain_ratio" or all(np.diff([found for _, found in ranked]) <= 1e-9)

    splits = all_splits("c", X["c"].to_numpy(), "groups")
    thresholds, gains = threshold_gains(X, y, "c", criterion, weights=w)
    roomy = [s for s in splits if all(w[side].sum() >= 1 for side in branches(X["c"].to_numpy(), s))]
    assert list(thresholds) == [split.threshold for split in roomy]
    assert list(gains) == [expected(Split("c", threshold)) for threshold in thresholds]
    for split in [splits[3], Split("b", None, (("b0",), ("b1", "b4"), ("b2", "unseen")))]:
        assert gain(X, y, split, criterion, w) == expected(split)


def test_gain_of_splits_that_grow_would_not_make():
    X, y = {"x": [1, 2, 3, np.nan]}, [0, 0, 1, 1]
    assert gain(X, y, Split("x", 99), "gain_ratio") == 0
    assert gain(X, y, Split("x", 2.5, missing=1)) == pytest.approx(0.5)
    assert gain(X, y, Split("x", None, (("1", "2"), ("3",)))) == gain(X, y, Split("x", 2.5)) > 0


def test_the_textbook_gains():
    X, y = ll.datasets.load("buys_computer")
    assert round(impurity(y, "entropy"), 4) == 0.9403
    found = [(split.column, round(g, 4)) for split, g in rank_splits(X, y, "entropy", categories="many_way")]
    assert found == [("age", 0.2467), ("student", 0.1518), ("credit_rating", 0.0481), ("income", 0.0292)]


@pytest.mark.parametrize("criterion, n_classes", [("gini", 2), ("gini", 7), ("entropy", 4), ("variance", 0)])
def test_the_same_predictions_as_scikit_learn(criterion, n_classes):
    rng = np.random.default_rng(0)
    X, new = rng.normal(size=(2, 2000, 5)).astype(np.float32)
    y = X[:, 0] * X[:, 1] + rng.normal(size=2000)
    y = (y * 2).astype(int) % n_classes if n_classes else y
    weights = rng.uniform(1, 2, 2000)  # so that no two splits tie
    model = DecisionTreeClassifier(criterion=criterion) if n_classes else DecisionTreeRegressor()
    model.set_params(max_depth=6, min_weight_fraction_leaf=40 / weights.sum()).fit(X, y, weights)
    tree = ll.grow(X, y, criterion, max_depth=6, min_leaf=40, weights=weights)
    assert tree.n_nodes == model.tree_.node_count
    assert tree.predict(new) == pytest.approx(model.predict(new))


def test_the_same_tree_as_rpart():
    theirs = references.reference_tree(references.load("rpart_icu"))
    assert difference(ll.grow(*ll.datasets.load("icu")), theirs) is None


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("seed", range(4))
def test_neither_row_order_nor_batching_changes_the_tree(seed, criterion, monkeypatch):
    X, y, w = random_table(seed, criterion, n=300, most_categories=12)
    tree = ll.grow(X, y, criterion, weights=w)
    monkeypatch.setattr(engine, "BATCH", 50)
    monkeypatch.setattr("lecturelib.growing.search.BLOCK", 10)
    monkeypatch.setattr("lecturelib.growing.categories.BLOCK", 60)
    order = np.random.default_rng(seed).permutation(len(y))
    assert difference(ll.grow(X.iloc[order], y[order], criterion, weights=w[order]), tree) is None


def test_a_weight_counts_as_that_many_rows():
    X, y, _ = random_table(1, "gini", n=100)
    times = np.arange(100) % 4
    rows = np.arange(100).repeat(times)
    assert difference(ll.grow(X, y, weights=times), ll.grow(X.iloc[rows], y[rows])) is None


def test_the_rows_at_a_node_grow_its_subtree():
    X, y = ll.datasets.load("glass")
    tree = ll.grow(X, y)
    here = X[tree.root.split.column] > tree.root.split.threshold
    assert ll.grow(X, y, weights=here) == tree.with_root(tree.root.children[1])


@pytest.mark.parametrize("criterion", CRITERIA)
def test_xor_is_learnt_though_the_first_split_gains_nothing(criterion):
    X, y = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]), [0, 1, 1, 0]
    assert [found for _, found in rank_splits(X, y, criterion)] == pytest.approx([0, 0])
    assert ll.grow(X, y, criterion).outline() == "x0(x1(0,1),x1(1,0))"


@pytest.mark.parametrize("low", [1.0, np.nextafter(1, 2), -5e-324, 0.0, 5e-324, 1.7e308, -1.7e308])
def test_adjacent_floats_are_separated(low):
    X = np.array([[low], [np.nextafter(low, np.inf)]])
    assert list(ll.grow(X, [0, 1]).predict(X)) == [0, 1]


def test_a_value_on_a_threshold_goes_left_as_the_drawing_says():
    values = np.arange(1000) / 10
    tree = ll.grow(values[::2, None], np.arange(500) // 5 % 2)
    assert list(tree.predict(values[1::2, None])) == list(tree.predict(values[::2, None]))


@pytest.mark.parametrize("scale, shift", [(1, 2.0**40), (2.0**-200, 0), (2.0**200, 0)])
def test_the_units_of_the_target_do_not_matter(scale, shift):
    X, y, _ = random_table(0, "variance", n=200)
    trees = [ll.grow(X, (y * 10).round() * a + b, "variance") for a, b in [(1, 0), (scale, shift)]]
    assert [node.split for node in trees[0].nodes()] == [node.split for node in trees[1].nodes()]


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_two_odd_rows_among_many_are_found_at_once(criterion):
    y = np.zeros(100_000, dtype=int)
    y[[40_000, 40_001]] = 1, 2
    assert ll.grow(np.arange(100_000)[:, None], y, criterion).n_leaves == 4


def test_limits():
    X, y = ll.datasets.load("german_credit")
    assert [ll.grow(X, y, max_depth=depth).depth for depth in (0, 1, 4)] == [0, 1, 4]
    assert min(node.rows for node in ll.grow(X, y, min_leaf=7).nodes()) == 7


def test_a_chain_deeper_than_the_call_stack():
    tree = ll.grow(np.arange(1200)[:, None], np.arange(1200) % 2)
    assert (tree.depth, tree.errors) == (1199, 0)


def test_shared_rows_keep_their_weight_and_cannot_multiply_the_leaves():
    rng = np.random.default_rng(0)
    X, y = np.where(rng.random((400, 12)) < 0.6, np.nan, rng.random((400, 12))), rng.integers(3, size=400)
    tree = ll.grow(X, y)
    assert tree.root.rows == pytest.approx(400)
    assert min(node.rows for node in tree.nodes()) >= 1 - 1e-6
    assert difference(tree.refit(X, y), tree) is None


def test_a_blank_and_an_unseen_colour_go_down_every_branch():
    X = {"colour": ["red", "red", "green", "blue", ""]}
    tree = ll.grow(X, ["a", "a", "b", "c", "a"], categories="many_way")
    assert tree.root.split.groups == (("blue",), ("green",), ("red",))
    assert [child.rows for child in tree.root.children] == [1.25, 1.25, 2.5]
    assert tree.predict_proba({"colour": ["", "pink"]}) == pytest.approx(np.array([[0.6, 0.2, 0.2]] * 2))


def test_an_id_column_is_left_out_with_a_warning():
    X, y = ll.datasets.load("buys_computer")
    named = X.assign(name=[f"customer {i}" for i in range(len(X))])
    with pytest.warns(UserWarning, match="'name' looks like an id") as caught:
        assert ll.grow(named, y) == ll.grow(X, y)
    assert caught[0].filename == __file__
    assert ll.grow(named, y, keep_ids=True).outline() == "name(no,yes)"


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    "X", [np.empty((3, 0)), np.ones((3, 2)), np.full((3, 1), np.nan), {"text": ["a", "a", None]}]
)
def test_nothing_to_split_on_gives_a_leaf(X, criterion):
    assert ll.grow(X, [0, 1, 1], criterion).n_nodes == 1
    assert rank_splits(X, [0, 1, 1], criterion) == []


@pytest.mark.parametrize(
    "options, message",
    [
        ({"criterion": "twoing"}, "criterion must be one of"),
        ({"categories": "binary"}, "categories must be one of"),
        ({"max_depth": -1}, "max_depth"),
        ({"min_leaf": 0}, "min_leaf"),
        ({"min_leaf": 0.1}, "min_leaf"),
        ({"weights": [1]}, "one number for each of the 2 rows"),
        ({"weights": ["a", "b"]}, "must be numbers"),
        ({"weights": [1, -1]}, "0 or more"),
        ({"weights": [1, np.nan]}, "finite"),
        ({"weights": [0, 0]}, "not all 0"),
        ({"criterion": "variance"}, "the target must hold numbers"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        ll.grow([[0], [1]], ["a", "b"], **options)


@pytest.mark.parametrize(
    "split, message",
    [
        ("x", "must be a Split"),
        (Split("x"), "either a threshold or"),
        (Split("z", 1), "the column must be one of"),
        (Split("x", np.nan), "the threshold"),
        (Split("x", 1, missing=2), "the missing branch"),
        (Split("text", 1), "'text' must hold numbers"),
        (Split("text", None, (("a",), ("a", "b"))), "only one group"),
    ],
)
def test_bad_splits_are_named(split, message):
    with pytest.raises(ValueError, match=message):
        gain({"x": [0, 1], "text": ["a", "b"]}, [0, 1], split)


@pytest.mark.parametrize("grower", [ll.grow, ll.grow_c45, rank_splits, ll.TreeClassifier().fit])
def test_a_table_that_still_holds_the_target_is_refused(grower):
    table = pd.DataFrame({"x": [1, 2, 3, 4], "play": ["no", "no", "yes", "yes"]}, index=[7, 5, 3, 1])
    y = table["play"]
    for target in (y, y.astype("category"), y.reset_index(drop=True)):
        with pytest.raises(ValueError, match=r"the target 'play' is one of X's .*drop\(columns='play'\)"):
            grower(table, target)


def test_the_target_is_known_by_both_its_name_and_its_values():
    table = pd.DataFrame({"x": [1, 2, 3, 4], "play": ["no", "no", "yes", "yes"]})
    for X, y in [
        (table, "play"),
        (table, table[["play"]]),
        (table.set_axis([0, 1], axis=1), table.play.rename(1)),
    ]:
        with pytest.raises(ValueError, match="is one of X's columns"):
            ll.grow(X, y)
    for y in (table["x"] > 2, table["play"].rename("copy"), table["play"].to_numpy()):
        assert ll.grow(table, y).root.split == Split("x", 2.5)


def test_too_many_copies_of_missing_rows_are_refused():
    X = {"town": [f"t{i % 3000}" for i in range(9000)] + [None] * 9000}
    with pytest.raises(ValueError, match="9,000 rows with a missing value"):
        ll.grow(X, np.arange(18_000) % 2, categories="many_way")
