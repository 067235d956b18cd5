"""Opening the widgets that take any tree or table, with the still picture and the pictures sent ahead."""

import tempfile
from unittest.mock import patch

import lecturelib as ll
from lecturelib import prune, viz
from tests.benchmarks.harness import race


def opened(make):
    def display(shown, raw=False):
        return raw or shown._repr_mimebundle_()

    def action():
        with patch.object(viz.live, "display", display):
            make()._ipython_display_()

    return action


def run():
    problem = ll.synthetic.plane()
    for n in (100, 1000, 10_000):
        X, y = problem.sample(n)
        tree = problem.with_truth(ll.grow(X, y))
        for name, make in {
            "stepper": lambda: viz.stepper(prune.reduced_error(tree)),
            "c_widget": lambda: viz.c_widget(tree),
            "alpha_widget": lambda: viz.alpha_widget(tree),
            "size_widget": lambda: viz.size_widget(tree),
            "experts_widget": lambda: viz.experts_widget(tree, X[:30].to_dict("records"), y[:30]),
            "regions_widget": lambda: viz.regions_widget(problem, X, y),
            "threshold_widget": lambda: viz.threshold_widget(X, y, "x1"),
        }.items():
            yield race(f"open `{name}`, {n:,} rows, {tree.n_nodes:,} nodes", opened(make))
    with tempfile.TemporaryDirectory() as folder:
        pruning = prune.reduced_error(ll.examples.lecture_tree())
        yield race("`save_steps`, 13 PDF files", lambda: viz.save_steps(pruning, folder))
