import itertools

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.growing import gain, impurity, rank_splits, threshold_gains
from lecturelib.viz.lessons.threshold import threshold_widget
from tests.widgets import sweep


def near(printed):
    """Equal to this number, to the digits that the prose gives."""
    return pytest.approx(float(printed), abs=0.5 * 10 ** -len(printed.partition(".")[2]))


def test_widgets(lesson):
    sweep(*lesson.widgets)


def test_the_threshold_widget_reads_out_the_best_split():
    widget = threshold_widget(*ll.datasets.load("penguins"), "bill_length_mm")
    assert "42.35" not in widget.picture.alt  # it opens before its answer
    widget.controls["whole"].value = True
    assert "the best is 0.3093, at 42.35" in widget.picture.alt
    widget.controls["whole"].value, widget.controls["threshold"].value = False, 42.35
    assert "≤ 42.35: 139 Adelie, 1 Chinstrap, 3 Gentoo" in widget.picture.alt
    assert "gain 0.3093; the best so far is 0.3093" in widget.picture.alt


def test_the_threshold_widget_on_awkward_tables():
    sweep(threshold_widget({"R&D <5": [1, 2, 3, None]}, ["<script>", "$x_1$", "größe", "größe"], "R&D <5"))
    sweep(threshold_widget({"x": [1, 2, 3]}, [5, 5, 5], "x", regression=True))
    with pytest.raises(ValueError, match="two different values"):
        threshold_widget({"x": [1, 1]}, [0, 1], "x")


def test_the_customers(lesson):
    X, y, entropy = lesson.X, lesson.y, lesson.entropy
    errors = [ll.grow(X[[column]], y, categories="many_way").errors for column in X]
    assert errors == [4, 5, 4, 5]
    assert (entropy([5, 9]), entropy([2, 3])) == (near("0.9403"), near("0.9710"))
    assert (entropy([4, 5, 5]), entropy([1] * 14)) == (near("1.577"), near("3.807"))
    assert (
        rank_splits(lesson.named, y, "gain_ratio", categories="many_way", keep_ids=True)[0].split.column
        == "name"
    )
    assert ll.grow_c45(lesson.named, y) == lesson.by_hand


def test_thresholds(lesson):
    for criterion in ("gini", "entropy"):
        thresholds, gains = threshold_gains(lesson.penguins, lesson.species, "bill_length_mm", criterion)
        assert thresholds[gains.argmax()] == 42.35
    thresholds, gains = threshold_gains(lesson.cars, lesson.mpg, "weight", "variance")
    assert thresholds[gains.argmax()] == 2764.5
    assert len(lesson.cars) == 392 and np.ptp(thresholds[gains > 0.95 * gains.max()]) > 300


def test_blanks(lesson):
    assert lesson.stump.root.children[0].counts[0] == pytest.approx(245 + 8 * 247 / 424)
    assert lesson.stump.root.children[0].counts[0] == near("249.7")


def test_limits(lesson):
    limits = [(3, 1), (12, 20), (None, 1), (2, 1), (12, 40)]
    expected = ["0.218", "0.223", "0.342", "0.315", "0.315"]
    assert [lesson.limited(*limit)[2] for limit in limits] == [near(error) for error in expected]
    assert len({lesson.limited(depth, 40) for depth in range(6, 13)}) == 1
    assert lesson.plane.target.depth == 2
    assert ll.grow(*lesson.points).root.split.column != lesson.plane.target.root.split.column


def test_xor(lesson):
    early, late, at = (
        lesson.outcome["stop early"],
        lesson.outcome["grow, then prune"],
        lesson.demands.index(3),
    )
    assert early[0, 0] == late[0, 0] == near("75")
    assert (early[at, 1], late[at, 0], late[at, 1]) == (near("0.47"), near("28"), near("0.12"))


def test_the_criteria_on_real_data(lesson):
    table = lesson.criteria
    three, four, spread = table.iloc[:, :3], table.iloc[:, :4], table["standard deviation"]
    assert (three.max(axis=1) - three.min(axis=1) < spread).all()
    assert (three["gain_ratio"] < three[["gini", "entropy"]].min(axis=1)).sum() >= 3
    assert list(table.index[four.max(axis=1) - four.min(axis=1) > spread]) == ["icu"]
    assert (four.loc["icu"].idxmax(), four.loc["icu"].idxmin()) == ("gini", "C4.5")
    assert lesson.c45.n_nodes == 49 < ll.grow(*ll.datasets.load("icu")).n_nodes
    leaf = table["a single leaf"]
    assert (three.min(axis=1) > leaf)[["icu", "german_credit"]].all()
    assert 0 < leaf["icu"] - table["C4.5"]["icu"] < spread["icu"]
    assert table["C4.5"]["german_credit"] > leaf["german_credit"]


def test_exercises(lesson):
    X, y = lesson.X, lesson.y
    bits = {"A": [0] * 30 + [1] * 10 + [0] * 10 + [1] * 30, "B": [0] * 20 + [1] * 20 + [0] * 40}
    assert [found for _, found in rank_splits(bits, [0] * 40 + [1] * 40)] == pytest.approx([1 / 6, 1 / 8])

    groupings = [[["youth"], ["senior", "middle_aged"]], [["middle_aged"], ["senior", "youth"]]]
    gains = [gain(X, y, ll.Split("age", groups=groups), "entropy") for groups in groupings]
    assert gains == [near("0.1022"), near("0.2260")]

    assert impurity(y) == pytest.approx(2 * impurity((y == "yes") * 1, "variance"))

    rubbed = X[["age"]].mask(X[["age"]].assign(age=X.index == 0))
    assert lesson.entropy([4, 9]) == near("0.8905")
    assert lesson.entropy_gain([[0, 4], [2, 3], [2, 2]]) == near("0.2094")
    assert rank_splits(rubbed, y, "entropy", categories="many_way")[0].gain == near("0.1944")
    middle_aged = ll.grow(X.assign(age=rubbed["age"]), y, "entropy", categories="many_way").root.children[0]
    assert middle_aged.is_leaf and middle_aged.counts == (near("0.31"), 4)

    assert ll.grow_c45(np.tile(lesson.corners, (10, 1)), lesson.parity * 10).n_nodes == 1
    cube = np.array(list(itertools.product([0, 1], repeat=5)))
    assert ll.grow(cube, cube.sum(axis=1) % 2).n_leaves == 32
