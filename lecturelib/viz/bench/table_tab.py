"""Start again: on the same rows, on a bundled table, or on the reader's own file."""

import ast
import inspect
from typing import Any

import ipywidgets as widgets

from ... import checks, datasets
from ...workbench.bench import Workbench
from ...workbench.data import MAX_CLASSES
from ...workbench.script import written
from ..controls import LABEL
from .parts import Tab, choice, hint, line, named, offer, show_if

GIVEN, UPLOADED = "given", "uploaded"
SHARES = [("none", 0), *((f"{share:.0%}", share) for share in (0.1, 0.2, 0.25, 0.3, 0.4, 0.5))]


class TableTab(Tab):
    title = "Table"

    def make(self) -> list[Any]:
        self.first, self.opening = self.bench, self.panel.opening
        self.file: tuple[str, bytes] | None = None
        self.table: Any = None
        self.sources = [("the one I opened with", GIVEN), *named(datasets.NAMES)]
        self.source = self.on(choice("table", self.sources), self.read)
        self.upload = widgets.FileUpload(description="Open a file", layout={"width": "140px", "flex": "none"})
        self.on(self.upload, self.receive)
        self.decimal = self.on(choice("decimals", [("detect", ""), ("1,5", ","), ("1.5", ".")]), self.read)
        self.keywords = widgets.Text(
            placeholder="such as header_row=3",
            description="keywords",
            continuous_update=False,
            style=LABEL,
            layout={"width": "auto", "flex": "2 1 0"},
        )
        self.on(self.keywords, self.read)
        self.reading = line(self.decimal, self.keywords)
        self.target = self.on(choice("predict"), self.guess_kind)
        self.kind = choice("as", [("classes", "gini"), ("a number", "variance")])
        self.test_share, self.holdout_share = choice("test rows", SHARES), choice("holdout rows", SHARES)
        self.test_share.value = 0.25
        return [
            line(self.source, self.upload),
            self.reading,
            line(self.target, self.kind),
            line(self.test_share, self.holdout_share),
            line(self.button("Start again", self.start, main=True)),
            hint("Starting again drops the tree and cannot be undone. Copy its code first if you want it."),
            hint("A file may be CSV, TSV or xlsx. Past 10 MB, read it in a cell with ll.read_table."),
        ]

    def refresh(self) -> None:
        if self.target.value is None and self.source.value == GIVEN:
            self.read()

    def receive(self) -> str | None:
        if not self.upload.value:
            return None
        upload = self.upload.value[0]
        self.file = upload.name, bytes(upload.content)
        offer(self.source, [*self.sources, (upload.name, UPLOADED)], UPLOADED)
        return self.read()

    def read(self) -> str | None:
        from ...tables.reading import read_table

        source, self.table = self.source.value, None
        show_if(source == UPLOADED, self.reading)
        offer(self.target, named([self.first.target] if source == GIVEN else []))
        if source == GIVEN:
            self.kind.value = "gini" if self.first.tree.classes else "variance"
            return None
        if source == UPLOADED and self.file:
            keywords = {"decimal": self.decimal.value} if self.decimal.value else {}
            keywords |= _keywords(self.keywords.value, list(inspect.signature(read_table).parameters)[1:])
            name, content = self.file
            self.table, self.arguments = read_table(content, **keywords), written(name, **keywords)
        else:
            self.table, self.arguments = read_table(datasets.path(source)), f"ll.datasets.path({source!r})"
        offer(self.target, named(self.table.columns), self.table.columns[-1])
        self.guess_kind()
        return "Read {} rows of {} columns. Choose what to predict, then start.".format(*self.table.shape)

    def guess_kind(self) -> None:
        if self.table is not None:
            y = self.table[self.target.value].dropna()
            numbers = y.dtype.kind in "iuf" and (y.nunique() > MAX_CLASSES // 5 or (y % 1 != 0).any())
            self.kind.value = "variance" if numbers else "gini"

    def start(self) -> str:
        if self.source.value == GIVEN:
            (X, y), opening = self.first.given, self.opening
        else:
            if self.table is None:
                self.read()  # to say again what is wrong with it
            table, target = self.table, self.target.value
            X, y = table.drop(columns=target), table[target]
            opening = [
                f"table = ll.read_table({self.arguments})",
                f"X, y = table.drop(columns={target!r}), table[{target!r}]",
            ]
        shares = {"test_share": self.test_share.value, "holdout_share": self.holdout_share.value}
        return self.panel.start(Workbench(X, y, **shares, criterion=self.kind.value), opening)


def _keywords(text: str, allowed: list[str]) -> dict[str, Any]:
    """Keywords as `read_table`'s messages write them. Only literals are read: nothing is run."""
    try:
        match ast.parse(f"f({text})", mode="eval").body:
            case ast.Call(func=ast.Name(), args=[], keywords=given):
                found = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in given}
            case _:
                raise ValueError
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        raise ValueError('write keywords as in Python, such as header_row=3, missing=["NA"]') from None
    for name in found:
        checks.one_of("a keyword", name, allowed)
    return found
