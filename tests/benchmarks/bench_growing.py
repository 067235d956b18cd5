"""`grow` and `grow_c45` beside scikit-learn, and beside rpart and Weka's J48 where they are installed."""

import re
import shutil
import subprocess
import tempfile
import tracemalloc
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import lecturelib as ll
from lecturelib.growing.search import Search
from tests.benchmarks.harness import Row, race, seconds

WEKA = Path("/usr/share/java/weka.jar")  # where Debian puts it
ONE_HOT = "scikit-learn is given one-hot columns"
RPART = """
if (requireNamespace("rpart", quietly = TRUE)) {
    rows <- read.csv("rows.csv", stringsAsFactors = TRUE)
    full <- rpart::rpart.control(cp = 0, xval = 0, minsplit = 2, minbucket = 1,
                                 maxcompete = 0, maxsurrogate = 0)
    cat("fit:", sum(system.time(rpart::rpart(y ~ ., rows, control = full))[1:2]))
}
"""


def noisy_rows(n, n_classes, n_columns=20):
    """Four columns matter. A fifth of the labels are redrawn at random; 0 classes means a numeric target."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, n_columns))
    signal = X[:, 0] + X[:, 1] * X[:, 2] + np.sin(2 * X[:, 3])
    if not n_classes:
        return X, signal + rng.normal(size=n)
    y = np.quantile(signal, np.arange(1, n_classes) / n_classes).searchsorted(signal)
    return X, np.where(rng.random(n) < 0.2, rng.integers(n_classes, size=n), y)


def against_sklearn(work, X, y, criterion="gini", target=None, note="", theirs=None):
    model = (
        DecisionTreeRegressor() if criterion == "variance" else DecisionTreeClassifier(criterion=criterion)
    )
    fit = partial(model.fit, X if theirs is None else theirs, y)
    return race(f"grow, {work}", partial(ll.grow, X, y, criterion), "scikit-learn", fit, target, note)


def with_blanks(work, X, y):
    """Also counts the rows searched at all nodes: scikit-learn sends a blank down one branch, not all."""
    model, searched = DecisionTreeClassifier(), []

    def search(level):
        searched.append(len(level.rows))
        return Search(level)

    def grow():
        searched.clear()
        with patch("lecturelib.growing.engine.Search", search):
            ll.grow(X, y)

    row = race(f"grow, {work}", grow, "scikit-learn", partial(model.fit, X, y), 2)
    theirs = model.tree_.n_node_samples[model.tree_.children_left >= 0].sum()
    return row._replace(
        note=f"sharing blanks among branches makes {sum(searched) / theirs:.1f}x the rows to search"
    )


def peak_memory(X, y, criterion):
    tracemalloc.start()
    ll.grow(X, y, criterion)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"peak memory {peak / X.nbytes:.1f}x the data"


def outside(command, pattern, X, y):
    """The seconds that another program reports for its fit, or None if it is not installed."""
    if not shutil.which(command[0]):
        return None
    table = pd.DataFrame(X).add_prefix("x").assign(y=y if y.dtype == float else [f"c{c}" for c in y])
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(Path(folder, "rows.csv"), index=False)
        printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return float(found[1]) if (found := re.search(pattern, printed)) else None


def run():
    for n in (10_000, 100_000):
        for n_classes, criterion in [(2, "gini"), (5, "gini"), (10, "gini"), (5, "entropy"), (0, "variance")]:
            X, y = noisy_rows(n, n_classes)
            work = f"{n:,} x 20, " + (f"{n_classes} classes, {criterion}" if n_classes else "regression")
            yield (row := against_sklearn(work, X, y, criterion, 2, peak_memory(X, y, criterion)))
            raced = n_classes == 2 or (n_classes, n) == (0, 10_000)  # a larger regression takes rpart minutes
            if raced and (theirs := outside(["Rscript", "-e", RPART], r"fit: (\S+)", X, y)):
                yield Row(row.work, row.ours, "rpart", theirs, 1, "rpart stops at depth 30")
        X, y = noisy_rows(n, 2)
        j48 = ["java", "-cp", str(WEKA), "weka.classifiers.trees.J48", "-U", "-no-cv", "-t", "rows.csv"]
        if WEKA.exists() and (theirs := outside(j48, r"to build model: (\S+)", X, y)):
            ours = seconds(partial(ll.grow_c45, X, y))
            yield Row(f"grow_c45, {n:,} x 20, 2 classes", ours, "J48", theirs, 1, "by J48's own wall clock")

    yield against_sklearn("200 x 20", *noisy_rows(200, 2))
    yield against_sklearn("1,000 x 2,000", *noisy_rows(1000, 2, 2000))
    yield against_sklearn("10,000 x 20, 100 classes", *noisy_rows(10_000, 100))
    yield against_sklearn("a chain 2,000 deep", np.arange(2000.0)[:, None], np.arange(2000) % 2)
    yield against_sklearn("200 x 10 bits of `synthetic.bits`", *ll.synthetic.bits().sample(200))
    X, y = ll.datasets.load("german_credit")
    yield against_sklearn("German credit", X, y, note=ONE_HOT, theirs=pd.get_dummies(X))
    for n in (10_000, 100_000):
        X, y = noisy_rows(n, 2)
        yield against_sklearn(
            f"{n:,} x 10 bits of `synthetic.bits`", *ll.synthetic.bits().sample(n), target=2
        )
        yield against_sklearn(f"{n:,} x 20 bits", (X > 0).astype(float), y, target=2)
        text = pd.DataFrame(X).apply(pd.qcut, q=10, labels=list("abcdefghij")).astype(str).add_prefix("x")
        for work, labels in [("text columns", y), ("text columns, 5 classes", noisy_rows(n, 5)[1])]:
            yield against_sklearn(
                f"{n:,} x 20 {work}", text, labels, "gini", 2, ONE_HOT, pd.get_dummies(text)
            )
        for share in (0.1, 0.3):
            holes = np.where(np.random.default_rng(1).random(X.shape) < share, np.nan, X)
            yield with_blanks(f"{n:,} x 20, {share:.0%} missing", holes, y)
