"""Decide whether a column of text holds numbers, true and false, or categories. In doubt, ask."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

# Among numbers these stand for a missing value. Among words they may be real categories.
NO_NUMBER = {"na", "n/a", "nan", "null", "none", "#n/a", "<na>"}
GROUPING = {".": ", '’", ",": ". '’"}  # what may stand between thousands, for each decimal mark


def _notation(mark: str) -> str:
    grouped = rf"[1-9]\d?\d?(?:[{GROUPING[mark]}]\d\d\d)++(?:[{mark}]\d*+)?"
    return rf"[-+−]?(?:\d++(?:[{mark}]\d*+)?|[{mark}]\d++|{grouped})(?:[eE][-+]?\d++)?"


NUMBER = {mark: re.compile(_notation(mark)) for mark in GROUPING}
MONEY = "[A-Z]{0,2}[$£¥₠-₿]"
AMOUNT = re.compile(  # $5, 12%, (3)
    rf"[-(]?(?:{MONEY})? ?(?:{_notation('.')}|{_notation(',')}) ?(?:{MONEY}|%)?[-)]?"
)
MEASURE = re.compile(  # the sign, a unit in front, the number, a unit behind: -$5, EUR 5, 5 kg
    rf"([-+−]?)({MONEY}|(?:[A-Z]{{3}}|kr|Rs)\.? |) ?([-+−]?\.?\d(?:[\d.,'’]| (?=\d))*+) ?([^-\d]*+)"
)
MONTH = r"[^\W\d]{3,9}\.?"
DATE = re.compile(  # 2024-01-31, 1/31/24; 2024-01; 31 Jan 2024; Jan 31, 2024; 10:30. A time may follow.
    r"(?:\d{1,4}([-/.])\d\d?\1\d{2,4}|\d{4}[-/]\d\d?(?:[-/]\d)?"
    rf"|\d\d?\.?[- ]{MONTH}[- ]\d{{2,4}}|{MONTH} \d\d?,? \d{{4}}|\d\d?:\d\d)(?:[ T:,].*)?"
)
CODE = re.compile(r"\n(0\d++|\d{16,}+)\n")  # as a number it would lose its zeros or last digits


def tidy(cell: str) -> str:
    """One spelling for texts that look the same."""
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def simplest(numbers: np.ndarray) -> np.ndarray:
    whole = (numbers == numbers.round()).all() and np.abs(numbers).max() < 2**53
    return numbers.astype(np.int64) if whole else numbers


def _unit(text: str) -> str:
    found = MEASURE.fullmatch(text)
    return found[2] + found[4] if found else ""


class Column:
    """Works on each distinct text once. `notes` collects what the reader should be told."""

    def __init__(self, name: str, cells: np.ndarray, rows: Sequence[int], missing: Collection[Any]) -> None:
        self.name, self.rows, self.missing = name, rows, missing
        self.notes: list[str] = []
        self.codes, distinct = pd.factorize(cells)
        self.texts = ["" if text in missing else text for text in map(tidy, distinct.tolist())]
        self.values = [text for text in self.texts if text and text.lower() not in NO_NUMBER]
        self.unit = ""  # if one has been dropped

    def drop_unit(self, of_any_kind: bool) -> None:
        """Take off a currency or a per cent sign that every value carries."""
        unit = _unit(self.values[0]) if self.values else ""
        wanted = unit and (of_any_kind or re.fullmatch(f"{MONEY}|%", unit))
        if wanted and all(_unit(value) == unit for value in self.values):
            bare = {value: MEASURE.sub(r"\1\3", value) for value in self.values}
            self.unit, self.values = unit, list(bare.values())
            self.texts = [bare.get(text, text) for text in self.texts]

    @cached_property
    def marks(self) -> list[str]:
        """The decimal marks with which every value is a number."""
        return [
            mark for mark, number in NUMBER.items() if self.values and all(map(number.fullmatch, self.values))
        ]

    def read(self, decimal: str | None, usual: Collection[str], as_numbers: bool) -> Any:
        """`usual` holds the decimal marks that the rest of the file vouches for."""
        marks = [mark for mark in self.marks if decimal in (None, mark)]
        as_numbers = as_numbers or bool(self.unit)
        if not marks:
            if self.values and (as_numbers or self._mostly_amounts()):
                raise self._not_a_number(decimal)
            return self._as_categories()
        joined = "\n".join(self.values)
        if not as_numbers and (code := CODE.search(f"\n{joined}\n")):
            self.notes.append(
                f"{self._place(code[1])}, which looks like a code, so the column is kept as text: "
                f"confirm with text=[{self.name!r}], or pass numbers=[{self.name!r}]"
            )
            return self.as_text()
        mark = "," if len(marks) == 2 and "," in joined else marks[0]
        if len(marks) == 2 and mark in joined and mark not in usual:
            value = next(value for value in self.values if mark in value)
            raise ValueError(
                f"{self._place(value)}, where {mark!r} could mark decimals or thousands: "
                'pass decimal="." or decimal=","'
            )
        plain = joined.translate(str.maketrans(f"{mark}−", ".-", GROUPING[mark]))
        scale = "e-2" * (self.unit == "%")  # as a workbook stores it; dividing would round twice
        return self._as_numbers(np.array([text + scale for text in plain.split("\n")], dtype=float))

    def as_text(self) -> Any:
        return pd.Series(
            np.array([text or np.nan for text in self.texts], dtype=object)[self.codes]
        ).infer_objects()

    def _as_numbers(self, parsed: np.ndarray) -> np.ndarray:
        for i in np.flatnonzero(np.isinf(parsed)):
            raise ValueError(f"{self._place(self.values[i])}, too large a number: pass text=[{self.name!r}]")
        if len(parsed) < len(self.texts):
            known = dict(zip(self.values, parsed.tolist(), strict=True))
            parsed = np.array([known.get(text, np.nan) for text in self.texts])
            if words := sorted(set(self.texts) - set(known) - {""}):
                self.notes.append(
                    f"{self._place(words[0])} among numbers, which is taken as missing: "
                    f"confirm with missing={words}, or pass text=[{self.name!r}]"
                )
        parsed[np.isin(parsed, [code for code in self.missing if not isinstance(code, str)])] = np.nan
        return simplest(parsed)[self.codes]

    def _as_categories(self) -> Any:
        spellings: dict[str, str] = {}
        twins = [text for text in self.texts if spellings.setdefault(text.casefold(), text) != text]
        if set(spellings) == {""}:
            self.notes.append(f"column {self.name!r} has no values (if it holds formulas, none has a result)")
            return np.full(len(self.codes), np.nan)
        if set(spellings) <= {"true", "false", ""}:
            truths = [text.casefold() == "true" if text else np.nan for text in self.texts]
            return pd.Series(np.array(truths, dtype=object)[self.codes]).infer_objects()
        some = self.values[:1000]  # enough to show what the column holds
        dates, units = list(filter(DATE.fullmatch, some)), Counter(map(_unit, some))
        if 2 * len(dates) > len(some):
            self.notes.append(
                f"{self._place(dates[0])}, a date or a time, so the column is kept as text, which has no "
                f"order: make numbers of it with pandas.to_datetime, or confirm with text=[{self.name!r}]"
            )
        elif 2 * sum(n for unit, n in units.items() if unit and n > 1) > len(some):
            self.notes.append(
                f"{self._place(next(filter(_unit, some)))}, a number with a unit, so the column is "
                f"kept as text: drop it with numbers=[{self.name!r}], or confirm with text=[{self.name!r}]"
            )
        if twins:
            self.notes.append(
                f"{self._place(twins[0])}, which is kept apart from {spellings[twins[0].casefold()]!r:.60}: "
                f"spell them alike, or confirm with text=[{self.name!r}]"
            )
        return self.as_text()

    def _mostly_amounts(self) -> bool:
        """Do half of the distinct values, or half of the filled cells, look like numbers?"""
        vote = {value: 1 if AMOUNT.fullmatch(value) else -1 for value in self.values}
        by_cell = np.array([vote.get(text, 0) for text in self.texts])[self.codes]
        return sum(vote.values()) >= 0 or by_cell.sum() >= 0

    def _not_a_number(self, decimal: str | None) -> ValueError:
        misfits = {
            mark: [v for v in self.values if not NUMBER[mark].fullmatch(v)] for mark in decimal or NUMBER
        }
        mark = min(misfits, key=lambda mark: len(misfits[mark]))
        units = Counter(map(_unit, misfits[mark]))
        value = min(misfits[mark], key=lambda value: units[_unit(value)])  # the odd one out
        keep = f"text=[{self.name!r}] to read the column as categories"
        if AMOUNT.fullmatch(value):
            return ValueError(
                f"{self._place(value)}, which is not a plain number with decimal={mark!r}: "
                f"write the column's numbers alike, with no units or brackets, or pass {keep}"
            )
        return ValueError(
            f"{self._place(value)} among numbers: correct it, or pass missing=[{value!r:.60}] if it means "
            f"unknown, skip_rows=[{self._row_of(value)}] if the row is not data, or {keep}"
        )

    def _row_of(self, text: str) -> int:
        return self.rows[int(np.argmax(self.codes == self.texts.index(text)))]

    def _place(self, text: str) -> str:
        return f"row {self._row_of(text)} of column {self.name!r} holds {text!r:.60}"
