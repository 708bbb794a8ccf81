"""What a learner meets when the server is short of memory."""

import gc
import io
import re
import weakref

import numpy as np
import pandas as pd
import pytest
from driving import checked, held, open_page, press, text, upload, verdict, workspace

from core.common.errors import NoRoom
from pages.ui import downloads, room
from pages.ui.server import allocator, budget, limit
from pages.ui.server.limit import MB, SETTING
from pages.ui.server.visitor_memory import Visitor
from pages.ui.sources import LastRead
from pages.ui.workspace.store import Store
from tools import browser as real

REFUSAL = "There is not enough memory"


@pytest.fixture
def set_free(monkeypatch):
    """Only reservations count, so that every figure is the same from run to run."""
    monkeypatch.setattr(allocator, "in_use", lambda: 0)
    monkeypatch.setattr(budget, "_budget", budget.Budget())

    def set_free(megabytes):
        monkeypatch.setattr(limit, "memory_limit", lambda: megabytes * MB + budget.MARGIN)

    set_free(1_000)
    return set_free


def table(rows, columns=4):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, columns)).round(2)).add_prefix("x")
    return frame.assign(y=(frame.sum(axis=1) + random.normal(size=rows)).round(2))


def figure(app, pattern):
    return int(re.findall(pattern, text(app))[0].replace(",", ""))


def test_a_refused_table_is_kept_and_opens_once_there_is_room(set_free):
    set_free(12)
    app = upload(open_page("multivariate"), table(200_000))
    assert f"{REFUSAL} for this table" in text(app) and len(workspace(app).tables) == 1
    set_free(1_000)
    assert "on 200,000 rows" in text(press(app, "Try again"))


@pytest.mark.parametrize("free", [18, 40])
def test_the_rows_that_a_refusal_names_do_fit(set_free, free):
    set_free(free)
    app = upload(open_page("multivariate"), frame := table(200_000))
    rows = figure(app, r"about ([\d,]+) (?:rows|of the table)")
    assert 10_000 < rows < 200_000
    upload(app, frame.head(rows), "fewer.csv")
    assert REFUSAL not in text(app) and f"on {rows:,} rows" in text(app)


def test_the_file_size_that_a_refusal_names_does_fit(set_free):
    content = table(200_000, 10).add(0.00123).round(5).to_csv(index=False).encode()
    set_free(45)
    app = upload(open_page("multivariate"), content)
    size = figure(app, r"about (\d+) MB would fit") * MB
    upload(app, content[: content.rindex(b"\n", 0, size)], "less.csv")
    assert REFUSAL not in text(app) and verdict(app)


def test_a_high_degree_is_refused_with_the_terms_that_fit(set_free):
    app = upload(open_page("polynomial"), table(2_000))
    link = dict(app.query_params) | {"features": "1,2,3,4"}
    set_free(60)
    open_page("polynomial", app, **link | {"degree": "9"})
    assert f"{REFUSAL} for this fit" in text(app) and "(this has 714)" in text(app)
    assert 69 <= figure(app, r"about (\d+) terms") < 714
    assert app.query_params["degree"] in ("9", ["9"])
    assert verdict(open_page("polynomial", app, **link | {"degree": "4"}))  # It has 69.


def test_an_idle_visitor_gives_up_results_and_no_work(set_free):
    idle = upload(open_page("multivariate"), table(200_000))
    for tab in ("Predict", "Export", "Improve"):
        idle.query_params.update(tab=tab)
        checked(idle.run())
    before, source = text(idle), weakref.ref(held(idle, LastRead).source.as_read)
    set_free(8)
    assert REFUSAL in text(upload(open_page("linear"), table(200_000)))
    gc.collect()
    assert source() is None and held(idle, Store).packed
    set_free(1_000)
    assert text(checked(idle.run())) == before


def test_an_upload_must_leave_room_to_read_the_others_tables_again(set_free, monkeypatch):
    monkeypatch.setattr(room, "visitors", lambda: [Visitor(file_size=100 * MB)])
    set_free(310)
    with pytest.raises(NoRoom, match="about 17 MB would fit"), room.for_upload(40 * MB):
        pass
    with room.for_upload(17 * MB):
        pass


def test_a_large_download_is_made_on_the_page_or_refused_there(set_free, monkeypatch):
    app = upload(open_page("multivariate"), frame := table(200_000))
    app.query_params.update(view="Many rows")
    checked(app.run())
    set_free(80)
    assert REFUSAL in text(press(app, "Download 200,000 rows"))
    set_free(1_000)
    press(app, "Download 200,000 rows")
    assert app.get("download_button")[0].proto.label.startswith("Ready")
    got = pd.read_csv(io.BytesIO(held(app, downloads.Downloads).made["predictions.csv"]))
    X = np.column_stack([np.ones(len(frame)), frame.drop(columns="y")])
    pd.testing.assert_frame_equal(got[frame.columns], frame)
    expected = X @ np.linalg.lstsq(X, frame["y"])[0]
    np.testing.assert_allclose(got["predicted y (exact)"], expected, atol=1e-9)

    app.query_params.update(l2="1")  # A link changes the settings in the middle of a run.
    assert not held(checked(app.run()), downloads.Downloads).made


def test_a_file_that_cannot_fit_is_never_taken_in(browser):
    command = ("env", f"{SETTING}=400", *real.STREAMLIT, "streamlit_app.py")
    with real.serve(command) as server:
        page = browser.new_page()
        real.visit(page, f"{server.url}/linear")
        real.upload(page, "mine.csv", b"x,y\n2,9\n3,10\n5,12\n8,15\n")
        real.upload(page, "huge.csv", b"x,y\n" + b"1.23456,7.891011\n" * 8_000_000)
        page.get_by_text(
            re.compile(r"huge.csv.*A usual CSV file of about \d+ MB would fit")
        ).wait_for()
        page.get_by_text("f(x) = 7 + 1·x").first.wait_for()
        page.close()
