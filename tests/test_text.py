import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

import lecturelib as ll


def leaf(**counts):
    return {"counts": counts}


def cut_at(column, threshold, low, high, **more):
    return {"split": column, "threshold": threshold, "branches": {"<=": low, ">": high}, **more}


WEATHER = ll.Tree.from_dict(
    {
        "split": "outlook",
        "branches": {
            "rain": leaf(yes=3, no=1),
            "sun": cut_at("temp", 25, cut_at("temp", 10.5, leaf(no=1), leaf(yes=2.5, no=1 / 3)), leaf(no=4)),
        },
    }
)


def test_text():
    assert WEATHER.to_text().splitlines() == [
        "outlook = rain: yes (4 rows, 1 wrong)",
        "outlook = sun",
        "|   temp ≤ 25",
        "|   |   temp ≤ 10.5: no (1 row)",
        "|   |   temp > 10.5: yes (2.83 rows, 0.33 wrong)",
        "|   temp > 25: no (4 rows)",
    ]


def test_rules_merge_thresholds():
    assert WEATHER.to_rules().splitlines() == [
        "if outlook = rain then yes (4 rows, 1 wrong)",
        "if outlook = sun and temp ≤ 10.5 then no (1 row)",
        "if outlook = sun and 10.5 < temp ≤ 25 then yes (2.83 rows, 0.33 wrong)",
        "if outlook = sun and temp > 25 then no (4 rows)",
    ]


def test_rules_merge_groups():
    below = {
        "split": "c",
        "branches": {"red": leaf(a=1), "blue": leaf(b=1) | {"values": ["blue", "grey", "tan"]}},
    }
    above = {"split": "c", "branches": {"red": below | {"values": ["red", "blue", "tan"]}, "grey": leaf(a=2)}}
    assert ll.Tree.from_dict(above).to_rules().splitlines() == [
        "if c = red then a (1 row)",
        "if c in {blue, tan} then b (1 row)",
        "if c = grey then a (2 rows)",
    ]


def test_only_the_rule_that_missing_values_follow_mentions_them():
    below = cut_at("x", 1, leaf(a=1), leaf(b=1), missing=">")
    assert ll.Tree.from_dict(cut_at("x", 2, below, leaf(a=2), missing="<=")).to_rules().splitlines() == [
        "if x ≤ 1 then a (1 row)",
        "if (1 < x ≤ 2 or missing) then b (1 row)",
        "if x > 2 then a (2 rows)",
    ]


def test_a_rule_that_no_value_can_meet():
    below = cut_at("x", 5, leaf(a=1), leaf(b=1), missing=">")
    lines = ll.Tree.from_dict(cut_at("x", 2, below, leaf(a=2), missing="<=")).to_rules().splitlines()
    assert lines[1] == "if x is missing then b (1 row)"


def test_each_row_meets_one_rule_and_it_gives_the_prediction():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(80, 3))
    tree = ll.Tree.from_sklearn(DecisionTreeClassifier(random_state=0).fit(X, rng.choice(["a", "b"], 80)))
    python = tree.to_rules(digits=17).replace("≤", "<=").replace(" or missing", "")
    rules = [line.removeprefix("if ").split(" then ") for line in python.splitlines()]
    for row, label in zip(X * 1.1, tree.predict(X * 1.1), strict=True):
        values = dict(zip(tree.columns, row, strict=True))
        assert [answer[0] for test, answer in rules if eval(test, values)] == [label]


def test_regression():
    low, high = leaf(rows=4, mean=1 / 3, squares=1), leaf(rows=1, mean=-2, squares=0)
    tree = ll.Tree.from_dict(cut_at("x", 0, low, high))
    assert tree.to_text(digits=3) == "x ≤ 0: 0.333 (4 rows)\nx > 0: -2 (1 row)"
    assert tree.to_rules(digits=3) == "if x ≤ 0 then 0.333 (4 rows)\nif x > 0 then -2 (1 row)"


def test_a_lone_leaf():
    tree = ll.Tree.from_dict(leaf(yes=9, no=1))
    assert (tree.to_text(), tree.to_rules()) == ("yes (10 rows, 1 wrong)", "always yes (10 rows, 1 wrong)")


def test_names_are_literal_and_stay_on_their_line():
    tree = ll.Tree.from_dict(cut_at('a"b\n', 1, leaf(**{"R&D <5": 1}), leaf(**{"größe 高さ": 1})))
    assert tree.to_text() == 'a"b\\n ≤ 1: R&D <5 (1 row)\na"b\\n > 1: größe 高さ (1 row)'


def test_a_deep_chain_gives_short_lines():
    chain = leaf(a=1)
    for threshold in range(5000):
        chain = cut_at("x", threshold, chain, leaf(b=1))
    tree = ll.Tree.from_dict(chain)
    assert tree.to_rules().splitlines()[:2] == ["if x ≤ 0 then a (1 row)", "if 0 < x ≤ 1 then b (1 row)"]
    assert tree.to_text().splitlines()[4999] == "|   " * 50 + "[depth 4999] x ≤ 0: a (1 row)"


def test_digits_are_checked():
    with pytest.raises(ValueError, match="digits"):
        WEATHER.to_rules(digits=0)


def test_a_category_that_is_a_range_of_numbers_is_not_given_a_second_sign():
    branches = {age: {"counts": {"yes": 1}} for age in ["<=30", "31-40", ">40"]}
    lines = ll.Tree.from_dict({"split": "age", "branches": branches}).to_text().splitlines()
    assert sorted(line.split(":")[0] for line in lines) == ["age is 31-40", "age is <=30", "age is >40"]
