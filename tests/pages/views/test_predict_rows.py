"""Predictions for a table's own rows, and the fixes offered for new ones."""

from driving import checked, open_page, press, text, upload

from core import ReadOptions, read_table
from pages.ui.sources import Source
from pages.ui.views.predict_rows import _own_rows
from pages.ui.workspace import edits
from pages.ui.workspace.value import Edit

TABLE = (
    b"ref,size,town,price\n001,50.0,A,120\n002,62,B,149\n12A,75,A,\n004,80,B,190\n005,95,A,220\n"
)


def test_own_rows_come_back_as_typed_with_their_edits():
    table = read_table(TABLE)
    cells = ((2, "size", 63.0), (4, "size", None), ("new", "size", 70.5))
    edited = edits.apply(table, [Edit(None, 5, cells, left_out=(5,))])
    source = Source("mine.csv", "", "", lambda: TABLE, ReadOptions(), table, edited)
    batch = _own_rows(source, "price", only_blank_targets=False)
    typed = batch.as_typed()(batch.numbers).fillna("")
    assert list(batch.numbers) == [1, 2, 3, 4, 6]
    assert list(typed["ref"]) == ["001", "002", "12A", "004", ""]
    assert list(typed["size"]) == ["50.0", "63", "75", "", "70.5"]
    assert list(_own_rows(source, "price", only_blank_targets=True).numbers) == [3, 6]


def test_an_unknown_label_is_mended_by_fitting_without_its_column(houses):
    app = upload(open_page("multivariate"), houses[["size", "town", "price"]])
    app.query_params.update(view="Many rows")
    app = checked(app.run())
    app.main.file_uploader[0].upload("new.csv", b"size,town\n60,Dale\n65,Bray\n")
    assert "1 of 2 rows has no prediction" in text(checked(app.run()))
    assert "All 2 rows have a prediction" in text(press(app, "Fit without `town`"))
