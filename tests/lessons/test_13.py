import math
from itertools import combinations, product

import numpy as np
import pytest
from scipy.stats import binom, kstwo

from lecturelib.theory.rectangles import Rectangle, learn, sample_size
from tests.widgets import sweep


def test_widgets(lesson):
    sweep(*lesson.widgets)


def test_sample_sizes():
    assert [sample_size(*pair) for pair in [(0.1, 0.05), (0.05, 0.05), (0.1, 0.025)]] == [176, 351, 204]


def test_failure_rates(lesson):
    at_40, at_60, at_70, at_80, at_176 = (lesson.errors > 0.1).mean(axis=0)
    assert [round(100 * rate) for rate in (at_40, at_60, at_70)] == [36, 11, 6]
    assert at_70 > 0.05 > at_80 > at_176
    rates = {name: (p.errors([40], 10_000) > 0.1).mean() for name, p in lesson.problems.items()}
    assert max(rates, key=rates.get) == "a cross"


def test_the_distributions(lesson):
    problems = lesson.problems
    uniform, crowded = (problems[name].errors([30]).mean() for name in ("uniform", "a crowded centre"))
    assert crowded == pytest.approx(uniform, abs=0.01)
    corner = problems["a crowded corner"].strips(0.2)
    assert corner["top"].top - corner["top"].bottom > 2 * (corner["bottom"].top - corner["bottom"].bottom)
    assert problems["a light target"].strips(0.2) == {}
    assert problems["25 atoms"].D.mass(problems["25 atoms"].strips(0.2)["top"]) == pytest.approx(0.12)


def test_a_pink_strip_is_usually_forgiven(lesson):
    said = [lesson.widgets[1].view(lesson.problems["uniform"], 30, 0.2, seed).alt for seed in range(200)]
    assert "2 of the 4 strips" in said[0] and "a failure" not in said[0]
    assert np.mean(["a failure" in alt for alt in said if "promises nothing" in alt]) < 0.4


def test_broken_assumptions(lesson):
    noise, notch, shift = lesson.mean_error.values()
    assert noise[0] < noise[1] < noise[2] < lesson.broken["5% noise"].error(Rectangle(0, 0, 1, 1)) == 0.64
    assert (notch[-1], shift[-1]) == pytest.approx((0.16, 0.15), abs=0.003)
    for name, warns in zip(lesson.broken, [True, True, False], strict=True):
        x, y, labels = lesson.broken[name].sample(176)
        assert (lesson.tightest(x, y, labels).contains(x, y) != labels).any() == warns


def test_penguins(lesson):
    assert len(lesson.birds) == 342
    assert ((lesson.colony_errors > 0.1).mean(axis=0) <= (lesson.errors > 0.1).mean(axis=0)).all()
    with pytest.raises(ValueError, match="no rectangle fits: example"):
        learn(lesson.birds, lesson.species[lesson.birds.index] == "Chinstrap")


def test_vc_dimension(lesson):
    assert lesson.shattered(lesson.diamond) and not lesson.shattered(lesson.square)
    assert not any(map(lesson.shattered, combinations(product(range(4), repeat=2), 5)))


def test_sauers_lemma(lesson):
    def count(points):
        x, y = np.transpose(points)
        every = product([False, True], repeat=len(x))
        return sum((lesson.tightest(x, y, labels).contains(x, y) == labels).all() for labels in every)

    def allowed(n):
        return sum(math.comb(n, i) for i in range(5))

    assert (count([*lesson.diamond, (1.5, 1.5)]), allowed(5)) == (28, 31)
    for n in range(1, 11):
        assert count(np.random.default_rng(n).random((n, 2))) <= allowed(n) <= (n + 1) ** 4


def test_exercises(lesson):
    assert [math.ceil(2 * d / 0.1 * math.log(2 * d / 0.05)) for d in (1, 10)] == [74, 1199]
    assert round(0.9**40, 3) == 0.015
    assert round(lesson.problems["uniform"].errors([39]).mean(), 2) == 0.09
    assert round(binom.cdf(3, 40, 0.1), 2) == 0.42
    assert np.argmax(binom.cdf(3, np.arange(200), 0.1) < 0.05) == 76


def test_the_vc_bounds_against_simulation(lesson):
    assert np.mean(lesson.misses[:, -1] > 0.1) < 0.01 and lesson.consistent_bound(lesson.few[-1], 4, 0.1) > 1
    assert np.mean(lesson.gaps[:, -1] > 0.1) < 0.01 and lesson.gap_bound(lesson.many[-1], 1, 0.1) > 1
    # The largest gap over thresholds is Kolmogorov's statistic, whose distribution is known.
    assert (lesson.gaps > 0.1).mean(axis=0) == pytest.approx(kstwo.sf(0.1, lesson.many), abs=0.03)
    assert (kstwo.sf(0.1, lesson.counts[::3000]) < lesson.gap_bound(lesson.counts[::3000], 1, 0.1)).all()


def test_gamma_solves_the_second_claim(lesson):
    gamma = math.sqrt(8 * (4 * math.log(2 * 5000 + 1) + math.log(4 / 0.05)) / 5000)
    assert lesson.gap_bound(5000, 4, gamma) == pytest.approx(0.05)
