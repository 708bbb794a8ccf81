"""Rows to predict: all are kept, and the training table settles only what they leave open."""

import pandas as pd
import pytest
from reading_support import columns, read

from core import DataError, ReadOptions
from core.reading import read_new_rows


def new_rows(text, training, needed=("x",), **options):
    training = read(training) if isinstance(training, str) else training
    return read_new_rows(text.replace("|", "\n").encode(), training, needed, ReadOptions(**options))


def test_every_row_is_kept_down_to_the_last_with_anything_in_it():
    text = "Title||name,X|Rose,tbc|a,1||# b,3|name,X|Total,4|Source: a friend,||"
    table = new_rows(text, "x,y|1,2|3,4")
    assert columns(table) == {"x": [None, 1, None, 3, None, 4, None]}
    names = ["Rose", "a", "", "# b", "name", "Total", "Source: a friend"]
    assert list(table.as_typed.fillna("")["name"]) == names


def test_cells_are_kept_as_typed_and_unused_columns_raise_nothing():
    table = new_rows("id,when,x|001,03/04/2024, 1.50|12A,,2e0", "x,y|1,2|3,4")
    assert table.as_typed.fillna("").to_numpy().tolist() == [
        ["001", "03/04/2024", " 1.50"],
        ["12A", "", "2e0"],
    ]
    assert not table.assumptions and "12A" not in " ".join(table.notes)


def test_a_row_with_too_many_cells_comes_back_whole_but_unread():
    table = new_rows("n,x|a,1|b,1,200|c,3", "x,y|1,2|3,4")
    assert columns(table)["x"] == [1, None, 3]
    assert list(table.as_typed.iloc[1]) == ["b", "1", "200"]


@pytest.mark.parametrize(
    ("training", "text", "values", "is_asked"),
    [
        ("x;y|1,5;2|3,5;4", "x,z|1.250,55.5", [1.25], False),
        ("x;y|1,5;2|3,5;4", "x,z|1.250,a", [1.25], True),
        ("x;y|1,5;2|3,5;4", "x|1.250", [1250], True),
        ("x,y|1.5,2|3.5,4", "x|1.250", [1.25], False),
        ("x,y|1.5,2|3.5,4", "x;z|1,250;2,5", [1.25], False),
        ("x,y|25/03/2024,1|26/03/2024,2", "x|03/04/2024", [pd.Timestamp("2024-04-03")], True),
        ("x,y|25/03/2024,1|26/03/2024,2", "x|03/25/2024", [pd.Timestamp("2024-03-25")], False),
        ("x,y|45:00,1|1:30:00,2", "x|30:00", [0.5], False),
        ("x,y|5 kg,1|7 kg,2", "x,z|6 KG,a|300 g,b|400 g,c|8,d", [6, None, None, 8], False),
        ("x,y|$5k,1|$7k,2", "x,z|6k,a|€3,b|900,c", [6000, None, 900], False),
        ("x,y|NA,1|EU,2", "x|NA", ["NA"], False),
        ("x,y|01,1|A2,2|B7,3", "x|01", ["01"], False),
    ],
)
def test_own_evidence_comes_before_the_training_table(training, text, values, is_asked):
    table = new_rows(text, training)
    assert (columns(table)["x"], bool(table.assumptions)) == (values, is_asked)


def test_the_training_tables_stand_in_is_missing_here_too():
    training = read("x,y|1,2|9999,3|3,4", missing=(("x", 9999),))
    assert columns(new_rows("x|9999|5", training))["x"] == [None, 5]


def test_a_lacking_column_is_named():
    with pytest.raises(DataError, match=r"needs `x`.*`a` and `b`"):
        new_rows("a,b|1,2", "x,y|1,2|3,4")
