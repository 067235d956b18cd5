import math

import numpy as np
import pytest

import lecturelib as ll
from lecturelib.examples import bit, leaf
from lecturelib.viz.stepping import inequality


def by_the_book(node):
    """The ids of the nodes that PEP cuts, by plain recursion on the definition."""

    def leaves(v):
        return [u for child in v.children for u in leaves(child)] or [v.counts]

    if node.is_leaf:
        return []
    N = sum(node.counts)
    S = sum(sum(counts) - max(counts) + 0.5 for counts in leaves(node) if sum(counts))
    if N - max(node.counts) + 0.5 <= S + math.sqrt(max(S * (N - S) / N, 0)) + 1e-9:
        return [node.id]
    return [key for child in node.children for key in by_the_book(child)]


def test_on_T(T):
    pruning = ll.prune.pep(T)
    found = [(s.node.name, s.verdict.left, s.verdict.right, s.action) for s in pruning.steps]
    assert found == [
        ("X1", 5.5, pytest.approx(3.5 + 1.699, abs=5e-4), "keep"),
        ("X2", 4.5, pytest.approx(2 + 1.265, abs=5e-4), "keep"),
        ("X5", 3.5, pytest.approx(1.5 + 1.086, abs=5e-4), "keep"),
        ("X6", 1.5, pytest.approx(1 + 0.866, abs=5e-4), "prune"),
        ("X3", 1.5, pytest.approx(1.5 + 1.129, abs=5e-4), "prune"),
    ]
    assert pruning.tree == ll.prune.reduced_error(T).tree
    assert inequality(pruning.steps[0], pruning.method)[::2] == ("5 + ½ = 5.5", "0 + 7/2 + 1.699 = 5.199")


@pytest.mark.parametrize("grow", [ll.grow, ll.grow_c45])
@pytest.mark.parametrize("name", ["german_credit", "glass", "icu", "vote"])
def test_against_the_definition(name, grow):
    tree = grow(*ll.datasets.load(name))
    pruned = ll.prune.pep(tree).tree
    assert pruned == tree.cut(by_the_book(tree.root))
    assert 1 < pruned.n_nodes < tree.n_nodes


def test_equality_prunes():
    # N = 18 and S = 6, so SE = 2; as a leaf, 7.5 + 0.5.
    (step,) = ll.prune.pep(
        ll.Tree.from_dict(
            bit(
                "A",
                leaf(
                    (7.5, 2),
                ),
                leaf((3, 5.5)),
            )
        )
    ).steps
    assert (step.verdict, step.action) == ((8, "<=", 8), "prune")


def test_empty_leaves_cost_nothing():
    branches = {"a": leaf((4, 0)), "b": leaf((0, 4))} | {name: leaf((0, 0)) for name in "cdefghij"}
    (step,) = ll.prune.pep(ll.Tree.from_dict({"split": "A", "branches": branches})).steps
    assert (step.verdict.right, step.action) == (pytest.approx(1 + math.sqrt(7 / 8)), "keep")


def test_a_subtree_with_no_rows_goes():
    empty = bit("C", leaf((0, 0)), leaf((0, 0)))
    tree = ll.Tree.from_dict(bit("A", leaf((9, 0)), bit("B", leaf((0, 9)), empty)))
    assert ll.prune.pep(tree.with_root(tree.node("C"))).tree.n_nodes == 1


def test_more_corrected_errors_than_rows():
    (step,) = ll.prune.pep(ll.Tree.from_dict(bit("A", leaf((0.2, 0)), leaf((0, 0.3))))).steps
    assert (step.verdict.right, step.action) == (1, "prune")


def test_leaf_sum_visits_each_leaf_once():
    tree, visits = ll.grow(*ll.datasets.load("glass")), []
    rows = ll.prune.leaf_sum(lambda node: visits.append(node) or node.rows)
    assert np.allclose([rows(node) for node in tree.nodes()], [node.rows for node in tree.nodes()])
    assert len(visits) == tree.n_leaves


def test_bad_input(T):
    with pytest.raises(ValueError, match="for classes"):
        ll.prune.pep(ll.grow(*ll.datasets.load("auto_mpg"), "variance", max_depth=1))
    with pytest.raises(ValueError, match=r"\.tree"):
        ll.prune.pep(ll.prune.pep(T))
