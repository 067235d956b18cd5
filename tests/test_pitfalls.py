"""Small inputs that trip other tree tools. The others stand with the tests of their own topics."""

import lecturelib as ll
from lecturelib.examples import bit, leaf


def test_reduced_error_judges_a_leaf_by_its_training_label():
    # The right leaf answers 1, and all three of its holdout rows are 0. Relabelled, it would look perfect.
    tree = ll.Tree.from_dict(bit("A", leaf((9, 1), (5, 1)), leaf((1, 2), (3, 0))))
    pruning = ll.prune.reduced_error(tree)
    assert pruning.steps[0].verdict == (1, "<=", 4)
    assert (pruning.tree.n_nodes, pruning.tree.holdout_errors) == (1, 1)
