"""From a CSV, TSV or xlsx file to rows of text. What the text means is left to `columns`."""

import codecs
import csv
import io
import os
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import webencodings

from .. import checks
from ..progress_bar import progress

MAX_BYTES, MAX_CELLS, MAX_COLUMNS = 50_000_000, 5_000_000, 20_000
TOP = 50  # the rows in which to look for the separator and the header
Rows = dict[int, str]  # cells joined by tabs, under the number that an editor shows; no empty rows


def read_bytes(source: Any) -> bytes:
    if isinstance(source, str | os.PathLike):
        with open(os.path.expanduser(source), "rb") as file:
            return read_bytes(file)
    data = source.read(MAX_BYTES + 1) if hasattr(source, "read") else source
    if not isinstance(data, bytes | bytearray | memoryview):
        raise ValueError(f"a table needs a path, a file opened with 'rb', or bytes, not {source!r:.60}")
    _check_size(len(data), MAX_BYTES, "bytes")
    return bytes(data)


def decode(data: bytes, encoding: str) -> str:
    try:
        "".encode(encoding)  # codecs.lookup also finds the likes of "hex"
        codec = webencodings.Encoding(encoding, codecs.lookup(encoding))
        text, _ = webencodings.decode(data, codec, "strict")
    except UnicodeError:
        text = "\0"
    except (LookupError, TypeError, ValueError):
        raise ValueError(f"encoding={encoding!r:.60} is not a known text encoding") from None
    if "\0" in text:
        raise ValueError(
            f'the file is not {encoding} text. Pass its encoding, such as encoding="cp1252" (Windows) or '
            '"utf-16-le". If it is .xls, or holds NUL characters, save it again as "CSV UTF-8" or .xlsx'
        )
    return text


def find_separator(text: str) -> str:
    """The separator that cuts the most rows into the same number of cells."""
    lines = (found[0][:100_000] for found in re.finditer(r"[^\r\n]+", text))
    top = list(islice(filter(str.strip, lines), TOP))
    agreeing = {}
    for sep in ",;\t|":
        try:
            widths = Counter(len(row) for row in csv.reader(top, delimiter=sep, skipinitialspace=True))
        except csv.Error:  # an overlong cell, which `from_text` reports
            widths = Counter()
        agreeing[sep] = max((n for width, n in widths.items() if width > 1), default=0)
    best = [sep for sep, n in agreeing.items() if n == max(agreeing.values())]
    if len(best) > 1 and agreeing[best[0]]:
        raise ValueError(f"cells could be separated by {best[0]!r} or by {best[1]!r}: say which with sep=")
    return best[0]


def from_text(text: str, sep: str) -> Rows:
    if not isinstance(sep, str) or len(sep) != 1 or sep in '"\r\n':
        raise ValueError(f'sep must be one character, such as ";" or "\\t", not {sep!r:.60}')
    text = io.StringIO(text, newline=None).read() if "\r" in text else text
    _check_size(text.count(sep) + text.count("\n"), MAX_CELLS, "cells")
    text = text if sep == "\t" else text.replace("\t", " ")
    if '"' in text or sep == " ":
        return _unquoted(text, sep)
    lines = text.replace(sep, "\t").split("\n")
    return {number: line for number, line in enumerate(lines, start=1) if line.strip()}


def _unquoted(text: str, sep: str) -> Rows:
    text = re.sub(rf'" +(?=[{re.escape(sep)}\n]|$)', '"', text)  # a strict reader trips on these spaces
    reader = csv.reader(io.StringIO(text), delimiter=sep, skipinitialspace=True, strict=True)
    rows, number, joined = {}, 1, None
    try:
        for row in reader:
            if (line := _line(row)).strip():
                rows[number] = line
            if reader.line_num > number:
                joined = joined or f"lines {number} to {reader.line_num}"
            number = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"row {number} has a stray quotation mark or an overlong cell ({error}), or sep={sep!r} is wrong"
        ) from None
    if joined:  # two stray quotation marks would swallow the rows between them
        warnings.warn(f"{joined} are read as one row, as a quoted cell runs across them", stacklevel=4)
    return rows


def from_workbook(data: bytes, sheet: str | None, decimal: str) -> Rows:
    """Number cells are written with `decimal`, so that they read alike with numbers typed as text."""
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
        sheets = _open_workbook(data)
        sheet = _only_table(sheets) if sheet is None else sheet
        checks.one_of("sheet", sheet, sheets)
        rows = dict(iter(progress(_sheet_rows(sheets[sheet], decimal), "reading rows")))
    tabs = max((line.count("\t") for line in rows.values()), default=0)
    check_shape(len(rows), tabs + 1)
    return {number: line + "\t" * (tabs - line.count("\t")) for number, line in rows.items()}


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # zipfile, the XML parser and openpyxl each have many kinds
        raise ValueError(f"the file is damaged, or is not an .xlsx workbook ({error!r:.100})") from None


def _open_workbook(data: bytes) -> dict[str, Any]:
    import openpyxl

    with _reporting_damage():
        archive = zipfile.ZipFile(io.BytesIO(data))
    room = min(MAX_BYTES, 1_000_000 + 100 * len(data))  # only a zip bomb packs that tightly
    _check_size(sum(part.file_size for part in archive.infolist()), room, "bytes once unpacked")
    with _reporting_damage():
        # A part may understate its size. testzip finds that out while unpacking a little at a time.
        if any(part.compress_type > zipfile.ZIP_DEFLATED for part in archive.infolist()) or archive.testzip():
            raise zipfile.BadZipFile("a part cannot be unpacked")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    if not book.worksheets:
        raise ValueError("the workbook has no sheet of cells")
    return {sheet.title: sheet for sheet in book.worksheets}


def _only_table(sheets: dict[str, Any]) -> str:
    """The one sheet that holds more than a column of notes."""
    tables = [
        name
        for name, sheet in sheets.items()
        if any(n_filled(row) > 1 for _, row in islice(_sheet_rows(sheet, "."), TOP))
    ]
    if len(tables) > 1:
        raise ValueError(f"the sheets {tables} all hold tables: choose one, as in sheet={tables[0]!r}")
    return (tables or list(sheets))[0]


def _sheet_rows(sheet: Any, decimal: str) -> Iterator[tuple[int, str]]:
    def stored() -> Iterator[tuple[Any, ...]]:
        sheet.reset_dimensions()  # some programs record too small a size, which would cut rows off
        with _reporting_damage():
            yield from sheet.iter_rows(values_only=True)

    n_cells = 0
    for number, values in enumerate(stored(), start=1):
        _check_size(n_cells := n_cells + max(len(values), 1), MAX_CELLS, "cells")
        if (line := _line([_as_text(value, decimal) for value in values])).strip():
            yield number, line


def _as_text(value: Any, decimal: str) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    if hasattr(value, "date"):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _line(row: list[str]) -> str:
    """White space inside a cell becomes spaces, so that tabs and line ends only part cells."""
    return "\0".join(row).replace("\t", " ").replace("\n", " ").replace("\r", " ").replace("\0", "\t")


def n_filled(line: str) -> int:
    return sum(1 for cell in line.split("\t") if cell.strip())


def check_shape(n_rows: int, width: int) -> None:
    _check_size(width, MAX_COLUMNS, "columns")
    _check_size(width * n_rows, MAX_CELLS, "cells")


def _check_size(size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(
            f"the file holds more than {limit:,} {unit}: save a part of it, or read it with pandas yourself"
        )
