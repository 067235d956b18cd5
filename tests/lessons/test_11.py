import fnmatch
from functools import cache
from itertools import product
from math import ceil, log2

import numpy as np
import pytest

from lecturelib import theory
from lecturelib.theory import Conjunction, bit_rows, conjunctions
from tests.widgets import sweep


def mistakes(record):
    return sum(record["mistake"] == "✗")


def test_widgets(lesson):
    sweep(*lesson.widgets)


def test_twenty_questions(lesson):
    assert lesson.animals.answers.shape == (16, 9) == np.unique(lesson.animals.answers, axis=0).shape
    horns = lesson.animals.answers[:10, lesson.animals.column("horns?")]
    assert np.mean([sum(horns == answer) for answer in horns]) == 8.2
    assert 4 < np.mean(lesson.needed) < 4.2
    assert round(log2(81), 1) == 6.3 and ceil(log2(3**10)) == 16


def test_random_questions(lesson):
    answers = lesson.animals.answers

    @cache
    def expected(left):
        """The exact mean number of questions, when each is drawn from those that still split."""
        sides = ([tuple(i for i in left if column[i] == y) for y in (0, 1)] for column in answers.T)
        costs = [1 + sum(len(s) * expected(s) for s in pair) / len(left) for pair in sides if all(pair)]
        return np.mean(costs) if costs else 0

    assert lesson.careless.mean() == pytest.approx(expected(tuple(range(16))), abs=0.08)
    assert lesson.careless.mean() - np.mean(lesson.needed) == pytest.approx(0.5, abs=0.1)
    even = np.mean(np.c_[lesson.needed] <= lesson.q, axis=0)
    assert np.all(np.maximum(even, lesson.high) <= 2.0**lesson.q / 16)
    assert even[3] < lesson.low[3] and lesson.high[4] < 0.5 and even[4] == 7 / 8


def test_a_pattern_spells_the_rows_that_its_conjunction_accepts(lesson):
    for pattern, h in zip(lesson.patterns, lesson.H.names, strict=True):
        assert fnmatch.filter(bit_rows(4), pattern.replace("*", "?")) == list(filter(h, bit_rows(4)))
    assert lesson.patterns[lesson.H.names.index(lesson.c)] == "1*0*"


@pytest.mark.parametrize("k", [1, 2, 3, 4, 5])
def test_the_teacher_singles_out_every_conjunction(lesson, k):
    H = conjunctions(k)
    for c in H.names:
        examples = lesson.teach(c, k)
        assert H.version_space(examples).members == [c] and len(examples) == min(len(c) + 2, k + 1)
        assert lesson.run([(x, y) for x, y in examples if y], k)["h afterwards"].iloc[-1] == str(c)


def test_the_worked_examples(lesson):
    assert lesson.teach(lesson.c, 4) == [("1000", 1), ("1101", 1), ("0000", 0), ("1010", 0)]
    left = [lesson.H.version_space(lesson.teach(lesson.c, 4)[:n]).members for n in (1, 2, 3, 4)]
    assert list(map(len, left)) == [16, 4, 2, 1]
    assert len(lesson.teach(Conjunction({2, -5, 9}), 10)) == 5
    assert mistakes(lesson.run([(x, 1) for x in ["0000", "1000", "1100", "1110", "1111"]], 4)) == 5


@pytest.mark.parametrize("k", [1, 2, 3])
def test_no_sequence_takes_halving_past_its_bound(lesson, k):
    @cache
    def worst(standing):
        totals = [0]
        for x, y in product(bit_rows(k), (0, 1)):
            ((*_, mistake, left),) = lesson.halving(standing, [(x, y)])
            if 0 < left < len(standing):
                totals.append(bool(mistake) + worst(tuple(h for h in standing if h(x) == y)))
            assert left < len(standing) or not mistake
        return max(totals)

    assert k <= worst(tuple(conjunctions(k).names)) <= log2(3**k)
    assert worst(tuple(map(lesson.parity, bit_rows(k)))) == k


def test_the_batched_halving_is_the_lessons(lesson):
    world = theory.World(lesson.H, lesson.c, noise=0.05)
    for xs, ys, erred in zip(*world.sample(25, 30), theory.halving_mistakes(world, 25, 30), strict=True):
        examples = [(lesson.H.inputs[j], y) for j, y in zip(xs, ys, strict=True)]
        assert [bool(row[3]) for row in lesson.halving(lesson.H.names, examples)] == erred.tolist()


def test_the_simulations(lesson):
    uniform, rare, noisy, outside = (theory.elimination_mistakes(w, 100) for w in lesson.worlds.values())
    assert uniform.sum(axis=1).max() == 7 >= rare.sum(axis=1).max()
    assert uniform[:, 80:].mean() < rare[:, 80:].mean() < rare[:, :20].mean() / 5
    assert min(noisy[:, 80:].mean(), outside[:, 80:].mean()) > 0.2
    fair, *broken = (theory.halving_mistakes(w, 100).sum(axis=1) for w in lesson.odd_worlds.values())
    assert fair.max() == 8 and fair.mean() == pytest.approx(4, abs=0.1)
    assert all(np.mean(made > 8) > 0.9 for made in broken)


def test_votes(lesson):
    assert np.mean(lesson.asked) - log2(len(lesson.records)) < 0.2
    held = lesson.record["h afterwards"]
    assert (held[held == "x4"].index[0], held[held == "true"].index[0]) == (85, 138)
    assert lesson.X.columns[3] == "physician-fee-freeze" and mistakes(lesson.record) > 17
    literals = [Conjunction({one}) for one in theory.every_literal(16)]
    assert lesson.weighted_majority(0) == sum(
        bool(row[3]) for row in lesson.halving(literals, lesson.members)
    )
    assert lesson.weighted_majority(0.5) <= lesson.wrong.sum(axis=0).min() + 3


def test_exercises(lesson):
    assert (30**2 + 70**2) / 100 == 58
    examples = lesson.teach(Conjunction({-2, 3, 5}), 5)
    assert [x for x, _ in examples] == ["00101", "10111", "01101", "00001", "00100"]
    assert len(conjunctions(5).version_space(examples[:1] + examples[2:]).members) == 4
    for labels in product((0, 1), repeat=4):
        assert lesson.H.version_space(zip(["0111", "1011", "1101", "1110"], labels, strict=True)).members
    record = lesson.run([(x, "1" not in x[:2]) for x in bit_rows(4)], 4)
    assert (mistakes(record), record["h afterwards"].iloc[-1]) == (3, "¬x1 ∧ ¬x2")
