"""Sheet 5 lets a student round the sums of part (a), so part (b) must take what follows from them."""

from math import exp

import pytest

from lecturelib.homework import Homework
from lecturelib.homework.lecture import BETA, after


@pytest.mark.parametrize("student", range(20))
def test_a_vote_worked_to_three_decimals_passes(student):
    hw = Homework(student)
    tree, rounds, x = hw.problem("5.1")
    experts = after(tree, rounds, BETA)
    weight, total = (
        {u: round(exp(logs[u.id]), 3) for u in tree.nodes()}
        for logs in (experts.log_weight, experts.log_total)
    )
    *above, end = experts.path(x)
    wpred = weight[end] * end.label
    for u in reversed(above):
        wpred = round(weight[u] * u.label / 2 + wpred * total[u.children[1 - x[u.name]]] / 2, 3)
    hw.require("5.1b", wpred / total[tree.root])
