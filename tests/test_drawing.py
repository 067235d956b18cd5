import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import lecturelib as ll
from lecturelib import viz
from tests.random_trees import random_tree
from tests.widgets import sweep

NAMES = ["R&D <5", 'a"b\\n', "$x_1$", "<script>", "größe 高さ", "&amp;", "\\N\\", "<b>"]


def texts(picture):
    return [
        ("".join(e.itertext())).replace("\xa0", " ")
        for e in ElementTree.fromstring(picture.svg).iter()
        if e.tag.endswith("}text")
    ]


def named(name):
    branches = {name: {"counts": {name: 9}, "holdout": {name: 1}}, "other": {"counts": {"z": 2}}}
    return ll.Tree.from_dict({"split": name, "branches": branches})


@pytest.mark.parametrize("name", NAMES)
def test_names_are_shown_literally(name):
    tree = named(name)
    drawn = texts(ll.draw(tree, title=name))
    assert drawn.count(name) == 3 and f"= {name}" in drawn
    assert texts(viz.stepper(ll.prune.reduced_error(tree), 2).picture).count(name) == 4
    assert texts(viz.dial(tree, ll.prune.pessimistic, name, [0, 1], scored=name).picture).count(name) == 6


def test_control_characters_and_tooltips_leave_valid_svg():
    assert "a\\x00\\nb" in texts(ll.draw(named("a\0\nb")))
    small = viz.TreeView(named('"><script>'), 20, 20).picture()
    assert "<script>" not in small.svg and ElementTree.fromstring(small.svg) is not None


def test_T_has_its_counts_on_its_edges(T):
    drawn = texts(ll.draw(T))
    assert {"train 5 : 15", "hold 7 : 13", "train 4 : 3", "hold 5 : 4"} <= set(drawn)
    assert drawn.count("= 0") == drawn.count("= 1") == 6


def test_pruned_parts_fade_in_place(T):
    view, pruned = viz.TreeView(T), ll.prune.reduced_error(T).tree
    before, after = view.picture(), view.picture(pruned)
    assert before.base == after.base and not before.css
    faded = {int(selector.rsplit("n", 1)[1]) for selector, _ in after.css}
    assert faded == {node.id for node in T.nodes()} - {node.id for node in pruned.nodes()}
    assert view.boxes.keys() == {node.id for node in T.nodes()}


def test_a_large_tree_is_folded_and_accounts_for_every_node():
    tree = ll.grow(*ll.synthetic.plane().sample(2000))
    dot = ll.draw(tree, max_nodes=31).dot
    assert len(re.findall(r"^\tn\d+ \[", dot, re.M)) == 31
    assert 31 + sum(map(int, re.findall(r"\+(\d+) nodes", dot))) == tree.n_nodes
    with pytest.raises(ValueError, match="to_text"):
        ll.draw(tree, max_nodes=5000)


def test_saving(T, tmp_path):
    for picture in (ll.draw(T), viz.c_widget(T).picture):
        for kind, start in {"svg": b"<", "png": b"\x89PNG", "pdf": b"%PDF"}.items():
            picture.save(tmp_path / f"t.{kind}")
            assert (tmp_path / f"t.{kind}").read_bytes().startswith(start)
        with pytest.raises(ValueError, match="ending"):
            picture.save(tmp_path / "t.gif")
    frames = viz.save_steps(ll.prune.reduced_error(T), tmp_path / "steps", "svg")
    assert len({path.read_bytes() for path in frames}) == 13


def test_trees_draw_quietly_with_no_dot_on_the_path(tmp_path):
    code = "import lecturelib as ll; print(len(ll.draw(ll.examples.lecture_tree()).render('png')))"
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | {"PATH": str(tmp_path)}, capture_output=True
    )
    assert int(done.stdout) > 5000 and done.stderr == b""


def own_rule(tree):
    return ll.prune.top_down(tree, lambda node: ll.prune.Verdict(node.rows, "<", 12))


@pytest.mark.parametrize(
    "name",
    ["reduced_error", "pessimistic", "srm", "srm_holdout", "pep", "error_based", "minimum_error", "own"],
)
def test_the_stepper_takes_any_pruner(name):
    pruning = getattr(ll.prune, name, own_rule)(random_tree(3, classes=3))
    stepper = viz.stepper(pruning)
    sweep(stepper)
    stepper.controls["step"].move(1000)
    assert f"{pruning.tree.n_nodes} nodes errors" in stepper.picture.alt
    assert str(pruning.steps[-1].verdict) in stepper.picture.alt


def test_the_stepper_follows_raising_and_regression():
    training, holdout = ll.hold_out(*ll.datasets.load("icu"))
    raised = ll.prune.reduced_error(ll.grow(*training), *holdout, raising=training)
    assert "raise" in {step.action for step in raised.steps}
    training, holdout = ll.hold_out(*ll.datasets.load("auto_mpg"))
    numbers = ll.prune.reduced_error(ll.grow(*training, criterion="variance", max_depth=3), *holdout)
    sweep(viz.stepper(raised), viz.stepper(numbers))


def test_a_view_that_fails_says_so_in_the_widget():
    live = viz.Live(lambda n: viz.caption(f"{1 / n}", lines=5), n=viz.slider("n", [1, 0]))
    with pytest.raises(ZeroDivisionError):
        live.controls["n"].index = 1
    assert "ZeroDivisionError" in live.picture.alt


def test_the_largest_drawing_prints_nothing(capfd):
    assert ll.draw(ll.grow(*ll.synthetic.plane().sample(3000)), max_nodes=1000).svg.count("<g ") > 2000
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("name", ["german_credit", "vote", "glass"])
def test_the_dial_shortens_names_but_never_its_working(name):
    widget = ll.viz.c_widget(ll.grow(*ll.datasets.load(name)))
    for c in widget.controls["value"].stops:
        assert not [words for words in texts(widget.view(c)) if "/" in words and "…" in words]
