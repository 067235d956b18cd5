"""The pictures of lessons 13 to 16, away from the lessons' own examples."""

from xml.etree import ElementTree

import numpy as np
import pytest

import lecturelib as ll
from lecturelib import viz
from lecturelib.theory.rectangles import EMPTY, Problem, gallery
from tests.widgets import sweep

WEIGHTS = {(0, 2): 0.5, (1, 2): -1.0, (2, 3): 2.0}
OUTPUTS, ERRORS = {0: 1, 1: 1, 2: 0.25, 3: 0.75}, {3: 0.125, 2: -0.0625}
UPDATED = {(0, 2): 0.625, (1, 2): -1.5, (2, 3): 2.5}


def words(picture):
    return [node.text for node in ElementTree.fromstring(picture.svg).findall(".//{*}text")]


@pytest.mark.parametrize("widget", [viz.rectangle_widget, viz.strips_widget, viz.failure_widget])
def test_a_target_with_no_positives(widget):
    made = widget({"<b>nothing</b>": Problem(EMPTY), "a point": Problem((0.5, 0.5, 0.5, 0.5))})
    sweep(made)
    assert "the empty rectangle" in made.picture.alt
    assert "inf" not in made.picture.overlay and "nan" not in made.picture.overlay


def test_four_hit_strips_never_fail():
    view, outcomes = viz.strips_widget(gallery()).view, set()
    for problem in gallery().values():
        for seed in range(25):
            alt = view(problem, 30, 0.15, seed).alt
            outcomes.add(("promises nothing" not in alt, "a failure" in alt))
    assert outcomes == {(True, False), (False, False), (False, True)}


def test_new_samples_redraws_the_trials_too():
    widget, rates = viz.failure_widget(gallery()), set()
    for seed in range(4):
        widget.controls["seed"].value = seed
        rates.add(float(widget.picture.alt.split("At m = 60, ")[1].split("%")[0]))
    assert len(rates) > 1 and all(8 < rate < 14 for rate in rates)


def test_labellings_counts_what_rectangles_can_do():
    assert "7 of the 8" in viz.labellings([(0, 0), (1, 0), (2, 0)]).alt  # all but + − +
    assert words(viz.labellings([(0, 0), (0, 0)])).count("✗") == 2


def test_the_stepper_shows_only_what_it_is_given_and_only_in_turn():
    stepper = viz.network_stepper(WEIGHTS, OUTPUTS, ERRORS, UPDATED, target=1, rate=0.5)
    sweep(stepper)
    frames = [words(stepper.view(step)) for step in range(7)]
    shown = ["o₁ = 1", "o₂ = 0.25", "o₃ = 0.75", "e₃ = 0.125", "e₂ = −0.0625", "w₂₃ = 2.5", "bias 0.625"]
    for step, frame in enumerate(frames):
        assert [value for value in shown if value in frame] == shown[: step + 1]
    assert "w₁₂ = −1" in frames[5] and "w₁₂ = −1.5" in frames[6]


def test_curves_are_drawn_no_further_than_the_slider():
    """Or the widget would open on the answer to the question above it."""

    def training(last):
        return viz.training_widget(lambda _, rows: rows[:, 0], [[0, 0]], [0], [1, 0.9, last])

    def fits(last):
        def constant(x, y, p):
            return lambda new: np.full(len(new), last if p == 3 else 1.0)

        return viz.fits_widget(range(9), range(9), ("x", "y"), {"a": constant, "b": constant}, n=4, most=3)

    for make, end in [(training, {"epoch": 2}), (fits, {"p": 3, "seed": 0})]:
        one, other = make(0.1), make(0.5)
        assert one.picture.svg == other.picture.svg and one.view(**end).svg != other.view(**end).svg


def test_regions_of_a_model_with_one_answer():
    X, y = np.array([[0.1, 0.2], [0.7, 0.4]]), [1, 1]
    assert "$x_{" in viz.decision_regions({"$x_{$": ll.grow(X, y)}, X, y).svg


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: viz.strips_widget({}), "one or more names"),
        (lambda: viz.failure_widget(Problem()), "one or more names"),
        (lambda: viz.failure_widget(gallery(), trials=0), "trials"),
        (lambda: viz.strips_widget(gallery(), epsilon=2), "ε must lie"),
        (lambda: viz.labellings([(i, i) for i in range(30)]), "from 1 to 6"),
        (lambda: viz.draw_network(WEIGHTS, (1, 0)), "1 inputs, but x has 2"),
        (lambda: viz.draw_network({(2, 1): 1}, [0]), "i < j"),
        (lambda: viz.draw_network({(i, 50): 1 for i in range(50)}, []), "from 2 to 12"),
        (lambda: viz.network_stepper(WEIGHTS, OUTPUTS, {3: 0.1}, UPDATED, 1, 0.5), "an error for every unit"),
        (lambda: viz.training_widget(max, [[0, 0, 0]], [1], [1, 0]), "two columns"),
        (lambda: viz.decision_regions({"a": None}, [[0, 0]], ["yes"]), "0 or 1"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()
