"""Reading tables, working with scikit-learn, and printing trees."""

import csv
import io
import warnings
from functools import partial

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, export_text

import lecturelib as ll

from .harness import race


def noisy_rows(n):
    rng = np.random.default_rng(n)
    X = pd.DataFrame(rng.normal(size=(n, 20)).round(4)).add_prefix("x")
    return X, (X["x0"] + X["x1"] * X["x2"] > 0) ^ (rng.random(n) < 0.2)


def reading(n):
    X, _ = noisy_rows(n)
    table = X.assign(**{name: pd.cut(X[name], 4, labels=list("abcd")) for name in X.columns[15:]})
    gaps = table.mask(np.random.default_rng(0).random(table.shape) < 0.05)
    for kind, saved, layout, writing in [
        ("CSV", table, {}, {}),
        ("CSV with decimal commas and blanks", gaps, {"sep": ";", "decimal": ","}, {}),
        ("CSV with quoted text", table, {}, {"quoting": csv.QUOTE_NONNUMERIC}),
        ("CSV with an undeclared NA", gaps, {}, {"na_rep": "NA"}),
    ]:
        text = saved.to_csv(index=False, **layout, **writing).encode()
        with warnings.catch_warnings(action="ignore"):
            row = race(
                f"`read_table`, {kind}, {n:,} x 20",
                lambda: ll.read_table(text),
                "`pandas.read_csv`",
                lambda: pd.read_csv(io.BytesIO(text), **layout),
            )
        yield row
    book, rows = io.BytesIO(), min(n, 5000)
    table[:rows].to_excel(book, index=False)
    yield race(
        f"`read_table`, xlsx, {rows:,} x 20",
        lambda: ll.read_table(book.getvalue()),
        "`pandas.read_excel`",
        lambda: pd.read_excel(io.BytesIO(book.getvalue())),
    )


def beside_scikit_learn(n):
    X, y = noisy_rows(n)
    fitted = DecisionTreeClassifier(random_state=0)
    fit = race(
        f"`TreeClassifier.fit`, pruning included, {n:,} x 20",
        partial(ll.TreeClassifier().fit, X, y),
        "scikit-learn's `fit`",
        partial(fitted.fit, X, y),
    )
    yield fit
    tree = ll.Tree.from_sklearn(fitted)
    size = f"{tree.n_nodes:,} nodes"
    converting = race(f"`Tree.from_sklearn`, {size}", partial(ll.Tree.from_sklearn, fitted))
    yield converting._replace(rival="fitting that tree", theirs=fit.theirs)
    rival = partial(export_text, fitted, max_depth=tree.depth, show_weights=True)
    yield race(f"`to_text`, {size}", tree.to_text, "`export_text`", rival)
    yield race(f"`to_rules`, {size}", tree.to_rules)


def run():
    for n in (500, 100_000):
        yield from reading(n)
        yield from beside_scikit_learn(n)
