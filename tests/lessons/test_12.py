from math import ceil, log

import numpy as np
import pytest
from scipy.stats import binom

import lecturelib as ll
from lecturelib import theory
from lecturelib.theory import World, failure_rate
from tests.widgets import sweep


def exact_failure(q, m):
    return 1 - (1 - (1 - q) ** m) ** 9


def bad_survives(world, m):
    return world.lifetimes(m[-1])[:, world.true_errors > 0.1].max(axis=1)[:, None] >= m


def test_widgets(lesson):
    sweep(*lesson.widgets)


def test_the_lamp(lesson):
    assert lesson.survivors == ["x1", "or", "xor"]
    errors = dict(zip(lesson.H.names, lesson.lamp.true_errors, strict=True))
    assert [errors[name] for name in lesson.survivors] == [0.5, 0, 0]
    assert repr(lesson.H.version_space([("00", 0)])) == "{x1, x2, false, or, and, xor}"
    assert repr(lesson.H.version_space([("10", 1)])) == "{x1, ¬x2, true, or, xor}"


def test_the_coins(lesson):
    assert round(binom.sf(0, 1000, 2**-10), 3) == 0.624
    _, low, high = failure_rate(lesson.lucky[:, :1000].any(axis=1), 0.999)
    assert low < 0.624 < high < 1000 / 1024


def test_hausslers_sample_size():
    assert round((log(10) + log(5)) / 0.1, 2) == 39.12
    asked = [theory.haussler_examples(*case) for case in [(10, 0.1, 0.2), (10, 0.2, 0.1), (1024, 0.1, 0.2)]]
    assert asked == [40, 24, 86]


@pytest.mark.parametrize(("name", "q", "enough"), [("uniform D", 0.5, 6), ("awkward D", 0.11, 32)])
def test_how_loose_it_is(lesson, name, q, enough):
    world, m = lesson.fair[name], np.arange(1, 61)
    assert world.true_errors.tolist() == [0] + [q] * 9
    assert exact_failure(q, enough) < 0.2 < exact_failure(q, enough - 1)
    failures = bad_survives(world, m).sum(axis=0)
    fewest, most = binom.interval(0.9999, 2000, exact_failure(q, m))
    assert np.all((fewest <= failures) & (failures <= most))
    assert np.all(failures / 2000 <= theory.haussler_bound(10, 0.1, m))


def test_the_examples_that_the_widget_finds_are_needed(lesson):
    widget = ll.viz.haussler_widget(lesson.fair)
    said = {name: widget.view(0.1, 0.2, name).alt for name in lesson.fair}
    assert "of 243 are bad. Examples needed: bound 72, simulation 24." in said["conjunctions"]
    assert any(f"bound 40, simulation {m}." in said["awkward D"] for m in (31, 32, 33))


def test_only_a_shift_crosses_the_line(lesson):
    m = np.arange(1, 101)
    for name, world in lesson.broken.items():
        crosses = np.any(failure_rate(bad_survives(world, m)).low > theory.haussler_bound(10, 0.1, m))
        empty = np.mean(world.lifetimes(40).max(axis=1) < 40)
        assert (crosses, empty > 0.8) == (name == "D shifts", name != "D shifts")


def test_votes(lesson):
    assert len(lesson.one_vote.version_space(lesson.members[:2]).members) == 4
    space = lesson.one_vote.version_space(lesson.members)
    assert space.emptied_by == space.ruled_out_by["x4"] == 37
    x, republican = lesson.members[36]
    assert x[3] == "1" and not republican
    assert round(1 - lesson.house["32 rules of one vote"].true_errors.min(), 2) == 0.97
    assert all(lesson.is_republican(x) == y for x, y in lesson.members)


def test_hoeffding_against_the_exact_chance(lesson):
    for m in lesson.tosses:
        heads, bound = np.arange(m + 1), theory.hoeffding_bound(1, 0.1, m)
        exact = [binom.pmf(heads[abs(10 * heads - t * m) > m], m, t / 10).sum() for t in range(1, 10)]
        assert max(exact) < bound and (m < 70 or (6 < bound / exact[4] < 15 and exact[0] < exact[4] / 10))


def test_occams_razor(lesson):
    assert np.log(len(lesson.H5)) == pytest.approx(ll.prune.bounds.log_tree_counts(5, 16)[-1])
    assert round(len(lesson.H5) / 32) == 130
    assert all(
        ll.prune.bounds.log_tree_counts(k, d)[-1] <= k * log(4 * d) for k in (1, 13, 99) for d in (1, 16)
    )
    gaps = [np.quantile(world.largest_gaps(200), 0.95) for world in lesson.house.values()]
    trees, rules, noisy, shifted = gaps
    gamma = ll.prune.bounds.deviation(log(32), 200, 0.05)
    assert trees / rules == pytest.approx(4 / 3, abs=0.08)
    assert [ll.prune.gamma(5, 200, 16) / trees, gamma / rules] == pytest.approx([1.5, 1.5], abs=0.1)
    fourfold = np.quantile(lesson.house["trees of up to 5 nodes"].largest_gaps(800), 0.95)
    assert fourfold / trees == pytest.approx(0.5, abs=0.03)
    assert noisy < gamma < shifted and lesson.house["32 rules, D shifts"].largest_gaps(800).min() > gamma


def test_the_guarantee_chooses_well(lesson):
    assert np.all(lesson.true + 0.1 < lesson.guarantee)
    assert lesson.guarantee.argmin() == lesson.true.argmin() < lesson.training.argmin() / 10
    assert lesson.true[lesson.training.argmin()] > lesson.true.min() + 0.03


def test_exercises(lesson):
    left = lesson.H.version_space([("11", 0)]).members
    errors = dict(zip(lesson.H.names, World(lesson.H, lesson.rules["xor"]).true_errors, strict=True))
    assert {name: errors[name] for name in left} == {"¬x1": 0.5, "¬x2": 0.5, "false": 0.5, "xor": 0}
    assert theory.haussler_examples(2**1024, 0.1, 0.2) == 7114
    assert [round(exact_failure(0.5, m), 3) for m in (5, 6)] == [0.249, 0.132]
    assert [ceil(log(2 * size / 0.05) / (2 * 0.02**2)) for size in (1, 100)] == [4612, 10368]
