"""Each check, with right answers in many forms and with the mistakes that students make."""

import statistics
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from hashlib import sha256
from itertools import product
from math import floor, inf, log, sqrt

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.examples import bit, leaf
from lecturelib.homework import Homework, plain
from lecturelib.homework.desk import BY_HAND, FUNCTIONS, PROBLEMS
from lecturelib.prune import reduced_error as imported_earlier

from .running import solved

IDS = [f"student-{i:02}" for i in range(1, 13)]


def complaint(question, answer, hw=None):
    with pytest.raises(AssertionError) as caught:
        (hw or Homework("student-01")).require(question, answer)
    return str(caught.value)


def cuts_of(pruning):
    return [step.node.name for step in pruning.steps if step.action == "prune"]


def written_out(problem):
    parts = problem if isinstance(problem, tuple) else [problem]
    return repr([plain(part) if isinstance(part, ll.Tree) else part for part in parts])


# Problems
def test_problems_are_the_same_everywhere():
    """If this fails, sheets that are already with students would be graded on other problems."""
    text = "".join(written_out(Homework(s).problem(q)) for s in IDS[:3] for q in PROBLEMS)
    assert sha256(text.encode()).hexdigest()[:16] == "6c5bfa8b4cd4bdd8"


@pytest.mark.parametrize("question", PROBLEMS)
def test_students_get_different_problems(question):
    problems = [Homework(student).problem(question) for student in IDS]
    assert len(set(map(written_out, problems))) >= len(IDS) - 1
    if isinstance(problems[0], ll.Tree):
        assert len(set(problems)) == len(IDS) and len({tree.n_nodes for tree in problems}) == 1


def test_ids():
    assert Homework(" Student-01 ").problem("2.1") == Homework("student-01").problem("2.1")
    assert Homework(1234).problem("2.1") == Homework("1234").problem("2.1")
    assert Homework("größe 高さ").problem("2.1").n_nodes == 13
    for bad in ("", "  ", None, ..., 1.5):
        with pytest.raises(ValueError, match="student id"):
            Homework(bad)
    with pytest.raises(ValueError, match="question"):
        Homework("a").check("2.9", 1)


def test_the_package_needs_no_instructor_tools():
    code = "import sys, lecturelib as ll; ll.homework.Homework('a'); assert 'nbgrader' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


# The form of an answer
@pytest.mark.parametrize("kind", [int, float, np.int64, np.float32, Fraction, Decimal, np.array])
def test_any_kind_of_number_will_do(kind):
    sheet = solved(3)
    sheet.hw.require("3.1c", kind(sheet.size))
    sheet.hw.require("3.1a", {np.int64(k): kind(e) for k, e in sheet.least.items()})


@pytest.mark.parametrize("form", [set, tuple, np.array, ", ".join, lambda names: map(str.lower, names)])
def test_any_collection_of_names_will_do(form):
    solved(2).hw.require("2.1b", form(solved(2).cuts))


def test_rounded_answers_pass():
    for number, question, name, digits in [
        (4, "4.1a", "sides", 3),
        (6, "6.3a", "sides", 2),
        (10, "10.2", "step", 4),
    ]:
        sheet = solved(number)
        sheet.hw.require(question, {key: np.round(row, digits) for key, row in getattr(sheet, name).items()})


NONSENSE = [
    None,
    "what",
    1e9,
    10**400,
    float("nan"),
    [[]],
    [None],
    {"X1": "3"},
    {1: 2},
    [1.5, "a"],
    len,
    object(),
]


@pytest.mark.parametrize("question", sorted(BY_HAND | FUNCTIONS))
def test_nonsense_gets_a_message_and_no_traceback(question, capsys):
    hw = Homework("student-01")
    for answer in [*NONSENSE, np.zeros((2, 2)), [inf, inf]]:
        hw.check(question, answer if question in BY_HAND else lambda *_, answer=answer: answer)
        assert capsys.readouterr().out[0] in "✗○", answer


def test_a_half_filled_table_is_checked_as_far_as_it_goes(capsys):
    sheet = solved(2)
    sheet.hw.check("2.1a", sheet.counts | {"X1": (..., ...)})
    assert capsys.readouterr().out == "○ 2.1a: Still to do: the row at X1.\n"


# By hand
def test_every_number_in_a_table_counts():
    tables = {"1.1": "table", "2.1a": "counts", "3.1a": "least", "4.1a": "sides", "5.1a": "weights"}
    tables |= {
        "6.3a": "sides",
        "7.3": "blocks",
        "9.1": "survivors",
        "9.2": "m",
        "10.1": "products",
        "10.2": "step",
    }
    for question, name in tables.items():
        sheet = solved(int(question.split(".")[0]))
        table = getattr(sheet, name)
        for key, row in table.items():
            for nudge in np.eye(np.size(row)) * 0.03:
                assert str(key) in complaint(question, table | {key: row + nudge}, sheet.hw)


@pytest.mark.parametrize("student", IDS[:6])
def test_reduced_error_slips_show_on_every_students_tree(student):
    hw = Homework(student)
    tree = hw.problem("2.1")
    right = ll.prune.reduced_error(tree)
    down = ll.prune.top_down(tree, ll.prune.reduced_error_rule)
    first = next(s.node.name for s in right.steps if s.action == "keep" and s.node.name in cuts_of(down))
    said = complaint("2.1b", cuts_of(down), hw)
    assert f"departs from the rule at {first}." in said and "starting at the root" in said

    inner = [v for v in tree.nodes() if v.children]
    stale = {v.name: (v.leaf_holdout_errors, v.holdout_errors) for v in inner}
    assert "as pruned so far" in complaint("2.1a", stale, hw)

    def relabelled(node):
        return (
            bit(node.name, *map(relabelled, node.children))
            if node.children
            else leaf(node.holdout, node.holdout)
        )

    peeked = ll.prune.reduced_error(ll.Tree.from_dict(relabelled(tree.root)))
    assert "labels from the holdout rows" in complaint("2.1b", cuts_of(peeked), hw)


@pytest.mark.parametrize("student", IDS[:4])
def test_either_of_two_tied_prunings_passes(student):
    hw = Homework(student)
    tree = hw.problem("3.1")
    sevens = sorted((p for p in ll.prune.all_prunings(tree) if p.n_nodes == 7), key=lambda p: p.errors)
    tests = {v.name for v in tree.nodes() if v.children}
    first, second, worse, *_ = (tests - {v.name for v in p.nodes()} for p in sevens)
    hw.require("3.1b", first)
    hw.require("3.1b", second)
    assert "makes fewer" in complaint("3.1b", worse, hw)
    assert "size 11, not 7" in complaint("3.1b", [], hw)


def test_slips_in_the_other_hand_problems():
    tree = solved(4).tree
    assert "all n rows" in complaint("4.1b", cuts_of(ll.prune.pessimistic(tree, 0.4, as_printed=True)))
    assert "Another size" in complaint("3.1c", 1)
    assert "says 0" in complaint("5.1b", 1 - solved(5).r)
    assert "r is wrong" in complaint("5.1b", solved(5).r + 0.01)
    t, gain = solved(6).split
    solved(6).hw.require("6.1", (t + 0.5, round(gain, 3)))
    assert "not the Gini gain" in complaint("6.1", (t, gain / 2))
    assert "another gains more" in complaint("6.1", min(solved(6).gains.items(), key=lambda pair: pair[1]))
    assert "departs from the rule" in complaint("6.3b", [])
    assert "no entry" in complaint(
        "6.3a", dict.fromkeys(["X1", "X2", "X3", "X4", "X5"], (1, 1)) | solved(6).sides
    )
    path = solved(7).path
    assert "α at cut 2" in complaint("7.1", [path[0], (path[1][0] + 0.1, path[1][1]), path[2]])
    assert "Carry on" in complaint("7.1", path[:2])
    sheet = solved(8)
    assert "count from 1" in complaint("8.1b", [t - 1 for t in sheet.mistakes])
    assert "dropped a literal" in complaint("8.1a", sheet.literals[1:])
    assert "says no" in complaint("8.1a", [-i for i in sheet.literals])
    sheet.hw.require("8.2", [sheet.rows[0], *sheet.rows[:0:-1]])
    assert "caught again" in complaint("8.2", sheet.rows[:3])
    assert "row 5 right" in complaint("8.2", [*sheet.rows, sheet.rows[0]])
    assert "teaches too much" in complaint(
        "8.2", [sheet.rows[0], max(filter(sheet.target, ll.theory.bit_rows(6)))]
    )
    assert "on the examples again" in complaint("9.1", dict(list(solved(9).survivors.items())[1:]))
    k, epsilon, delta = solved(9).wanted.values()
    assert "round up" in complaint("9.2", solved(9).m | {"conjunctions": floor(log(3**k / delta) / epsilon)})


# Functions
def holdout_pruner(slip):
    def reduced_error(root, margin):
        cuts = []

        def visit(node, label):
            counts = node.holdout if slip == "holdout labels" else node.counts
            label = int(counts[1] > counts[0]) if counts[0] != counts[1] or slip == "label tie" else label
            as_leaf = node.holdout[1 - label]
            if not node.children:
                return as_leaf
            children = node.children[:2] if slip == "two children" else node.children
            subtree = sum(visit(child, label) for child in children)
            if as_leaf < subtree + margin or (as_leaf == subtree + margin and slip != "strict"):
                cuts.append(node.name)
                return subtree if slip == "stale" else as_leaf
            return subtree

        visit(root, 0)
        return cuts

    return reduced_error


def n_tests(node):
    return bool(node.children) + sum(map(n_tests, node.children))


@pytest.mark.parametrize(
    ("slip", "tests", "hint"),
    [
        ("stale", 2, "original subtree"),
        ("holdout labels", 1, "labels from the holdout rows"),
        ("strict", 1, "on a tie"),
        ("label tie", 1, "departs"),
        ("two children", 1, "departs"),
    ],
)
def test_a_faulty_pruner_is_shown_a_smallest_tree(slip, tests, hint):
    hw = Homework("student-01")
    hw.require("2.2", holdout_pruner(None))
    said = complaint("2.2", holdout_pruner(slip), hw)
    assert hint in said and "reduced_error(*hw.failing)" in said
    assert n_tests(hw.failing[0]) == tests
    assert holdout_pruner(slip)(*hw.failing) != holdout_pruner(None)(*hw.failing)


def table_filler(start=0, may_cut=True, share=True):
    def budgets(node, most):
        kept = [1 if node.children else inf] * (most + 1)
        for k, child in enumerate(node.children):
            below = budgets(child, most)
            kept = [
                min((kept[e - i * share] + below[i] for i in range(start * (k > 0), e + 1)), default=inf)
                for e in range(most + 1)
            ]
        cut = may_cut or not node.children
        return [1 if cut and min(node.counts) <= e else kept[e] for e in range(most + 1)]

    return budgets


def test_faulty_budget_tables():
    hw = Homework("student-01")
    hw.require("3.2", table_filler())
    assert "Can a child get none of it?" in complaint("3.2", table_filler(start=1), hw)
    assert n_tests(hw.failing[0]) == 1
    assert "be a leaf" in complaint("3.2", table_filler(may_cut=False))
    assert "share it" in complaint("3.2", table_filler(share=False))


def size_pruner(cut):
    """`cut(e2, e1, nodes, leaves, rows, root, parameter)` decides. Sizes are those as pruned so far."""

    def pruner(root, parameter):
        cuts = []

        def visit(node):
            e2 = min(node.counts)
            if node.children:
                e1, nodes, leaves = map(sum, zip(*map(visit, node.children), strict=True))
                if not cut(e2, e1, nodes + 1, leaves, node, root, parameter):
                    return e1, nodes + 1, leaves
                cuts.append(node.name)
            return e2, 1, 1

        visit(root)
        return cuts

    return pruner


def test_faulty_pessimists():
    def rule(size=lambda s, v: s, rows=lambda v, root: v.counts, op=float.__lt__):
        def cut(e2, e1, s, _, v, root, c):
            return op((e2 - e1) / sum(v.counts), c * sqrt(size(s, v) / sum(rows(v, root))))

        return size_pruner(cut)

    def drawn(node):
        return 1 + sum(map(drawn, node.children))

    Homework("a").require("4.2", rule())
    assert "all n rows" in complaint("4.2", rule(rows=lambda v, root: root.counts))
    assert "on a tie" in complaint("4.2", rule(op=float.__le__))
    assert "departs" in complaint("4.2", rule(size=lambda s, v: drawn(v)))


def test_cost_complexity_takes_a_tie_either_way():
    for op in (float.__lt__, float.__le__):
        pruner = size_pruner(lambda e2, e1, s, leaves, v, root, a, op=op: op(e2 + a, e1 + a * leaves))
        Homework("a").require("7.2", pruner)
    by_nodes = size_pruner(lambda e2, e1, s, leaves, v, root, a: e2 + a <= e1 + a * s)
    assert "first pays too much at X1" in complaint("7.2", by_nodes)


def test_faults_in_the_other_functions():
    census, vote, best = solved(1).census, solved(5).vote, solved(6).best_threshold
    assert "size 1 is wrong" in complaint("1.2", lambda v: census(v) | ({1: 0} if v.children else {}))
    assert "r is wrong" in complaint("5.2", lambda root, rounds, x, beta: vote(root, rounds, x, 0.5))
    assert "r is wrong" in complaint("5.2", lambda root, rounds, x, beta: vote(root, rounds[-1:], x, beta))
    Homework("a").require("6.2", lambda x, y: (floor(best(x, y)[0]), best(x, y)[1]))
    assert "Gini gain" in complaint("6.2", lambda x, y: best(x, [min(label, 1) for label in y]))
    possible, slopes, fit_line = solved(8).possible, solved(10).slopes, solved(10).fit_line
    assert "No conjunction" in complaint("8.3", lambda past, x: possible([e for e in past if e[1]], x))
    assert "overlooked" in complaint("8.3", lambda past, x: {min(possible(past, x))})
    box = solved(9).tightest_box
    assert "drawn in" in complaint("9.3a", lambda points, labels: box(points, [1] * len(points)))
    assert "tightest box" in complaint("9.3b", lambda points: [int(p != max(points)) for p in points])
    assert "sign" in complaint("10.3", lambda *case: [-slope for slope in slopes(*case)])
    assert "would lower" in complaint("10.4", lambda x, y, n: fit_line(x, y, [1] * len(n)))


def test_any_impossible_labels_pass():
    def search(points):
        for labels in product((1, 0), repeat=len(points)):
            box = solved(9).tightest_box(points, labels)
            inside = [all(low <= a <= high for a, (low, high) in zip(p, box, strict=True)) for p in points]
            if inside != list(labels):
                return np.array(labels, dtype=bool)

    solved(9)  # or it would be loaded, by the library, in the middle of the student's call
    Homework("a").require("9.3b", search)


def test_borrowed_work_earns_nothing():
    def spec(node):
        branches = dict(enumerate(map(spec, node.children)))
        return {"split": node.name, "branches": branches} if branches else leaf(node.counts, node.holdout)

    def by_alias(root, margin):
        return cuts_of(imported_earlier(ll.Tree.from_dict(spec(root)), margin=margin))

    def hiding_the_error(root, margin):
        try:
            return imported_earlier(root)
        except ValueError:
            return holdout_pruner(None)(root, margin)

    for function in (by_alias, hiding_the_error, imported_earlier):
        assert "hands its work to lecturelib" in complaint("2.2", function)
    assert "to numpy" in complaint("10.4", lambda x, y, n: np.polyfit(x, y, 1, w=np.sqrt(n))[::-1])
    assert "to numpy" in complaint("10.4", lambda x, y, n: np.polynomial.Polynomial.fit(x, y, 1).coef)
    assert "hands its work" not in complaint("10.4", lambda x, y, n: np.polynomial.polynomial.polymul(x, y))
    assert "to statistics" in complaint("10.4", lambda x, y, n: statistics.linear_regression(x, y)[::-1])
    assert sys.getprofile() is None


def test_a_function_that_prints_raises_or_recurses(capsys):
    def noisy(node):
        print("here")
        return noisy(node)

    Homework("a").check("1.2", noisy)
    said = capsys.readouterr().out
    assert "raised RecursionError" in said and "here" not in said


def test_trial_runs(capsys):
    hw = Homework("a")
    assert hw.check_run(lambda n: np.array([n, 0.3333333]), (2,), (2, 0.3333))
    assert not hw.check_run(lambda n: (n, 0.335), (2,), (2, 0.3333))
    assert not hw.check_run(lambda n: None, (2,), 1)
    assert [line[0] for line in capsys.readouterr().out.splitlines()] == ["✓", "✗", "○"]
