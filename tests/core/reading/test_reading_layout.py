"""Finding the table among titles, units, footers and totals, without losing a row of data."""

import pytest
from reading_support import columns, notes, read

from core import DataError
from core.reading import read_table

XY = {"x": [1, 3, 6], "y": [2, 5, 4]}


def test_a_clean_file_has_no_notes():
    table = read("x,y,c,d|1.234,2,a,2024-01-02|3.456,5,b,2024-02-01")
    assert (table.notes, table.assumptions, table.sheets) == ((), (), ())
    assert list(map(str, table.frame.dtypes)) == [
        "float64",
        "float64",
        "category",
        "datetime64[us]",
    ]


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("Report|x,y|1,2|3,5|6,4", "Skipped row 1"),
        ("Sales, by region|x,y|1,2|3,5|6,4", "Sales, by region"),
        ("Two words|x y|1 2|3 5|6 4", "Skipped row 1"),
        ("# a, b, c|# d|x,y|1,2|3,5|6,4", "rows 1 and 2"),
        ("sep=:|x:y|1:2|3:5|6:4", "Skipped row 1"),
        ("Rate,100|Gain,2||x,y|1,2|3,5|6,4", "rows 1 and 2"),
        ("x,y|s,m/s|1,2|3,5|6,4", "Skipped row 2"),
        ("x,y|-,-|1,2|3,5|6,4", "Skipped row 2"),
        ('See "Two|lines".|Fit 1 2.5 3.5||Data: x y|1 2|3 5|6 4', "rows 1, 2 and 3"),
        ("x,y|1,2|x,y|3,5|6,4", "Skipped row 3: the header again"),
        ("x,y|1,2|,|3,5|# checked|6,4", "Skipped row 5"),
        ("x,y|1,2|3,5|6,4||Source: ONS, 2024", "Skipped row 6"),
        ("x,y|1,2|3,5|6,4|Total,11", "Total"),
        ("x,y|1,2|3,5|6,4||a,b|7,8", "second table"),
        ("x,y|1,2|3,5|1,200,7|6,4", "Skipped row 4: more cells"),
        (",,|,x,y|,1,2|,3,5|,6,4", "empty column"),
    ],
)
def test_what_surrounds_the_table_is_skipped_and_noted(text, noted):
    table = read(text)
    assert columns(table) == XY
    assert noted in notes(table)


@pytest.mark.parametrize(
    "text", ["# x y|1 2|3 5|6 4", "  x    y|  1    2|  3\t5|  6    4", "x,y|1,2,|3,5,|6,4,"]
)
def test_spacing_is_not_data(text):
    assert columns(read(text)) == XY


def test_a_markdown_table():
    assert columns(read_table(b"| x | y |\n|---|---|\n| 1 | 2 |\n| 3 | 5 |\n| 6 | 4 |\n")) == XY


@pytest.mark.parametrize(
    ("text", "names", "size"),
    [
        ("Ann,1,2|Bob,3,4|Cy,5,7", ["column 1", "column 2", "column 3"], 3),
        ("Ann,?,2|Bob,3,4|Cy,5,7", ["column 1", "column 2", "column 3"], 3),
        ("1,5;2,5|3,5;4,5", ["column 1", "column 2"], 2),
        ("2019,2020|2020,2021|2017,2018", ["column 1", "column 2"], 3),
        ("land,2019,2020|A,1.5,2|B,4,5", ["land", "2019", "2020"], 2),
        ("place,1/22/20,1/23/20|A,1,2|B,3,5", ["place", "1/22/20", "1/23/20"], 2),
        ("#,name,hp|1,Ivy,45|2,Oak,60", ["#", "name", "hp"], 2),
        (",a,b|1,no,yes|2,no,no|3,no,yes", ["column 1", "a", "b"], 3),
        ("week\tx" + "|Week 1 2024\t5" * 30, ["week", "x"], 30),
        ("m,s,g|1,2,3|4,5,7", ["m", "s", "g"], 2),
        ("a,a,,a (2)|1,2,3,4|5,6,7,1", ["a", "a (3)", "column 3", "a (2)"], 2),
        ("Men,,Women,|h,w,h,w|1,2,3,4|5,6,7,9", ["Men h", "Men w", "Women h", "Women w"], 2),
        ("city      pop|New York  8.4|Paris     2.1", ["city", "pop"], 2),
        ("# size: 3|1 5 3|4 5 7", ["column 1", "column 2", "column 3"], 2),
        ("Title||year,a,b|Europe,,|2001,1,2|2002,4,3|2003,5,9", ["year", "a", "b"], 3),
        ("name|Ann Lee|Bob Ray", ["name"], 2),
        ("price|1,5|2,5", ["price"], 2),
        ("x,y|1,2", ["x", "y"], 1),
        ("name,town|Ann,Rome", ["name", "town"], 1),
    ],
)
def test_names_and_rows(text, names, size):
    table = read(text)
    assert (list(table.frame), len(table.frame), table.assumptions) == (names, size, ())


@pytest.mark.parametrize(
    ("text", "size", "other_size"),
    [
        ("0,1,2|0.5,0.7,0.1|0.3,0.2,0.9", 2, 3),
        ("land,2019|A,1.5|B,4", 2, 3),
        (",220.0|0.1,-4.1|0.2,-4.3", 2, 3),
        ("Ann,10,20,30|Bob,12,25,31|Cy,9,28,33", 3, 2),
        ("a,oops|b,3|a,5|b,6|a,7", 4, 5),
        ("Ann,<0.1|Bob,3|Cy,5", 2, 3),
        ("p,x,s|e,x,y|e,b,s|p,x,y", 4, 3),
    ],
)
def test_a_doubtful_first_row_can_be_switched(text, size, other_size):
    table = read(text)
    (assumption,) = table.assumptions
    assert len(table.frame) == size
    assert len(read(text, **vars(assumption.switch)).frame) == other_size


@pytest.mark.parametrize(
    "text",
    [
        "name,x|Ann,absent|Bob,3|Cy,5|Di,6",
        "name,x,y|Ann,,|Bob,3,4|Cy,5,7|Di,,",
        "name,x,y|Ann,absent,absent|Bob,3,4|Cy,5,7|Di,1,1",
        "film,gross,year|Up,5,2009|Jaws,7,1975|Big,1,1988|Total Recall,13,1990",
        "film,gross,year|Up,5,2009|Jaws,7,1975|Big,1,1988|Alien: Covenant,3,",
        "firm,sales|BP,50|Shell,70|Eni,20|Total,60",
        "name,age|Ann,30|Bob,25|Cy,28|Max,30",
        "rating,x|Average,4|Good,5|Poor,3|Average,4",
        "colour,x|#ff0000,1|#00ff00,2|#0000ff,3|#000000,5",
        "x,y|<0.1,<0.1|1,2|3,4|5,7",
        "name,x,y|Ann,<0.1,<0.2|Bob,1,2|Cy,3,4|Di,5,7",
        "x,y|1,1|1,2|2,3|4,6",
    ],
)
def test_odd_rows_of_data_are_kept(text):
    assert len(read(text).frame) == 4


@pytest.mark.parametrize(
    "text",
    [
        "g,x|a,1|a,2|b,4|b,5|Total,12|Average,3",
        "g,x|a,1|a,2|Subtotal,3|b,4|b,5|Subtotal,9|Grand total,12",
        "g,x|Total,12|a,1|a,2|b,4|b,5",
        "g,x|a,1|a,2|b,4|b,5|State totals,12.5",
        "g,x|a,1|a,2|b,4|b,5|,12",
    ],
)
def test_totals_are_skipped(text):
    table = read(text)
    assert columns(table) == {"g": ["a", "a", "b", "b"], "x": [1, 2, 4, 5]}
    assert list(table.frame["g"].cat.categories) == ["a", "b"]
    assert "total" in notes(table)


def test_a_row_called_total_is_pointed_out_even_if_kept():
    assert "Kept row 5 (`Total`)" in notes(read("firm,sales|BP,50|Shell,70|Eni,20|Total,60"))


def test_short_rows_are_padded():
    table = read("x,y,z|1,2,3|4,5|6,7,8")
    assert columns(table) == {"x": [1, 4, 6], "y": [2, 5, 7], "z": [3, None, 8]}
    assert "row 3" in notes(table)


def test_many_long_rows_are_refused():
    with pytest.raises(DataError, match="rows 2, 3 and 5"):
        read("name,price|a,1,200|b,2,300|c,900|d,4,500|e,700")


def test_quotation_marks():
    assert columns(read('a, b|1, "x, y"|2, 5" pipe'))["b"] == ["x, y", '5" pipe']
    assert columns(read('a,b|1,"x, y|z, w|v, u"|2,t'))["b"] == ["x, y z, w v, u", "t"]
    with pytest.raises(DataError, match="row 3 is not closed"):
        read('a,b|1,w|2,"x|3,y|4,z')


def test_the_header_row_and_separator_can_be_chosen():
    assert columns(read("a:b|x:y|1:2|3:5|6:4", separator=":", header_row=2)) == XY
    with pytest.raises(DataError, match="Row 9"):
        read("x,y|1,2", header_row=9)


@pytest.mark.parametrize(
    "text",
    [
        "% x y|% m s|1 2|3 5|6 4",
        "'x' 'y'|1 2|3 5|6 4",
        "'x','y'|'1','2'|'3','5'|'6','4'",
        '"x;""y"""|"1;2"|"3;5"|"6;4"',
        "x\ty|1\t2|3\t\t5|6\t4",
        "x,y|1/s,m|rate,length|1,2|3,5|6,4",
        "x,y|1,2|3,5|6,4|(3 rows)",
        "% Made up|@relation r|@attribute x real|@ATTRIBUTE 'y' {2,4,5}||@data|1,2|3,5|6,4|%",
    ],
)
def test_tables_as_other_programs_write_them(text):
    assert columns(read(text)) == XY


@pytest.mark.parametrize("cells", [["Lee, Ann", "Ray, Bob"], ["1,5", "2,5"]])
def test_one_quoted_column_is_not_split(cells):
    assert read("|".join(f'"{cell}"' for cell in ["x", *cells])).frame.shape == (2, 1)


def test_apostrophes_in_cells_are_kept():
    assert columns(read("a,b|'Tis',1|O'Neil,2|'90s,3"))["a"] == ["'Tis'", "O'Neil", "'90s"]


def test_commented_names_stand_above_commented_units():
    assert list(read("#year wind|#yr m/s|2020 1.5|2021 2.5").frame) == ["#year", "wind"]


@pytest.mark.parametrize("plain_rows", [0, 300])
def test_a_gap_in_aligned_text_stays_in_its_column(plain_rows):
    rows = [
        "   x    y    z",
        *["   1  2.5   30"] * (plain_rows + 2),
        "   2        40",
        "      3.5   50",
    ]
    assert columns(read("|".join(rows))) == {
        "x": [1] * (plain_rows + 2) + [2, None],
        "y": [2.5] * (plain_rows + 2) + [None, 3.5],
        "z": [30] * (plain_rows + 2) + [40, 50],
    }


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("         x y|Big Red 10 2|Blue     3 5|A B C    6 4", ["Big Red", "Blue", "A B C"]),
        ("town     x y|New York 1 2|San Luis 3 5|Rome     6 4", ["New York", "San Luis", "Rome"]),
        ("age       x  y|10 to 19  1  2|20 to 29  3  5", ["10 to 19", "20 to 29"]),
    ],
)
def test_aligned_labels_may_hold_spaces(text, labels):
    first, *others = columns(read(text)).items()
    assert (first[1], [name for name, _ in others]) == (labels, ["x", "y"])


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("Price,Low,High|Ticker,AB,AB", ["Date", "Low", "High"]),
        ("Price,Low,Low|Ticker,AB,CD", ["Date", "AB", "CD"]),
    ],
)
def test_a_stacked_header_names_its_first_column_last(header, names):
    frame = read(f"{header}|Date,,|2024-01-02,1,2|2024-01-03,3,4|2024-01-04,5,7").frame
    assert (list(frame), len(frame)) == (names, 3)


def test_the_last_of_many_settings_under_the_header_is_no_name():
    settings = "Code,AB|Source,CD|Unit,EF|Released,today|Notes,"
    table = read(f"year,rate|{settings}|2001,1|2002,4|2003,2|2004,3|2005,3")
    assert list(table.frame) == ["year", "rate"]


def test_a_sentence_with_a_number_in_it_is_a_footer():
    table = read("a b c d e|1 2 3 4 5|2 3 4 5 7|4 1 2 2 1|Nothing was measured in 1990")
    assert len(table.frame) == 3 and "text below" in notes(table)


@pytest.mark.parametrize("groups", [3, 25_000])
def test_any_number_of_subtotals_is_skipped(groups):
    table = read("g,x" + "".join(f"|a,{at}|b,2|Subtotal,{at + 2}" for at in range(1, groups + 1)))
    assert len(table.frame) == 2 * groups and set(table.frame["g"]) == {"a", "b"}
    assert "a total or other summary" in notes(table)


def test_subtotals_that_do_not_add_up_are_asked_about():
    text = "g,x|a,1|b,2|Subtotal,3|a,4|b,5|Subtotal,70|a,1"
    (assumption,) = read(text).assumptions
    assert columns(read(text, **vars(assumption.switch)))["x"] == [1, 2, 4, 5, 1]


def test_words_at_the_end_of_a_column_are_no_footer_if_their_rows_are_like_the_others():
    rows = [f"{value},{suit}" for suit in ("hearts", "clubs") for value in [*range(2, 11), *"JQKA"]]
    assert len(read("|".join(["value,suit", *rows])).frame) == 26


def test_a_last_row_for_all_the_others_is_skipped_with_a_switch():
    table = read("g,x|a,1|b,2|c,4|d,8|All countries,15")
    assert (len(table.frame), [asked.option for asked in table.assumptions]) == (4, ["totals"])


def test_a_name_may_end_in_a_colon():
    assert list(read("Name:,x,y|a,1,2|b,3,5").frame) == ["Name:", "x", "y"]
