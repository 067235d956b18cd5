"""Cut rows into columns. pandas reads numbers quickly, but is believed only where it cannot be misled."""

import csv
import io
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from .cells import TOP
from .columns import NUMBER, simplest


def cut(
    lines: list[str], decimal: str | None, missing: Collection[Any], as_text: Collection[int]
) -> tuple[list[np.ndarray], set[str]]:
    """Each column as numbers, or else as text for `Column` to judge; and the decimal marks in the numbers."""
    data = "\n".join(["", *lines, ""]).encode(errors="surrogatepass")  # each cell follows a tab or a line end
    byte = np.frombuffer(data, np.uint8)
    top = list(zip(*(line.replace(" ", "").split("\t") for line in lines[:TOP]), strict=True))
    mark = decimal or max(NUMBER, key="".join(lines[:TOP]).count)

    tried = {j for j, cells in enumerate(top) if cells[0] in missing or NUMBER[mark].fullmatch(cells[0])}
    zeros = (byte <= ord(" ")) & np.roll(byte == ord("0"), -1) & np.roll(byte >= ord("0"), -2)  # as in 007
    tried -= {*as_text, *_holding(zeros, byte, len(top))}
    if any(map(str.isdigit, str(missing))):  # pandas would take "1.000" to mean every 1 too
        tried = set()
    found = {  # all but the empty columns, and those that hold a word, an infinity or a long code
        j: simplest(values)
        for j, values in _read(data, tried, decimal=mark, na_values=missing).items()
        if values.dtype.kind in "if" and np.fmax.reduce(np.abs(values, dtype=float)) < 1e15
    }
    proven = {j for j in found if any(_proves(mark, cell) for cell in top[j] if mark in cell)}
    if unproven := set(found) - proven:
        for j in unproven & _holding(byte == ord(mark), byte, len(top)):
            del found[j]
    found |= _read(data, set(range(len(top))) - set(found), dtype=object, na_filter=False)
    return [found[j] for j in range(len(top))], {mark} if proven else set()


def _read(data: bytes, columns: set[int], **options: Any) -> dict[int, np.ndarray]:
    if not columns:
        return {}
    options |= {"sep": "\t", "quoting": csv.QUOTE_NONE, "keep_default_na": False, "low_memory": False}
    table = pd.read_csv(
        io.BytesIO(data), header=None, usecols=columns, encoding_errors="surrogatepass", **options
    )
    return {j: column.to_numpy() for j, column in table.items()}


def _holding(chosen: np.ndarray, byte: np.ndarray, width: int) -> set[int]:
    """The columns in which the chosen bytes lie."""
    if not chosen.any():
        return set()
    starts = np.flatnonzero((byte == ord("\t")) | (byte == ord("\n")))[:-1]
    return set(np.flatnonzero(np.logical_or.reduceat(chosen, starts).reshape(-1, width).any(axis=0)))


def _proves(mark: str, cell: str) -> bool:
    """12.5 shows that a point marks decimals; 12 and 1.234 do not."""
    return [each for each, number in NUMBER.items() if number.fullmatch(cell)] == [mark]
