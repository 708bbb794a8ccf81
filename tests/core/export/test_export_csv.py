"""Downloads open as data in a spreadsheet, with every number intact."""

import codecs
import csv
import io

import numpy as np
import pandas as pd
import pytest

import core
from core.export import coefficients_table, cost_history, safe_csv

FORMULAS = ["=SUM(A1:A9)", "+A1", "-A1", "@A1", "-2+3", " =A1", "\t=A1", "\r=A1", "＝A1"]
HIDDEN_FORMULAS = ["a;=A1", "a\t=A1", "a\n=A1", 'a;"=A1', "a;\n=A1", "a;=A1;=A2"]


def rows(frame, **dialect):
    text = safe_csv(frame).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), **dialect))


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_no_cell_or_header_starts_a_formula(dtype, delimiter):
    texts = FORMULAS + HIDDEN_FORMULAS
    frame = pd.DataFrame(dict.fromkeys(texts, texts), dtype=dtype)
    cells = [cell.lstrip() for row in rows(frame, delimiter=delimiter) for cell in row]
    assert sum(cell.count("A1") for cell in cells) == (len(texts) - 1) * (len(texts) + 1)
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@＝"))]


def test_different_texts_stay_different():
    texts = ["=a", "'=a", "''=a", "\ta", "'\ta", "a;=b", "a;'=b"]
    assert len({cell for [cell] in rows(pd.DataFrame({"text": texts}))[1:]}) == len(texts)


def test_plain_text_is_untouched_and_marked_as_utf_8():
    frame = pd.DataFrame({"größe, m²": ["Zürich", 'a "b"', "x-y", "it's", "'t Zand"]})
    assert safe_csv(frame).startswith(codecs.BOM_UTF8)
    assert rows(frame) == [list(frame), *frame.to_numpy().tolist()]


def test_numbers_keep_their_sign_and_every_digit():
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=500) * 10.0 ** rng.integers(-300, 300, 500)
    _, *body = rows(pd.DataFrame({"x": numbers, "n": -(2**62) - 1}))
    assert [float(x) for x, _ in body] == numbers.tolist()
    assert {int(n) for _, n in body} == {-(2**62) - 1}


def test_numbers_among_text_stay_numbers():
    frame = pd.DataFrame({"mixed": [-1.5, "-low", -3, "-1e-05"]})
    assert rows(frame)[1:] == [["-1.5"], ["'-low"], ["-3"], ["-1e-05"]]


def test_blanks_and_infinities_are_empty():
    frame = pd.DataFrame(
        {
            "float": [-np.inf, np.nan],
            "nullable": pd.array([None, None], dtype="Float64"),
            "whole": pd.array([None, None], dtype="Int64"),
            "date": pd.to_datetime([None, None]),
            "text": [None, np.nan],
        }
    )
    assert rows(frame)[1:] == [[""] * 5] * 2


@pytest.mark.parametrize(
    "text", ["1650-03-04", "2024-03-04 05:06:07", "2024-03-04 05:06:07.250000"]
)
def test_dates_are_iso_and_no_longer_than_needed(text):
    frame = pd.DataFrame({"when": pd.to_datetime([text, None]), "n": 1})
    assert rows(frame)[1:] == [[text, "1"], ["", "1"]]


def test_repeated_names_and_no_rows():
    assert rows(pd.DataFrame(columns=["a", "a", 3])) == [["a", "a", "3"]]


def test_result_tables():
    x, y = pd.DataFrame({"=x": [1.0, 2.0]}), [300.0, 100.0]
    descent = core.fit(x, y, solver="gradient_descent", scaling="none", alpha=0.1, iterations=1)
    header, *body = rows(coefficients_table(descent, core.fit(x, y)))
    assert header == ["term", "gradient descent", "the normal equation"]
    assert [row[0] for row in body] == ["intercept", "'=x"]
    assert np.array(body)[:, 1:].astype(float) == pytest.approx(np.array([[20, 500], [25, -200]]))
    assert cost_history(descent).to_dict("list") == {
        "step": [0, 1],
        "cost": pytest.approx([25_000, 16_481.25]),
    }
