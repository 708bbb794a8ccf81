"""Edits on top of a table, against the same steps made on plain lists."""

import numpy as np
import pandas as pd
import pytest

import core
from pages.ui.workspace.edits import apply
from pages.ui.workspace.value import Edit

LINES = [(float(i), f"2024-01-{i + 13}", "pq"[i % 2]) for i in range(8)]
COLUMNS = ["x", "day", "kind"]
CELLS = {"x": [2.5, -1e300, None], "day": ["1500-03-04", None], "kind": ["p", "Average", None]}


def read(**options):
    lines = [",".join(map(str, line)) for line in [COLUMNS, *LINES]]
    return core.read_table("\n".join(lines).encode(), core.ReadOptions(**options))


def as_lists(frame):
    return [
        [None if pd.isna(c) else c.date().isoformat() if hasattr(c, "date") else c for c in row]
        for row in frame.astype(object).to_numpy()
    ]


@pytest.mark.parametrize("seed", range(25))
def test_any_run_of_edits_gives_the_rows_that_it_should(seed):
    random, table = np.random.default_rng(seed), read()
    rows, out, edits = {i: list(line) for i, line in enumerate(LINES, 1)}, set(), []
    for step in range(12):
        row = [*rows, f"new {step}"][random.integers(len(rows) + 1)]
        if row in rows and len(out) < 5 and random.random() < 0.4:
            edits.append(Edit(None, 8, **{"put_back" if row in out else "left_out": (row,)}))
            out ^= {row}
        else:
            name = COLUMNS[random.integers(3)]
            cell = CELLS[name][random.integers(len(CELLS[name]))]
            edits.append(Edit(None, 8, ((row, name, cell),)))
            rows.setdefault(row, [None] * 3)[COLUMNS.index(name)] = cell
    edited = apply(table, edits)
    frame = edited.in_use()
    assert as_lists(frame) == [cells for row, cells in rows.items() if row not in out]
    assert [edited.row(at) for at in range(len(edited.frame))] == list(rows)
    assert set(frame["kind"].astype("category").cat.categories) == set(frame["kind"].dropna())
    assert as_lists(table.frame) == [list(line) for line in LINES]


def test_an_edit_made_on_other_rows_is_set_aside():
    edit = Edit(None, 8, ((1, "x", 9.0),), (2,))
    assert not apply(read(header_row=2), [edit]).applied
    assert not apply(read(), [Edit("another sheet", 8, edit.cells)]).applied


def test_an_edit_follows_its_column_to_another_type():
    edit = Edit(None, 8, ((1, "x", 9.0), (2, "x", "nine")))
    as_labels = read(column_types=(("x", "label"),))
    assert list(apply(as_labels, [edit]).frame["x"][:2]) == ["9", "nine"]
    assert as_lists(apply(read(), [edit]).frame[["x"]][:2]) == [[9.0], [None]]
