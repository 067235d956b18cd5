"""Read a table as people save it. Whatever is left out or could be misread is reported."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from numbers import Real
from typing import Any

import pandas as pd

from .. import checks
from ..progress_bar import progress
from ..split import category
from . import cells, grid
from .columns import AMOUNT, Column, tidy

SUMMARY = re.compile(r"((grand |sub)?totals?|sum|average|mean)\b", re.IGNORECASE)


def read_table(
    source: Any,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    header_row: int | None = None,
    skip_rows: Iterable[int] = (),
    missing: Iterable[str] = (),
    text: Iterable[str] = (),
    numbers: Iterable[str] = (),
) -> pd.DataFrame:
    """A CSV, TSV or xlsx table, from a path, a binary file object or bytes.

    Give a keyword when a message asks for it. Rows count from 1, as in an editor or a spreadsheet;
    `header_row=0` says that there is no header. `missing` lists what else means unknown, besides
    a blank and "?". `text` and `numbers` name columns whose type you want to settle yourself;
    `numbers` also drops a unit, as in "5 kg".
    """
    checks.one_of("decimal", decimal, (None, ".", ","))
    data = cells.read_bytes(source)
    if workbook := data.startswith(b"PK\x03\x04"):
        rows = cells.from_workbook(data, sheet, decimal or ".")
    else:
        content = cells.decode(data, encoding)
        sep = cells.find_separator(content) if sep is None else sep
        rows = cells.from_text(content, sep)
    for number in _listed(skip_rows):
        rows.pop(checks.whole("each of skip_rows", number, 1), None)

    notes: list[str] = []
    text, numbers, missing = _listed(text), _listed(numbers), _listed(missing)
    unknown = {"", "?", *map(category, missing), *(code for code in missing if isinstance(code, Real))}
    start, header, body = _parts(rows, header_row, notes)
    names = [name or f"column {j + 1}" for j, name in enumerate(header)]
    as_text = [j for j, name in enumerate(names) if name in text]
    arrays, proven = grid.cut(list(body.values()), decimal, unknown, as_text)
    row_numbers = list(body)
    judged = {
        j: Column(names[j], array, row_numbers, unknown)
        for j, array in enumerate(arrays)
        if array.dtype == object
    }
    kept = [j for j, name in enumerate(header) if name or j not in judged or any(map(str.strip, arrays[j]))]
    if header_row is None:
        _check_header(header, judged, kept, start, notes)
    _check_names([names[j] for j in kept], text + numbers)
    _note_summary(body, notes)

    # 1,234 and 1.234 are read as decimals only if the file's other numbers, or its format, vouch for it.
    for column in progress(judged.values(), "reading columns"):
        if column.name not in text:
            column.drop_unit(of_any_kind=column.name in numbers)
            proven.update(column.marks if len(column.marks) == 1 else ())
    usual = (proven if len(proven) == 1 else set()) | ({"."} if workbook or sep == "," else set())
    for j in kept:
        if column := judged.get(j):
            arrays[j] = column.as_text() if j in as_text else column.read(decimal, usual, names[j] in numbers)
            notes += column.notes
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return pd.DataFrame({names[j]: arrays[j] for j in kept})


def _listed(items: Any) -> list[Any]:
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


def _parts(rows: cells.Rows, header_row: int | None, notes: list[str]) -> tuple[int, list[str], cells.Rows]:
    """The header's row number, its names, and the rows below it, each as wide as the header."""
    if not rows:
        raise ValueError("the file is empty")
    tabs = [line.count("\t") for line in rows.values()]
    cells.check_shape(len(rows), max(tabs) + 1)
    start = _find_header(rows, notes) if header_row is None else checks.whole("header_row", header_row)
    if start and start not in rows:
        raise ValueError(f"header_row={start} names a row that is empty or absent")
    body = {number: line for number, line in rows.items() if number > start}
    if not body:
        raise ValueError(f"there are no rows below the header, which is row {start}")
    header = [tidy(name) for name in rows[start].split("\t")] if start else [""] * (tabs[0] + 1)
    width = len(header)
    named = max((j + 1 for j, name in enumerate(header) if name), default=width)
    for number, n in zip(rows, tabs, strict=True):
        if n + 1 != width and number > start:
            # Rows may differ only in empty cells at their ends, or values could be in the wrong columns.
            row = body[number].split("\t")
            if len(row) < named or any(map(str.strip, row[width:])):
                raise ValueError(
                    f"row {number} has {len(row)} cells, not {width}: correct it, "
                    f"pass skip_rows=[{number}] if it is not data, or check sep= and header_row="
                )
            body[number] = "\t".join((row + [""] * width)[:width])
    return start, header, body


def _find_header(rows: cells.Rows, notes: list[str]) -> int:
    """The first row that is more than half as full as the fullest. Those above it are titles."""
    filled = {number: cells.n_filled(row) for number, row in islice(rows.items(), cells.TOP)}
    if max(filled.values()) < 2:
        raise ValueError('there is only one column: pass the separator, as in sep=" ", or else header_row=1')
    start = next(number for number, n in filled.items() if 2 * n > max(filled.values()))
    if start != min(filled):
        notes.append(f"what stands above row {start} is left out as a title: confirm with header_row={start}")
    return start


def _check_header(
    header: list[str], judged: dict[int, Column], kept: list[int], start: int, notes: list[str]
) -> None:
    """Taking a row of data for the header would lose it."""
    advice = f"pass header_row={start} if it is the header, or header_row=0 if there is none"
    for name in filter(AMOUNT.fullmatch, header):
        raise ValueError(f"row {start} holds the number {name:.60}, so it may be data: {advice}")
    if 2 * sum(header[j] in judged[j].texts for j in judged if header[j]) > sum(map(bool, header)):
        raise ValueError(
            f"the names in row {start} recur as values: put a repeated header in skip_rows=, or {advice}"
        )
    for j in kept:
        if not header[j]:
            problem = f"column {j + 1} has values but no name in row {start}"
            if j != kept[0]:
                raise ValueError(f"{problem}: name it, or pass the row of the names as header_row=")
            notes.append(f"{problem}: it is called 'column {j + 1}'; drop it if it only numbers the rows")


def _check_names(names: list[str], given: list[Any]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"{count} columns are called {name!r:.60}: rename them, or check header_row=")
    for name in given:
        checks.one_of("each name in text= and numbers=", name, names)


def _note_summary(body: cells.Rows, notes: list[str]) -> None:
    last = max(body)
    label = next(filter(None, map(tidy, body[last].split("\t"))))
    if SUMMARY.match(label) and sum(label in line.split("\t") for line in body.values()) <= 1:
        notes.append(f"row {last} ({label:.60}) is read as data: if it is a summary, pass skip_rows=[{last}]")
