"""The tree itself, the lecture's pruners, the experts and drawing."""

import io
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.tree import DecisionTreeClassifier, plot_tree

import lecturelib as ll
from lecturelib.examples import bit, leaf
from tests.benchmarks.harness import Row, race, seconds
from tests.random_trees import chain


def noisy(n, seed=0, classes=2):
    rng = np.random.default_rng(seed)
    X = rng.random((n, 20))
    y = ((X[:, 0] + X[:, 1] * X[:, 2]) * classes * 0.7).astype(int) % classes
    return X, np.where(rng.random(n) < 0.4, rng.integers(classes, size=n), y)


def peak(action):
    tracemalloc.start()
    action()
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"peak {most / 1e6:.0f} MB"


def few_rows(node):
    return ll.prune.Verdict(node.rows, "<", 3)


def pruners():
    X, y = noisy(72_000)
    model = DecisionTreeClassifier(random_state=0)
    fit = seconds(lambda: model.fit(X, y))
    tree = ll.Tree.from_sklearn(model).with_holdout(*noisy(30_000, 1))
    size, prune = f"{tree.n_nodes:,} nodes", ll.prune
    for name, action, target in [
        ("reduced_error", lambda: prune.reduced_error(tree), 10),
        ("pessimistic", lambda: prune.pessimistic(tree), 10),
        ("pessimistic_bound", lambda: prune.pessimistic_bound(tree, 1000), 10),
        ("srm", lambda: prune.srm(tree), 1),
        ("srm_holdout", lambda: prune.srm_holdout(tree), 1),
        ("bottom_up", lambda: prune.bottom_up(tree, few_rows), 10),
        ("top_down", lambda: prune.top_down(tree, few_rows), 10),
        ("count_prunings", lambda: prune.count_prunings(tree), None),
    ]:
        yield Row(f"`{name}`, {size}", seconds(action), "scikit-learn's fit", fit, target)
    work = f"`best_by_size`, {size}"
    best = seconds(lambda: prune.best_by_size(tree))
    yield Row(work, best, "scikit-learn's fit", fit, 1, peak(lambda: prune.best_by_size(tree)))
    deep = chain(10_000)
    note = peak(lambda: prune.best_by_size(deep))
    yield race("`best_by_size`, a chain of 20,001 nodes", lambda: prune.best_by_size(deep), note=note)
    for n in (2_000, 20_000, 200_000):
        long = chain(n // 2)
        yield race(f"`pessimistic`, a chain of {n + 1:,} nodes", lambda long=long: prune.pessimistic(long, 0))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tree.json")
        yield race(f"`save`, {size}", lambda: tree.save(path))
        yield race(f"`load`, {size}", lambda: ll.Tree.load(path))
    yield race(f"`to_dict` and `from_dict`, {size}", lambda: ll.Tree.from_dict(tree.to_dict()))
    for n in (300, 3000):
        rows, held = noisy(n), noisy(n // 2, 1)
        grown = ll.grow(*rows)
        yield race(
            f"`reduced_error` with raising, {n:,} rows",
            lambda: prune.reduced_error(grown, *held, raising=rows),
        )
        yield race(f"`srm_cv`, {n:,} rows", lambda: prune.srm_cv(grown, *rows))
    yield race("`count_tests`, 72,000 × 20", lambda: prune.count_tests(X))
    full = complete(5)
    yield race("`all_prunings`, 458,330 of them", lambda: prune.all_prunings(full))


def predicting():
    fresh, labels = noisy(100_000, 2)
    gappy = np.where(np.random.default_rng(3).random(fresh.shape) < 0.05, np.nan, fresh)

    def pair(what, X, y, rows):
        model = DecisionTreeClassifier(random_state=0).fit(X, y)
        tree = ll.Tree.from_sklearn(model)
        work = f"`predict`, {len(rows):,} rows, {what}, {tree.n_nodes:,} nodes"
        target = 1 / 3 if len(rows) > 1000 else None
        return race(work, lambda: tree.predict(rows), "scikit-learn", lambda: model.predict(rows), target)

    yield pair("2 classes", *noisy(300), fresh[:100])
    yield pair("2 classes", *noisy(300), fresh)
    yield pair("2 classes", *noisy(50_000), fresh)
    yield pair("30 classes", *noisy(10_000, classes=30), fresh)
    yield pair("5% missing", gappy[:10_000], labels[:10_000], gappy)
    frame = pd.DataFrame(fresh).add_prefix("c")
    yield pair("a DataFrame", frame[:10_000], labels[:10_000], frame)
    X, y = ll.datasets.load("german_credit")
    tree, many = ll.grow(X, y), pd.concat([X] * 100)
    yield race("`predict`, 100,000 rows with text columns", lambda: tree.predict(many))
    grown = ll.grow(*noisy(10_000))
    yield race("`predict`, 100,000 rows, 5% missing and shared among branches", lambda: grown.predict(gappy))
    yield race("`predict_proba`, 100,000 rows", lambda: grown.predict_proba(fresh))
    yield race("`error_rate`, 100,000 rows", lambda: grown.error_rate(fresh, labels))
    yield race("`refit`, 100,000 rows", lambda: grown.refit(fresh, labels))
    yield race("`with_holdout`, 100,000 rows", lambda: grown.with_holdout(fresh, labels))
    problem = ll.synthetic.plane()
    yield race("`Problem.sample`, 100,000 rows", lambda: problem.sample(100_000))
    plane = ll.grow(*problem.sample(20_000))
    yield race(f"`Problem.true_error`, {plane.n_nodes:,} nodes", lambda: problem.true_error(plane))


def complete(depth):
    spec = leaf((1, 2))
    for _ in range(depth):
        spec = bit("x", spec, spec)
    return ll.Tree.from_dict(spec)


def experts():
    def per_round(made, x):
        return seconds(lambda: [made.learn_one({"x": x}, t % 2) for t in range(200)]) / 200

    for tree, x in [(complete(4), 1), (complete(16), 1), (chain(16), 99), (chain(160), 999)]:
        work = f"a round of `PruningExperts`, depth {tree.depth}, {tree.n_nodes:,} nodes"
        yield Row(work, per_round(ll.PruningExperts(tree), x))
    large = ll.PruningExperts(complete(16))
    yield race("`PruningExperts.flow`, 131,071 nodes", large.flow)
    yield race("`PruningExperts.bound`, 131,071 nodes", large.bound)
    yield Row(
        "a round of `ExplicitExperts`, depth 4, 31 nodes", per_round(ll.ExplicitExperts(complete(4)), 1)
    )


def drawing():
    def plot(model):
        figure = FigureCanvasAgg(Figure((12, 8))).figure
        plot_tree(model, filled=True, ax=figure.subplots())
        figure.savefig(io.BytesIO(), format="png")

    for leaves, target in [(7, None), (50, 10)]:
        model = DecisionTreeClassifier(max_leaf_nodes=leaves, random_state=0).fit(*noisy(2000))
        tree = ll.Tree.from_sklearn(model)
        work = f"`draw`, {tree.n_nodes} nodes, with its PNG"
        yield race(
            work, lambda: ll.draw(tree)._repr_mimebundle_(), "`plot_tree`", lambda: plot(model), target
        )
    large = ll.grow(*noisy(72_000))
    yield race(f"`draw`, {large.n_nodes:,} nodes, folded", lambda: ll.draw(large)._repr_mimebundle_())


def importing():
    def start(code):
        return seconds(lambda: subprocess.run([sys.executable, "-c", code], check=True), 5, time.perf_counter)

    yield Row(
        "`import lecturelib`",
        start("import lecturelib"),
        "`import sklearn.tree`",
        start("import sklearn.tree"),
        2,
    )


def run():
    for part in (pruners, predicting, experts, drawing, importing):
        yield from part()
