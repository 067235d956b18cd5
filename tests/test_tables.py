import codecs
import datetime
import io
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

import lecturelib as ll
from lecturelib.tables import cells

pytestmark = pytest.mark.filterwarnings("error")  # a test that expects a warning says so

CLEAN = "city,age,income,ok\nZürich,34,1200.5,yes\nNew York,,-0.25,no\nKöln,51,980,yes\n"
TABLE = pd.DataFrame(
    {
        "city": ["Zürich", "New York", "Köln"],
        "age": [34, np.nan, 51],
        "income": [1200.5, -0.25, 980],
        "ok": ["yes", "no", "yes"],
    }
)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [list(TABLE), *TABLE.astype(object).where(TABLE.notna(), None).to_numpy().tolist()]


def read(content, **options):
    return ll.read_table(content.encode() if isinstance(content, str) else content, **options)


def column(*values, sep=";", **options):
    """Read these values as the column x of a small table."""
    return read(f"x{sep}y\n" + "".join(f"{value}{sep}a\n" for value in values), **options)["x"].tolist()


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def with_sheet_edited(data, old, new):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(data)) as source,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as copy,
    ):
        assert old in source.read("xl/worksheets/sheet1.xml")
        for name in source.namelist():
            part = source.read(name)
            copy.writestr(name, part.replace(old, new) if "worksheets/" in name else part)
    return file.getvalue()


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": EUROPEAN,
    "quoted decimal commas": CLEAN.replace("1200.5", '"1200,5"').replace("-0.25", '"-0,25"'),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "thousands points": EUROPEAN.replace("1200", "1.200"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u202f200"),
    "typographic minus": CLEAN.replace("-", "−"),
    "euros": CLEAN.replace("1200.5", "€1200.5").replace("-0.25", "-€0.25").replace("980", "€980"),
    "per cent": CLEAN.replace("1200.5", "120050%").replace("-0.25", "-25%").replace("980", "98000%"),
    "exponents": CLEAN.replace("980", "9.8E+2"),
    "UTF-8 mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "big-endian UTF-16": codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
    "separate accents": unicodedata.normalize("NFD", CLEAN),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "stray spaces": CLEAN.replace(",", " , ").replace("\n", " \n").replace("New ", "New\xa0 "),
    "spaces around quotes": CLEAN.replace("yes", ' "yes" ').replace("Köln", '"Köln" '),
    "question mark": CLEAN.replace(",,", ", ?,"),
    "xlsx": workbook(data=ROWS),
    "xlsx of text": workbook(data=[line.split(";") for line in EUROPEAN.splitlines()]),
    "xlsx with margins": workbook(data=[[], *([None, *row] for row in ROWS)]),
    "xlsx with notes": workbook(notes=[["Read me"]], data=ROWS, empty=[]),
    "xlsx that understates its size": with_sheet_edited(workbook(data=ROWS), b"A1:D4", b"A1:B2"),
}


@pytest.mark.parametrize("name", SAME)
def test_the_same_table(name):
    pd.testing.assert_frame_equal(read(SAME[name]), TABLE)


@pytest.mark.parametrize("name", ll.datasets.NAMES)
def test_bundled_data_reads_as_pandas_reads_it(name):
    X, y = ll.datasets.load(name)
    pd.testing.assert_frame_equal(ll.read_table(ll.datasets.path(name)), X.join(y))


def test_a_spreadsheet_export_grows_the_same_tree():
    X, y = ll.datasets.load("penguins")
    saved = X.join(y).to_csv(index=False, sep=";", decimal=",", na_rep="?", lineterminator="\r\n")
    table = read(saved.encode("utf-16"))
    assert ll.grow(table.drop(columns=y.name), table[y.name]) == ll.grow(X, y)


def test_paths_files_and_uploads(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_bytes(SAME["xlsx"])
    for source in (path, str(path), io.BytesIO(SAME["xlsx"]), memoryview(CLEAN.encode())):
        pd.testing.assert_frame_equal(ll.read_table(source), TABLE)
    with pytest.raises(ValueError, match="'rb'"):
        ll.read_table(io.StringIO(CLEAN))


@pytest.mark.parametrize(
    "content",
    [
        "Survey, 2024\n\n" + CLEAN,
        "Survey,,,\n,,,\n" + CLEAN,
        "sep=;\nSurvey\n" + EUROPEAN,
        workbook(data=[["Survey"], [], *ROWS]),
    ],
    ids=["title", "padded title", "separator line", "xlsx"],
)
def test_a_title_is_left_out_and_reported(content):
    with pytest.warns(UserWarning, match="header_row=3"):
        pd.testing.assert_frame_equal(read(content), TABLE)
    pd.testing.assert_frame_equal(read(content, header_row=3), TABLE)


SETTLED = {
    'encoding="cp1252"': (CLEAN.encode("cp1252"), {"encoding": "cp1252"}),
    "utf-16-le": (CLEAN.encode("utf-16-le"), {"encoding": "utf-16-le"}),
    "one column.*sep=": (CLEAN.replace(",", ":"), {"sep": ":"}),
    "sheet='old'": (workbook(old=ROWS[:2], new=ROWS), {"sheet": "new"}),
    r"row 3 of column 'age'.*missing=\['unknown'\]": (
        CLEAN.replace(",,", ",unknown,"),
        {"missing": ["unknown"]},
    ),
    r"'years'.*skip_rows=\[2\]": (CLEAN.replace("ok\n", "ok\n,years,euros,\n"), {"skip_rows": [2]}),
    r"row 5 has 1 cells.*skip_rows=\[5\]": (CLEAN + "Source: us\n", {"skip_rows": 5}),
    "column 2 has values but no name.*header_row=": ("who,,money,result\n" + CLEAN, {"header_row": 2}),
    "recur as values.*skip_rows=": (CLEAN + "city,age,income,ok\n", {"skip_rows": [5]}),
}


@pytest.mark.parametrize("message", SETTLED)
def test_a_refusal_names_the_keyword_that_settles_it(message):
    content, options = SETTLED[message]
    with pytest.raises(ValueError, match=message):
        read(content)
    pd.testing.assert_frame_equal(read(content, **options), TABLE)


def test_two_separators_that_both_fit():
    content = "weight, kg;size\n1,5;2\n"
    with pytest.raises(ValueError, match="',' or by ';'.*sep="):
        read(content)
    assert read(content, sep=";").to_dict("list") == {"weight, kg": [1.5], "size": [2]}


@pytest.mark.parametrize(("values", "point", "comma"), [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)])
def test_decimals_or_thousands(values, point, comma):
    with pytest.raises(ValueError, match=f"row 3 of column 'x' holds '{values}'.*decimal="):
        column("7", values)
    assert column("7", values, decimal=".") == [7, point]
    assert column("7", values, decimal=",") == [7, comma]


def test_the_rest_of_the_file_can_vouch_for_decimals_but_not_for_thousands():
    assert read("x;y\n1,234;0,5\n")["x"][0] == 1.234
    assert column("1.234", sep=",") == [1.234]
    for content in ("x;y\n1,234;0.5\n", 'x,y\n"1,234",a\n', workbook(data=[["x", "y"], ["1,234", 2]])):
        with pytest.raises(ValueError, match="decimal="):
            read(content)


def test_number_cells_in_a_workbook_do_not_depend_on_decimal():
    content = workbook(data=[["x", "y"], [1.234, datetime.date(2024, 1, 2)], ["2,5", True]])
    assert read(content, decimal=",").to_dict("list") == {"x": [1.234, 2.5], "y": ["2024-01-02", "True"]}


@pytest.mark.parametrize(
    "values",
    [
        ["1", "2", "l0"],
        ["0", "0", "0", "oops"],
        ["-", "-", "-", "4", "5"],
        ["1.5", "2,5"],
        ["$5", "€6"],
        ["5%", "0.06"],
        ["5-", "6-"],
        ["1", "1e"],
        ["1.5", "Infinity"],
        ["3", "(2)"],
        ["1", "inf"],
        ["1", "1e999"],
        ["1", "1_000"],
    ],
)
def test_a_number_column_is_never_silently_text(values):
    with pytest.raises(ValueError, match=r"of column 'x' holds.*text=\['x'\]"):
        column(*values)
    assert column(*values, text=["x"]) == values


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["58%", "12.3%", "?"], [0.58, 0.123, np.nan]),
        (["58 %", "-7,5\xa0%"], [0.58, -0.075]),
        (["$1,200.50", "-$5", "$-6"], [1200.5, -5, -6]),
        (["1.200,50 €", "5 €"], [1200.5, 5]),
        (["R$ 5", "R$ 6,5"], [5, 6.5]),
        (["₹5", "₹6"], [5, 6]),
    ],
)
def test_a_currency_or_per_cent_sign_on_every_value(values, numbers):
    np.testing.assert_array_equal(column(*values), numbers)
    assert column(*values, text="x")[:2] == [" ".join(value.split()) for value in values[:2]]


def test_doubts_about_amounts_name_the_value_at_fault():
    with pytest.raises(ValueError, match="row 3 .*decimals or thousands"):
        column("$5", "$1,200")
    with pytest.raises(ValueError, match="row 3 .*'<1%'"):
        column("5%", "<1%", "7%")


@pytest.mark.parametrize("values", [["5 kg", "6.5 kg"], ["EUR 5", "EUR 6,5"], ["5°C", "6.5°C"]])
def test_any_other_unit_is_dropped_only_on_request(values):
    with pytest.warns(UserWarning, match=r"a number with a unit.*numbers=\['x'\]"):
        assert column(*values) == values
    assert column(*values, numbers="x") == [5, 6.5]
    with pytest.raises(ValueError, match="row 4 .*'600 g'"):
        column(*values, "600 g", numbers="x")


DATES = ["2024-01-31", "1/2/24", "31.01.2024", "2024-01", "31 Jan 2024", "Jan 31, 2024", "2024-01-31T09:15Z"]


@pytest.mark.parametrize("date", [*DATES, "9:15 PM"])
def test_dates_stay_text_and_are_reported(date):
    with pytest.warns(UserWarning, match="a date or a time.*no order"):
        assert column(date, date) == [date, date]
    assert column(date, text="x") == [date]


@pytest.mark.parametrize("values", [["18-25", "26-35"], ["1st", "2nd", "3rd"], ["Q1", "Q2"], ["1/2", "3/4"]])
def test_labels_with_digits_are_plain_categories(values):
    assert column(*values) == values


def test_a_long_column_is_judged_to_its_end():
    top = ["2.5"] * (2 * cells.TOP)
    assert column(*top, "1,200.5")[-1] == 1200.5
    for last in ("007", " 007", "1234567890123456"):
        with pytest.warns(UserWarning, match="row 102 .* a code"):
            assert column(*top, last)[-1] == last.strip()
    with pytest.warns(UserWarning, match="'NaN' among numbers"):
        column(*top, "NaN")
    with pytest.raises(ValueError, match="row 102 .*decimals or thousands"):
        column(*["2"] * len(top), "1.000")


@pytest.mark.parametrize("code", ["007", "12345678901234567"])
def test_codes_stay_text(code):
    with pytest.warns(UserWarning, match=f"'{code}'.*numbers="):
        assert column("7", code) == ["7", code]
    assert column("7", code, numbers="x") == [7, float(code)]


def test_none_and_na_are_categories_among_words():
    assert column("None", "NA", "mild", "bad", "2") == ["None", "NA", "mild", "bad", "2"]
    assert column("None", "NA") == ["None", "NA"]
    assert pd.isna(column("NA", "mild", missing="NA")).tolist() == [True, False]


def test_none_and_na_are_missing_among_numbers_and_reported():
    with pytest.warns(UserWarning, match=r"taken as missing.*\['NA', 'None'\]"):
        np.testing.assert_array_equal(column("None", "NA", "3"), [np.nan, np.nan, 3])
    np.testing.assert_array_equal(column("-999", "3", missing=[-999]), [np.nan, 3])
    np.testing.assert_array_equal(column("-999.0", "3.5", missing=[-999]), [np.nan, 3.5])
    np.testing.assert_array_equal(column("1.000", "1", missing="1.000"), [np.nan, 1])


def test_true_and_false_in_any_case():
    assert read("x,y\nTRUE,true\nfalse,\n")["x"].dtype == bool
    assert column("TRUE", "False", "?")[:2] == [True, False]


@pytest.mark.parametrize("content", ["3,a\n4,b\n", "y,n\ny,y\nn,n\n"])
def test_a_first_row_of_data_is_not_taken_for_the_header(content):
    with pytest.raises(ValueError, match="header_row=0"):
        read(content)
    table = read(content, header_row=0)
    assert (list(table), len(table)) == (["column 1", "column 2"], content.count("\n"))


@pytest.mark.parametrize(
    ("content", "message", "shape"),
    [
        (CLEAN + "Total,85,2180.25,\n", r"skip_rows=\[5\]", (4, 4)),
        (",x,y\n0,1,a\n1,2,b\n", "column 1 has values but no name", (2, 3)),
        ('x,y\n"a,1\nb",2\n', "lines 2 to 3 are read as one row", (1, 2)),
        ("x,y\n5 kg,1\n6.5 kg,2\n600 g,3\n", "'5 kg', a number with a unit", (3, 2)),
        ("x,y\nRed,1\nred,2\n", "'red', which is kept apart from 'Red'", (2, 2)),
        (workbook(data=[["x", "y"], [1, "=A2+1"]]), "'y' has no values.*formulas", (1, 2)),
    ],
    ids=["total", "index", "quotes", "units", "case", "formula"],
)
def test_what_is_kept_but_doubtful_is_reported(content, message, shape):
    with pytest.warns(UserWarning, match=message):
        assert read(content).shape == shape


REFUSED = {
    "empty": (b" \n", {}),
    "no rows below": ("x,y\n", {}),
    "2 columns are called 'x'": ("x,x \n1,2\n", {}),
    "row 3 has 3 cells, not 2": ("x,y\n1,a\n2,5,b\n", {}),
    "row 2 has a stray quotation mark": ('x,y\n1,"a\n2,b\n3,c\n', {}),
    r"\.xls": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", {}),
    "damaged": (SAME["xlsx"][:-40], {}),
    "sheet must be one of 'data'": (SAME["xlsx"], {"sheet": "Data"}),
    "not a known text encoding": (CLEAN, {"encoding": "klingon"}),
    "sep must be one character": (CLEAN, {"sep": "\\t"}),
    "decimal must be": (CLEAN, {"decimal": ";"}),
    "header_row=9": (CLEAN, {"header_row": 9}),
    "not 'town'": (CLEAN, {"text": ["town"]}),
    "'Zürich' among numbers": (CLEAN, {"numbers": ["city"]}),
}


@pytest.mark.parametrize("message", REFUSED)
def test_bad_input(message):
    content, options = REFUSED[message]
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_limits(tmp_path):
    with open(tmp_path / "big.csv", "wb") as file:
        file.truncate(cells.MAX_BYTES + 1)
    for source, unit in [
        (tmp_path / "big.csv", "bytes"),
        (b"1,2\n" * (cells.MAX_CELLS // 2 + 1), "cells"),
        (b"x," * cells.MAX_COLUMNS + b"y\n", "columns"),
        (
            with_sheet_edited(SAME["xlsx"], b"<sheetData>", b"<sheetData>" + b"<row/>" * 10**6),
            "bytes once",
        ),
    ]:
        with pytest.raises(ValueError, match=f"more than [\\d,]+ {unit}.*save a part"):
            ll.read_table(source)


def test_a_far_off_row_in_a_workbook_is_not_walked_to(monkeypatch):
    monkeypatch.setattr(cells, "MAX_CELLS", 1000)
    with pytest.raises(ValueError, match="more than 1,000 cells"):
        read(with_sheet_edited(SAME["xlsx"], b'<row r="4"', b'<row r="99999999999"'))


def test_labels_that_differ_only_by_spaces_are_one_class_in_a_file():
    table = read("x,y\n1,yes\n2, yes \n3,no\n")
    assert ll.grow(table[["x"]], table["y"]).classes == ("no", "yes")


@pytest.mark.parametrize("twin", ["Yes", "yes "])
def test_labels_that_differ_only_by_case_or_spaces_are_refused(twin):
    X, y = pd.DataFrame({"x": [1, 2, 3]}), pd.Series(["yes", twin, "no"])
    with pytest.raises(ValueError, match="differ only by case, spaces"):
        ll.grow(X, y)
    assert len(ll.grow(X, y.astype("category")).classes) == 3
    assert ll.grow(X, y.str.strip().str.lower()).classes == ("no", "yes")


def test_rows_with_no_target_are_read_and_then_left_out_with_a_warning():
    table = read("x,y\n1,yes\n2,?\n3,\n4,no\n")
    with pytest.warns(UserWarning, match="2 of 4 rows have no target"):
        assert ll.grow(table[["x"]], table["y"]).root.rows == 2
