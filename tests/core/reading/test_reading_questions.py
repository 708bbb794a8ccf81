"""Where two readings are plausible, the reader asks, and its switch gives the other one."""

import datetime
import json
from dataclasses import asdict

import pandas as pd
import pytest
from reading_support import columns, notes, read, read_cells

from core import DataError, ReadOptions, read_table
from core.reading.glance import glance

YEARS = "|".join(f"{year},1" for year in range(2005, 2019))


def days(*texts):
    return list(map(pd.Timestamp, texts))


@pytest.mark.parametrize(
    ("text", "assumed", "other"),
    [
        ("x,y|2,1|9999,2|4,3|7,5", [2, 9999, 4, 7], [2, None, 4, 7]),
        ("x,y|2,1|-999,2|4000,3|7,5", [2, -999, 4000, 7], [2, None, 4000, 7]),
        (
            f"x,y|{YEARS}|120k,2",
            [*range(2005, 2019), None],
            [*range(2005, 2019), 120_000],
        ),
        ("x,y|22:30,1|1:30:00,2", [0.375, 1.5], [22.5, 1.5]),
        ("x,y|8:30,1|11:30:00,2", [8.5, 11.5], [8.5 / 60, 11.5]),
        ("x,y|Jan 05,1|Feb 07,2", days("2005-01", "2007-02"), days("2000-01-05", "2000-02-07")),
        (
            "x,y|14/03/39,1|25/05/88,2",
            days("1939-03-14", "1988-05-25"),
            days("2039-03-14", "1988-05-25"),
        ),
        (
            "x,y|21/03/01,1|21/03/12,2|21/04/25,3",
            days("2001-03-21", "2012-03-21", "2025-04-21"),
            days("2021-03-01", "2021-03-12", "2021-04-25"),
        ),
        ('"x" "y"|"3" 2.5 7|"9" 5 4|"18" 1 1', [2.5, 5, 1], [3, 9, 18]),
        ("x,y|Mazda,21,6|Fiat,22.8,4", [21, 22.8], ["Mazda", "Fiat"]),
        ("x,y|2104,3,399|1600,4,329", [2104, 1600], [3, 4]),
        ("w x y|1 2 3|4 5|6 7 8|9 1 1", [2, 5, 7, 1], [2, 7, 1]),
        ("x,y|1,2|3,5||a,b|7,8|9,1", [1, 3], [1, 3, None, 7, 9]),
        ("g,x|BP,50|Shell,70|Eni,20|Total,60", [50, 70, 20, 60], [50, 70, 20]),
        ("g,x|a,40|b,80|c,120|Average house,80", [40, 80, 120], [40, 80, 120, 80]),
    ],
)
def test_a_guess_that_changes_numbers_has_a_switch(text, assumed, other):
    table = read(text)
    (assumption,) = table.assumptions
    assert columns(table)["x"] == assumed
    switched = read(text, **vars(assumption.switch))
    assert (columns(switched)["x"], switched.assumptions) == (other, ())
    assert ReadOptions(**json.loads(json.dumps(asdict(assumption.switch)))) == assumption.switch


@pytest.mark.parametrize(
    ("text", "names", "other_names"),
    [
        ("a,b,,c,d|1,2,,3,4|5,6,,7,9|2,2,,,", "abcd", "ab"),
        ("x,1,5,2,8,3|y,4,2,9,1,7", [f"column {at}" for at in range(1, 7)], "xy"),
        ("Sales,North,v2|a,b,c|1,2,3|4,5,7", ["Sales", "North", "v2"], "abc"),
    ],
)
def test_a_guess_at_the_tables_shape_has_a_switch(text, names, other_names):
    table = read(text)
    (assumption,) = table.assumptions
    assert list(table.frame) == list(names)
    assert list(read(text, **vars(assumption.switch)).frame) == list(other_names)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["95", "99", "97", "60"], [95, 99, 97, 60]),
        (["1.5D+02", "2.5d-01"], [150, 0.25]),
        (["-0:30:00", "100:00:00"], [-0.5, 100]),
        (["1:07.5", "2:15.0"], [1.125, 2.25]),
        (["20190312T060000"], days("2019-03-12 06:00")),
        (["3.1.24", "14.1.24"], days("2024-01-03", "2024-01-14")),
        (["99/12/31", "98/01/15"], days("1999-12-31", "1998-01-15")),
        (["3/25/99", "1/15/04"], days("1999-03-25", "2004-01-15")),
    ],
)
def test_what_the_column_settles_is_not_asked(cells, values):
    table = read_cells(*cells)
    assert (columns(table)["x"], table.assumptions) == (values, ())


def test_the_century_is_never_the_future_without_asking():
    ahead = datetime.date.today().year + 2
    (assumption,) = read_cells(f"25/03/{ahead % 100}").assumptions
    assert assumption.option == "last_year"


def test_names_that_do_not_stand_over_their_columns_are_not_used():
    lines = ["# Readings", "#            decimal    of the", "#             date      mean of"]
    rows = [f" 2001    {month}   2001.{month}417     41{month}.57" for month in range(1, 6)]
    table = read("|".join(lines + rows))
    assert list(table.frame) == [f"column {at}" for at in range(1, 5)]


def test_the_fullest_of_several_rows_of_headings_names_the_columns():
    table = read(
        "Made 2020||,A,A,A,A|day,heat,heat,rain,rain|,,,,|,,flag,,flag|1,2,8,3,8|2,4,8,1,8"
    )
    assert list(table.frame)[:2] == ["day", "A heat"] and len(table.frame) == 2


@pytest.mark.parametrize(
    "text",
    [
        "North farm|x,y|1,2|3,5||South farm|x,y|6,4",
        "x    y|1    2|3    5|6    4||Divide by 10 to get degrees.|Sample -- reads : 25",
        "x::y|1::2|3::5|6::4",
    ],
)
def test_prose_is_not_data(text):
    assert columns(read(text)) == {"x": [1, 3, 6], "y": [2, 5, 4]}


def test_notes_are_not_split_into_columns():
    table = read("Notes for week 2|Remember to scale the features|Ask about it today|Buy milk")
    assert table.frame.shape == (3, 1)


def test_only_the_first_of_two_matrices_is_read():
    table = read("# name: X|# type: matrix| 1.5 2| 2.25 7.5| 3.125 4|||# name: y| 10| 21| 29")
    assert columns(table) == {"column 1": [1.5, 2.25, 3.125], "column 2": [2, 7.5, 4]}
    assert "second table" in notes(table)


def test_a_small_table_of_settings_gives_way_to_the_table_under_it():
    assert list(read("lat,lon,zone|52.5,13.4,GMT||x,y|1,2|3,5|6,4|7,7").frame) == ["x", "y"]


def test_years_under_a_row_of_headings_are_names():
    frame = read("Area,Estimate,,|,2020,2021,2022|A,5,6,8|B,7,7,9").frame
    assert (list(frame), len(frame)) == (["Area", "2020", "2021", "2022"], 2)


def test_rows_that_wrap_are_refused_by_name():
    with pytest.raises(DataError, match="two lines"):
        read("|".join(f"{at} 2.5 3 4|5 {at}" for at in range(8)))


def test_numbers_one_space_apart_are_two_columns_if_each_has_a_name():
    rows = [
        "             mpg cyl  disp",
        "Mazda RX4   21.0   6 160.0",
        "Datsun 710  22.8   4 108.0",
    ]
    table = read("|".join([*rows, "Valiant     18.1   6 225.0"]))
    assert (columns(table)["cyl"], columns(table)["disp"]) == ([6, 4, 6], [160, 108, 225])


def test_a_row_that_starts_with_an_error_is_no_comment():
    assert columns(read('x y|1 "2 kg"|#DIV/0! "3 kg"|4 "5 kg"'))["y"] == [2, 3, 5]


def test_pairs_of_index_and_value_are_refused_by_name():
    with pytest.raises(DataError, match="index:value"):
        read("1 1:0.5 2:3 3:1|0 1:0.1 3:2")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("cp1251", ["Площадь", "Цена"]), ("cp932", ["気温、最高", "価格"]), ("cp1250", ["Łódź", "y"])],
)
def test_text_that_is_not_unicode_is_previewed_in_each_language(encoding, names):
    data = f"{';'.join(names)}\n1;2\n3;5\n".encode(encoding)
    table = read_table(data)
    (assumption,) = table.assumptions
    assert assumption.option == "encoding" and "utf-8" not in table.previews
    assert table.previews[encoding][0] == names[0]
    chosen = read_table(data, ReadOptions(encoding=encoding))
    assert (list(chosen.frame), chosen.assumptions) == (names, ())


def test_a_refused_file_can_be_glanced_at():
    assert glance(b'a,b\n1,"x\n2,y\n', ReadOptions()).lines == ["a,b", '1,"x', "2,y"]
    assert glance(b"%PDF-1.7\n", ReadOptions()).lines == []
    assert glance(b"a,b\n", ReadOptions(encoding="no such thing")).previews


def test_text_that_is_refused_as_binary_still_shows_its_lines():
    assert glance("a,b\n1,2\n".encode("utf-16-le"), ReadOptions()).lines[:2] == ["a,b", "1,2"]
