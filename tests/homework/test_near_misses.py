"""Sheets 8 and 10: answers that are nearly right, and right answers that were rounded on the way."""

from math import prod

import pytest

from lecturelib.homework import Homework
from lecturelib.homework.neighbours import WEATHER

from .running import solved
from .test_checks import IDS, complaint


def test_every_negative_example_matters():
    def forgetful(past, x):
        return possible([e for e in past if e[1]] + [e for e in past if not e[1]][:2], x)

    possible = solved(8).possible
    assert "No conjunction" in complaint("8.3", forgetful)


def test_an_adversary_with_no_rows():
    assert "at least one row" in complaint("8.2", [])


@pytest.mark.parametrize("student", IDS)
def test_bayes_forgives_rounded_factors_but_not_a_smoothed_prior(student):
    hw = Homework(student)
    days, today = hw.problem("10.1")

    def product(label, prior):
        alike = [day for day in days if day["cycled"] == label]
        shares = (
            (sum(day[column] == value for day in alike) + 1) / (len(alike) + len(WEATHER[column]))
            for column, value in today.items()
        )
        return round(prior * prod(round(share, 3) for share in shares), 4)

    hw.require("10.1", {"yes": product("yes", 0.6), "no": product("no", 0.4)})
    assert "prior" in complaint("10.1", {"yes": product("yes", 7 / 12), "no": product("no", 5 / 12)}, hw)


def test_a_step_is_checked_in_the_order_of_its_working():
    order = [(1, 0, "output"), (2, 0, "output"), (2, 1, "error"), (1, 1, "error"), (2, 2, "new weight")]
    for first, (unit, _, name) in enumerate(order):
        step = {j: list(row) for j, row in solved(10).step.items()}
        for j, i, _ in order[first:]:  # a slip spoils all that comes after it
            step[j][i] += 0.01
        assert f"first slip is in the {name} of unit {unit}." in complaint("10.2", step)
