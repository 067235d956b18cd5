"""The workbench's short tabs: rows, pruning, the test, options and code."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any, NamedTuple

import ipywidgets as widgets

from ... import prune
from ...growing import CRITERIA
from ...tree import Tree
from ..controls import LABEL, toggle
from .parts import (
    Tab,
    choice,
    grid,
    hint,
    line,
    named,
    number,
    offer,
    rows_table,
    safe,
    scrolling,
    show_if,
)

NO_LIMIT, MOST_STEPS = -1, 200


class Pruner(NamedTuple):
    function: Callable[..., prune.Pruning]
    about: str
    setting: str = ""
    start: float = 0
    numbers: bool = False  # whether it can prune a regression tree


PRUNERS = {
    "pessimistic error (PEP)": Pruner(
        prune.pep, "Adds half an error for each leaf, from the root down. Lesson 7."
    ),
    "error-based (C4.5)": Pruner(
        prune.error_based, "A lower confidence prunes more. Lesson 7.", "confidence", 0.25
    ),
    "cost-complexity": Pruner(
        prune.cost_complexity, "Each leaf costs alpha errors. Lesson 8.", "alpha", 1, True
    ),
    "cost-complexity, cross-validated": Pruner(
        prune.cost_complexity_cv,
        "Chooses alpha on trees grown automatically in ten folds. Lesson 8.",
        numbers=True,
    ),
    "minimum error": Pruner(prune.minimum_error, "Compares Laplace's estimates of error. Lesson 8."),
    "reduced error": Pruner(
        prune.reduced_error, "Needs holdout rows: set them aside under Table. Lesson 2.", "margin", 0, True
    ),
    "structural risk (SRM)": Pruner(prune.srm, "Least training error + √(size / rows). Lesson 3."),
    "pessimistic (the lecture's)": Pruner(prune.pessimistic, "A larger c prunes more. Lesson 4.", "c", 0.2),
}


class RowsTab(Tab):
    title = "Rows"

    def make(self) -> list[Any]:
        self.rows = scrolling()
        return [self.rows]

    def refresh(self) -> None:
        self.rows.value = rows_table(self.bench.rows(self.node), [node.name for node in self.panel.path[:-1]])


class PruneTab(Tab):
    title = "Prune"

    def make(self) -> list[Any]:
        self.method, self.setting = self.on(choice("method"), self.change_method), number("")
        self.raising, self.about, self.steps = toggle("raise subtrees"), hint(""), scrolling()
        self._pruned: Tree | None = None
        action = self.button("Prune the tree", self.prune, main=True)
        return [line(self.method), self.about, line(self.setting, self.raising, action), self.steps]

    def refresh(self) -> None:
        before, classes = self.method.value, self.bench.tree.classes
        offer(self.method, named(name for name, pruner in PRUNERS.items() if classes or pruner.numbers))
        if self.method.value != before:
            self.change_method()
        if self._pruned is not self.bench.tree:
            self.steps.value = ""

    def change_method(self) -> None:
        pruner = PRUNERS[self.method.value]
        self.setting.description, self.setting.value = pruner.setting, pruner.start
        self.about.value, self.raising.value = f"<small>{pruner.about}</small>", False
        show_if(pruner.setting, self.setting)
        show_if(pruner.function in (prune.error_based, prune.reduced_error), self.raising)

    def prune(self) -> None:
        pruner = PRUNERS[self.method.value]
        settings = {pruner.setting: self.setting.value} if pruner.setting else {}
        self._pruned = self.bench.prune(pruner.function, raising=self.raising.value, **settings)
        if pruning := self.bench.pruning:
            steps = [(s.node.id, s.node.name, s.verdict, s.action) for s in pruning.steps[:MOST_STEPS]]
            sides = f"<small>Left: {safe(pruning.method.left)}. Right: {safe(pruning.method.right)}.</small>"
            more = f"<small>The first {MOST_STEPS} steps.</small>" * (len(pruning.steps) > MOST_STEPS)
            self.steps.value = sides + grid(["node", "test", "comparison", "verdict"], steps) + more


class TestTab(Tab):
    title = "Test"

    def make(self) -> list[Any]:
        self.result = scrolling().add_class("ll-result")
        self._tested: Tree | None = None
        advice = hint("No split, move or pruner sees the test rows. Test when you have finished choosing.")
        return [line(self.button("Test the tree", self.test, main=True)), advice, self.result]

    def refresh(self) -> None:
        if self._tested is not self.bench.tree:
            self.result.value = ""

    def test(self) -> str:
        result, parts = self.bench.test(), []
        if result.confusion is not None:
            rows = ([f"truly {name}", *counts] for name, counts in result.confusion.iterrows())
            parts.append(grid(["predicted:", *result.confusion.columns], rows, diagonal=True))
        parts.append(safe(result.summary).replace(", 95%", "<br>95%").replace("; a", "<br>a"))
        self._tested = self.bench.tree
        self.result.value = f'<div style="font-size:16px">{"<br>".join(parts)}</div>'
        if self.bench.n_tests == 1:
            return f"Tested on {result.rows} rows."
        return (
            f"That is look {self.bench.n_tests} at these test rows. A tree chosen by looking scores too well."
        )


class OptionsTab(Tab):
    title = "Options"

    def make(self) -> list[Any]:
        self.controls = {
            "criterion": choice("criterion"),
            "max_depth": choice("greatest depth"),
            "min_leaf": widgets.BoundedIntText(1, 1, 10**9, description="least rows in a leaf", style=LABEL),
            "categories": choice(
                "categories go", [("in two groups", "groups"), ("one to a branch", "many_way")]
            ),
        }
        for name, control in self.controls.items():
            self.on(control, partial(self.set, name))
        advice = hint(
            "These govern the ranking, Auto split and Grow from now on. A split by hand may break the limits."
        )
        return [*map(line, self.controls.values()), advice]

    def refresh(self) -> None:
        rules, controls = self.bench.rules, self.controls
        criteria = [name for name in CRITERIA if (name == "variance") == (self.bench.tree.classes is None)]
        offer(controls["criterion"], named(criteria), rules.criterion)
        limit = NO_LIMIT if rules.max_depth is None else rules.max_depth
        depths = sorted({NO_LIMIT, *range(1, 21), limit})
        offer(controls["max_depth"], [("no limit" if d == NO_LIMIT else str(d), d) for d in depths], limit)
        controls["min_leaf"].value, controls["categories"].value = rules.min_leaf, rules.categories

    def set(self, name: str) -> str:
        value = self.controls[name].value
        self.bench.options(**{name: None if value == NO_LIMIT else value})
        return "The option is set. The tree is unchanged."


class CodeTab(Tab):
    title = "Code"

    def make(self) -> list[Any]:
        self.code = scrolling().add_class("ll-code")
        return [hint("All that you did. Click it, copy it, and run it in a cell."), self.code]

    def refresh(self) -> None:
        self.code.value = f"<pre>{escape(self.panel.code())}</pre>"
