"""Filters, against SQLite, which has the same operators and the same rule for missing values."""

import random
import sqlite3

import numpy as np
import pandas as pd
import pytest

import lecturelib as ll
from lecturelib.workbench import filters
from tests.test_fuzz_files import FIRST, ROUNDS

NAMES = ["R&D <5", 'a"b\n', "$x_1$", "größe 高さ"]
WORDS = ["it's", "<script>", "NA", "a\\b", "1"]


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    columns = [
        rng.integers(-3, 4, 60) / 2,
        rng.choice(WORDS, 60),
        rng.integers(0, 5, 60),
        rng.choice(WORDS, 60),
    ]
    return pd.DataFrame(dict(zip(NAMES, columns, strict=True))).mask(rng.random((60, 4)) < 0.15)


@pytest.fixture(scope="module")
def bench(table):
    return ll.Workbench(table, np.arange(60) % 2, test_share=0)


def random_filter(rng, bench, size):
    """A filter, the same in SQL, and the SQL's parameters."""
    if size > 1:
        cut = rng.randrange(1, size)
        (a, a_sql, a_values), (b, b_sql, b_values) = (random_filter(rng, bench, n) for n in (cut, size - cut))
        joined, word = rng.choice([(a & b, "and"), (a | b, "or")])
        return joined, f"({a_sql} {word} {b_sql})", a_values + b_values
    j = rng.randrange(4)
    op = rng.choice(bench.operators(NAMES[j]))
    if op == "is null":
        return ll.where(NAMES[j], op), f"c{j} is null", []
    value = rng.choice(WORDS if j % 2 else [-1, 0, 0.5, np.float64(1), np.int64(2), 1e30])
    return ll.where(NAMES[j], op, value), f"c{j} {op} ?", [value if j % 2 else float(value)]


def test_random_filters_agree_with_sql_and_with_their_own_code(table, bench):
    database, rng, sizes = sqlite3.connect(":memory:"), random.Random(FIRST), set()
    table.set_axis(["c0", "c1", "c2", "c3"], axis=1).to_sql("t", database, index_label="i")
    for _ in range(ROUNDS // 2):
        made, sql, values = random_filter(rng, bench, rng.randint(1, 7))
        expected = [i for (i,) in database.execute(f"select i from t where {sql} order by i", values)]
        assert list(bench.preview(0, made).index) == expected, made
        assert list(bench.preview(0, eval(repr(made))).index) == expected, made
        sizes.add(len(expected))
    database.close()
    assert len(sizes) > 20


def test_junk_gives_rows_or_a_clear_error(bench):
    rng, outcomes = random.Random(FIRST + 1), set()
    junk = [
        None,
        "",
        "x",
        "1,5",
        1,
        True,
        10**400,
        np.nan,
        np.inf,
        [],
        {},
        (1, 2),
        b"a",
        2j,
        object(),
        *WORDS,
    ]
    for _ in range(2 * ROUNDS):
        column, op = rng.choice(NAMES * 6 + junk), rng.choice([*bench.operators(NAMES[0])] * 4 + junk)
        try:
            bench.preview(0, ll.where(column, op, rng.choice(junk)))
            outcomes.add("rows")
        except ValueError as error:
            assert 10 < len(str(error)) < 400
            outcomes.add("error")
    assert outcomes == {"rows", "error"}


def test_only_operators_that_suit(bench):
    assert set(bench.operators(NAMES[0])) == {"=", "<", "<=", ">", ">=", "<>", "is null"}
    assert bench.operators(NAMES[1]) == ["=", "<>", "is null"]


@pytest.mark.parametrize(
    "condition, message",
    [
        ((NAMES[1], "<", "NA"), "must be one of '=', '<>', 'is null'"),
        ((NAMES[1], "=", "na"), "has no category 'na'"),
        ((NAMES[0], "=", "high"), "must be a finite number"),
        ((NAMES[0], "="), "is null"),
        ((NAMES[0], "is null", 1), "takes no value"),
        ((NAMES[0], "==", 1), "the operator"),
        (("nope", "=", 1), "the column"),
    ],
)
def test_silly_filters(bench, condition, message):
    with pytest.raises(ValueError, match=message):
        bench.preview(0, ll.where(*condition))


def test_words_and_brackets():
    a, b, c = ll.where("a", ">", 1.0), ll.where("b", "=", "x"), ll.where("c", "is null")
    assert str((a | b) & c) == "(a > 1 or b = x) and c is null"
    assert str(a | b | c) == "a > 1 or b = x or c is null"
    with pytest.raises(ValueError, match="join filters with &"):
        _ = a and b
    with pytest.raises(ValueError, match="expected a filter"):
        _ = a & True


def test_the_longest_filter_reads_back_and_a_longer_one_is_refused():
    made = one = ll.where("a", ">", 1)
    for i in range(filters.MAX_CONDITIONS - 1):
        made = one & made if i % 2 else one | made
    assert eval(repr(made)) == made
    with pytest.raises(ValueError, match="at most 100 conditions"):
        _ = made | one
