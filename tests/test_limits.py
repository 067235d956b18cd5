"""Input past each stated limit is refused, and large input within them works, in bounded memory."""

import subprocess
import sys

import pytest

pytest.importorskip("resource", reason="Windows cannot cap a process's memory this way")

SETUP = """
import resource, sys
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_DATA, (2 << 30, 2 << 30))
resource.setrlimit(resource.RLIMIT_CPU, (120, 120))  # against a hang; this is no test of speed
import numpy as np, lecturelib as ll
from lecturelib.examples import bit, leaf
from tests.random_trees import chain

def complete(depth):
    spec = leaf((1, 2))
    for _ in range(depth):
        spec = bit("x", spec, spec)
    return spec

def fan(width, branch):
    return {"split": "x", "branches": {i: branch(i) for i in range(width)}}

def with_blanks(categories, blanks):
    x = [f"c{i}" for i in range(categories)] * 4 + [None] * blanks
    return {"x": x}, np.arange(len(x)) % 2

def huge(path):
    with open(path, "wb") as file:
        file.truncate(8 << 30)  # a hole, which takes no room on the disk
    return path

bushy = ll.Tree.from_dict(complete(12))
"""


def run(code, folder):
    line = [sys.executable, "-c", SETUP + code, str(folder / "huge")]
    return subprocess.run(line, capture_output=True, text=True, cwd=__file__.rsplit("tests", 1)[0])


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("ll.draw(bushy, max_nodes=10**6)", "to_text"),
        ("ll.prune.all_prunings(bushy)", "best_by_size"),
        ("ll.ExplicitExperts(ll.Tree.from_dict(complete(5)))", "PruningExperts"),
        ("ll.viz.experts_widget(bushy, [{'x': 0}] * 1000, [0] * 1000)", "PruningExperts"),
        ("ll.viz.save_steps(ll.prune.pessimistic(bushy), sys.argv[1])", "smaller tree"),
        ("ll.theory.conjunctions(40)", "10"),
        ("ll.theory.Hypotheses.of(dict.fromkeys(range(1000), bool), range(10**12))", "haussler_examples"),
        ("ll.theory.World(ll.theory.conjunctions(3), lambda x: 1).sample(10_001, 2000)", "fewer trials"),
        ("from lecturelib.theory.rectangles import Problem; Problem().errors([10**6], 101)", "trials"),
        ("ll.Tree.from_dict(fan(3162, lambda i: {'counts': {i: 1}}))", "smaller tree"),
        ("ll.grow(*with_blanks(2000, 10_001), categories='many_way')", "groups"),
        ("ll.Tree.from_dict(complete(60))", "smaller tree"),
        ("ll.Tree.load(huge(sys.argv[1]))", "MB"),
        ("ll.read_table(huge(sys.argv[1]))", "pandas"),
    ],
)
def test_past_a_limit(code, advice, tmp_path):
    last = run(code, tmp_path).stderr.splitlines()[-1]
    assert last.startswith("ValueError") and advice in last


def test_at_the_limits(tmp_path):
    code = """
wide = ll.Tree.from_dict(fan(5000, lambda i: leaf((1, i))))
for tree in (bushy, chain(2000), wide):
    print(ll.draw(tree, max_nodes=1000).render("png")[1:4].decode())
    print(ll.viz.stepper(ll.prune.pep(tree), 2).picture.width)
"""
    done = run(code, tmp_path)
    assert done.stdout.split() == ["PNG", "900"] * 3, done.stderr
