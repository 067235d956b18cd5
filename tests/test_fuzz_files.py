"""Damaged and odd input gives a clear error or a right result.

FUZZ_ROUNDS=50000 makes a long run, here and in test_filters.py, and FUZZ_SEED=1000000 a fresh one.
"""

import copy
import csv
import inspect
import io
import json
import os
import random
import re
import traceback
import warnings
import zipfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lecturelib as ll
from lecturelib.tables import grid

ROUNDS, FIRST = int(os.environ.get("FUZZ_ROUNDS", 300)), int(os.environ.get("FUZZ_SEED", 0))
SEEDS = range(FIRST, FIRST + ROUNDS)
ODD = [None, True, 0, 1, 2, -1, 0.5, 1e-320, 1e99, 1e299, -1e299, 10**30, 10**400, float("nan"), float("inf")]
ODD += ["", " ", "a", "1", "<=", "\ud800", [], [[]], ["a"], [1, 2, 3], [["a"], ["b"]], {}, {"a": 1}]
KEYS = ["split", "branches", "threshold", "missing", "values", "counts", "holdout", "on_tie", "groups", "a"]


def sample_trees():
    mixed = {
        "split": "colour",
        "missing": "red",
        "branches": {
            "red": {"counts": {"a": 1, "b": 1}, "on_tie": "a", "values": ["red", "pink"]},
            "blue": {
                "split": "size",
                "threshold": 2.5,
                "branches": {"<=": {"counts": {"b": 4}}, ">": {"counts": {"a": 0.5}}},
            },
        },
    }
    stats = {"rows": 3, "mean": -1.5, "squares": 2}
    branches = {"<=": {"counts": stats, "holdout": stats}, ">": {"counts": stats | {"mean": 4}}}
    numeric = {"split": "size", "threshold": 1, "branches": branches}
    return [ll.examples.lecture_tree(), ll.Tree.from_dict(mixed), ll.Tree.from_dict(numeric)]


def attempt(read, source):
    """The result, or None after a ValueError that lecturelib raised on purpose."""
    try:
        return read(source)
    except ValueError as error:
        first = error
        while type(first.__context__) is ValueError:  # look behind "cannot load ...: "
            first = first.__context__
        frames = [traceback.extract_tb(e.__traceback__)[-1] for e in (error, first)]
        ours = [Path(ll.__file__).parent in Path(f.filename).parents and "raise" in f.line for f in frames]
        if not all(ours) and not re.search("damaged", str(error)):
            raise
        return None


def damage_parts(rng, data, odd):
    """Replace, delete, copy or add up to three parts of nested dicts and lists."""
    data = copy.deepcopy(data)
    for _ in range(rng.randint(1, 3)):
        holders = [data]
        for holder in holders:
            parts = holder.values() if isinstance(holder, dict) else holder
            holders += [part for part in parts if isinstance(part, dict | list) and part]
        holder = rng.choice(holders)
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        new, action = copy.deepcopy(rng.choice(odd if rng.random() < 0.8 else holders)), rng.random()
        if action < 0.15 and len(holder) > 1:
            del holder[key]
        elif action < 0.35 and isinstance(holder, dict):
            holder[rng.choice([*KEYS, 1, 2.5, None])] = new
        else:
            holder[key] = new
    return data


def damage_bytes(rng, data, pieces=(b"",)):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        new = rng.choice(pieces) if rng.random() < 0.8 else rng.randbytes(1)
        data = data[:at] + new + data[at + rng.choice([0, 0, 1, 1, 5, 60]) :]
    return data


def check_usable(tree, path):
    """A tree that was accepted must add up, predict, print and survive a round trip."""
    for node in tree.nodes():
        assert np.isfinite([*node.counts, node.errors, node.holdout_errors if node.holdout else 0]).all()
        assert not node.children or node.rows == pytest.approx(sum(child.rows for child in node.children))
    rows = pd.DataFrame({name: [0, 1, None] for name in tree.columns}, index=range(3))
    assert not pd.isna(tree.predict(rows)).any()
    assert len(tree.to_rules().split("\n")) == tree.n_leaves
    tree.save(path)
    assert ll.Tree.load(path) == tree


@pytest.mark.filterwarnings("error")
def test_tree_files(tmp_path):
    path, files, accepted = tmp_path / "tree.json", [], 0
    for tree in sample_trees():
        tree.save(path)
        files.append(path.read_bytes())
    for seed in SEEDS:
        rng = random.Random(seed)
        file = rng.choice(files)
        if seed % 4:
            path.write_text(json.dumps(damage_parts(rng, json.loads(file), ODD)))
        else:
            path.write_bytes(damage_bytes(rng, file, [b"", b"9", b"-", b"e400", b"[" * 5000, b"9" * 5000]))
        if tree := attempt(ll.Tree.load, path):
            check_usable(tree, path)
            accepted += 1
    assert 0 < accepted < ROUNDS


@pytest.mark.filterwarnings("error")
def test_blackboard_trees(tmp_path):
    descriptions, accepted = [tree.to_dict() for tree in sample_trees()], 0
    odd = [*ODD, np.int64(3), np.float64(2), np.array([1, 2]), {"a", "b"}, (1, 2), b"a", 1j]
    for seed in SEEDS:
        rng = random.Random(seed)
        if tree := attempt(ll.Tree.from_dict, damage_parts(rng, rng.choice(descriptions), odd)):
            check_usable(tree, tmp_path / "tree.json")
            assert ll.Tree.from_dict(tree.to_dict()) == tree
            accepted += 1
    assert 0 < accepted < ROUNDS


def random_table(rng):
    kinds = [
        lambda: rng.randint(-5, 2000),
        lambda: round(rng.uniform(-50, 2000), rng.randint(1, 4)),
        lambda: round(rng.uniform(1, 50), 3),
        lambda: rng.choice(["red", "None", "NA", "a, b", "c;d", 'say "hi"', "größe 高さ", "e|f"]),
    ]
    n_rows = rng.randint(1, 6)
    names = rng.sample(["age", "weight, kg", "a;b", "R&D <5", "class"], rng.randint(2, 4))
    makers = {name: rng.choice(kinds) for name in names}
    return {
        name: [make(), *(None if j and rng.random() < 0.2 else make() for _ in range(n_rows))]
        for j, (name, make) in enumerate(makers.items())
    }


def as_saved(rng, table):
    sep, mark, blank = rng.choice(",;\t|"), rng.choice(".,"), rng.choice(["", "?", " "])
    grouping = rng.choice(["", "", ","]) if (sep, mark) != (",", ",") else ""

    def spell(value):
        if isinstance(value, int | float):
            return format(value, grouping).translate(str.maketrans(".,", ".," if mark == "." else ",."))
        return blank if value is None else value + rng.choice(["", " "])

    file = io.StringIO()
    quoting, end = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]), rng.choice(["\n", "\r\n", "\r"])
    writer = csv.writer(file, delimiter=sep, quoting=quoting, lineterminator=end)
    for row in [list(table), *zip(*table.values(), strict=True)]:
        writer.writerows([map(spell, row)] + [[]] * (rng.random() < 0.1))
    return file.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def plain(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


def test_a_table_that_is_read_without_a_message_is_right():
    accepted = 0
    for seed in SEEDS:
        rng = random.Random(seed)
        table = random_table(rng)
        with warnings.catch_warnings(record=True, action="always") as told:
            found = attempt(ll.read_table, as_saved(rng, table))
        if found is not None and not told:
            assert plain(found) == table, seed
            accepted += 1
    assert accepted > ROUNDS / 2


ODD_CELLS = (
    "007|00|-007|\x0b007|+5|-0|1e5|1E-3|1e|1e+|1d5|1e 5|nan|-NaN|inf|-Infinity|1e999|1e-999|True|1.234|1,234|"
    "1.000|5.0|12,5|.5|5.|5,|.|-|- 5|--5|1 234| 5 |\xa05|\ufeff5|0x10|1_000|５|−5|?| ?||NA|#5|5%|$5|5 kg|"
    "1234567890123456|-9223372036854775808|18446744073709551615|999999999999999999999999|2024-01-02"
)
SPELLINGS = ODD_CELLS.split("|")


def outcome(content, options):
    with warnings.catch_warnings(record=True, action="always") as told:
        table = attempt(partial(ll.read_table, **options), content)
    return table is None or (table.dtypes.tolist(), plain(table), [str(each.message) for each in told])


def test_columns_that_pandas_parses_come_out_as_if_every_cell_were_judged(monkeypatch):
    cut, accepted = grid.cut, 0
    for seed in SEEDS:
        rng, file = random.Random(seed), io.StringIO()
        mark, places = rng.choice(".,"), rng.choices([0, 2, 3], k=3)
        rows = [
            [f"{rng.uniform(1, 99):.{n}f}".replace(".", mark) for n in places]
            for _ in range(rng.choice([2, 60]))
        ]
        for odd in [SPELLINGS[seed % len(SPELLINGS)], *rng.sample(SPELLINGS, rng.random() < 0.3)]:
            rng.choice(rows)[rng.randrange(3)] = odd
        csv.writer(file, delimiter=rng.choice(",;")).writerows(["xyz", *rows])
        options = rng.choice(
            [{}, {}, {"decimal": mark}, {"missing": rng.choice(SPELLINGS)}, {"numbers": "x"}]
        )
        quick = outcome(file.getvalue().encode(), options)
        with monkeypatch.context() as patch:
            patch.setattr(
                grid, "cut", lambda lines, decimal, missing, _: cut(lines, decimal, missing, range(3))
            )
            assert quick == outcome(file.getvalue().encode(), options), seed
        accepted += quick is not True
    assert ROUNDS / 4 < accepted < ROUNDS


@pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")
def test_damaged_text_tables():
    pieces = [
        *(bytes([byte]) for byte in b'",;\t\n\r\0 .-e?%$'),
        b"",
        b"e999",
        b"9" * 400,
        "٣−\x85²".encode(),
    ]
    accepted = 0
    for seed in SEEDS:
        rng = random.Random(seed)
        table = attempt(ll.read_table, damage_bytes(rng, as_saved(rng, random_table(rng)), pieces))
        if table is not None:
            assert table.size and not np.isinf(table.select_dtypes("number").to_numpy(float)).any(), seed
            accepted += 1
    assert 0 < accepted < ROUNDS


@pytest.mark.filterwarnings("ignore::UserWarning", "error::RuntimeWarning")
def test_odd_keywords():
    keywords, accepted = list(inspect.signature(ll.read_table).parameters)[1:], 0
    for seed in SEEDS:
        rng = random.Random(seed)
        options = {rng.choice(keywords): rng.choice([*ODD, "age", "\\", "]", "hex", "utf-7", "idna"])}
        table = attempt(partial(ll.read_table, **options), as_saved(rng, random_table(rng)))
        accepted += table is not None
    assert 0 < accepted < ROUNDS


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_damaged_workbooks():
    file, accepted = io.BytesIO(), 0
    pd.DataFrame(random_table(random.Random(0))).to_excel(file, index=False)
    with zipfile.ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    for seed in SEEDS[: ROUNDS // 3]:
        rng, damaged = random.Random(seed), io.BytesIO()
        victim = rng.choice([*parts, *["xl/worksheets/sheet1.xml"] * 6, None, None, None])
        with zipfile.ZipFile(damaged, "w") as archive:
            for name, part in parts.items():
                part = damage_bytes(rng, part, [b"", b"9", b"Z", b"-"]) if name == victim else part
                archive.writestr(zipfile.ZipInfo(name), part, zipfile.ZIP_DEFLATED)
        table = attempt(
            ll.read_table, damaged.getvalue() if victim else damage_bytes(rng, damaged.getvalue())
        )
        accepted += table is not None
    assert 0 < accepted < ROUNDS // 3
