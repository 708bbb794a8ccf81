"""Several tables side by side, and the limits on them."""

import pandas as pd
from driving import (
    checked,
    control,
    held,
    open_page,
    press,
    set_control,
    setting,
    text,
    upload,
    verdict,
    workspace,
)

from pages.ui import tables
from pages.ui.workspace import files
from pages.ui.workspace.store import Store


def table(slope):
    return pd.DataFrame({"x": [1, 2, 4], "y": [slope + 7, 2 * slope + 7, 4 * slope + 7]})


def test_each_table_keeps_its_own_settings_and_leaves_nothing_when_removed():
    app = set_control(upload(open_page("linear"), table(11)), "text_input", "Iterations", "2")
    first = workspace(app).current
    assert "7 + 12·x" in text(upload(app, table(12)))
    assert control(app, "selectbox", "Data").options[:2] == [
        "Yours: mine.csv (2)",
        "Yours: mine.csv",
    ]
    assert "After 2 steps" in verdict(set_control(app, "selectbox", "Data", first))

    checked(open_page("home", app).button(key=f"remove.{first}").click().run())
    assert first not in repr(workspace(app)) and len(held(app, Store).packed) == 1
    assert "7 + 12·x" in text(open_page("linear", app))


def test_the_same_file_is_not_added_twice():
    app = upload(upload(upload(open_page("linear"), table(1)), table(2), "b.csv"), table(1))
    assert len(workspace(app).tables) == 2 and "7 + 1·x" in text(app).replace("+ x", "+ 1·x")


def test_too_many_tables_or_bytes_are_refused_and_nothing_is_lost(monkeypatch):
    app = upload(open_page("linear"), table(11))
    with monkeypatch.context() as patch:
        patch.setattr(tables, "MOST_TABLES", 1)
        assert "Remove one" in upload(app, table(12)).error[0].value
    monkeypatch.setattr(files, "MOST_HELD_BYTES", 30)
    assert "Remove a table" in upload(app, table(12)).error[0].value
    assert len(workspace(app).tables) == 1 and "7 + 11·x" in text(app)


def test_an_example_that_is_changed_becomes_a_copy_with_the_same_settings():
    app = open_page("polynomial", data="co2", degree="3")
    fit = control(app, "multiselect", "Features").value, verdict(app)
    open_page("data", app, data="co2", tab="How it was read")
    set_control(app, "selectbox", "Header row", 1)
    open_page("polynomial", app)
    assert workspace(app).current and setting(app, "Degree") == 3
    assert (control(app, "multiselect", "Features").value, verdict(app)) == fit


def test_forgetting_leaves_nothing():
    app = open_page("home", upload(open_page("linear", notation="theta"), table(11)))
    press(app, "Yes, forget")
    assert not workspace(app).tables and not held(app, Store).packed
    assert workspace(app).notation == "wb" and "mine.csv" not in text(app)
