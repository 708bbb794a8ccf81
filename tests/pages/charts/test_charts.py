import json
import re
import subprocess
import sys
from pathlib import Path

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from driving import REGRESSIONS, every_view, open_page, set_control, stage, upload

from pages.ui.charts import Scale, figure, line_chart


def charts(app):
    for chart in app.get("vega_lite_chart"):
        data = {d.name: pa.ipc.open_stream(d.data.data).read_pandas() for d in chart.proto.datasets}
        yield json.loads(chart.proto.spec), data


@pytest.mark.parametrize("page", ["data", *REGRESSIONS, "solvers"])
def test_every_chart_is_valid_vega_lite_with_no_blank_left(page):
    app, seen = open_page(page), set()
    for view in every_view(app, page) if app.tabs else [page]:
        for spec, data in charts(app):
            for layer in spec["layer"]:
                text = json.dumps(layer)
                assert not re.search(r'"expr": "\w+"|"[xy]_title"', text), view
                assert layer["data"]["name"] in data, view
                if text not in seen:
                    alt.Chart.validate(layer)
                seen.add(text)
    assert seen


def test_no_slider_and_no_new_table_builds_a_spec_again(houses):
    app = open_page("polynomial", view="Under and over")
    for degree in (1, 9):
        set_control(app, "slider", "Degree", degree)
    set_control(upload(app, houses[["size", "price"]]), "slider", "Degree", 3)
    built = figure._built.cache_info().misses

    other = houses[["size", "price"]].set_axis(["a", "b"], axis=1) * 1_000
    set_control(upload(app, other), "slider", "Degree", 3)
    assert figure._built.cache_info().misses == built
    assert next(charts(app))[0]["layer"][0]["encoding"]["x"]["title"] == "a"


def test_a_shared_spec_keeps_nothing_that_was_drawn_with_it():
    def drawn(secret):
        curve = {"x": np.arange(3.0), "y": np.arange(3.0)}
        chart = line_chart({secret: curve}, Scale(secret, (0, 987)), Scale("y_title"), ["red"])
        return json.dumps(chart.spec)

    assert "salary" in drawn("salary")
    assert drawn("other") == drawn("salary").replace("salary", "other")


@pytest.mark.parametrize("page", REGRESSIONS)
def test_every_plotted_row_is_named_with_its_own_cells(page, houses):
    table = houses[["age", "size", "sold" if page == "logistic" else "price"]].copy()
    table.loc[[0, 5], table.columns[-1]] = None  # So that examples and rows are counted apart.
    app, checked = upload(open_page(page), table), 0
    dots = stage(app)["data"]["dots"]
    for row, tip in zip(dots["rows"], dots["tips"], strict=True):
        assert tip.startswith(f"Row {row} ·") and f"size: {table['size'][row - 1]:g} ·" in tip
    for view in every_view(app, page):
        for spec, data in charts(app):
            for layer in spec["layer"]:
                name = layer["data"]["name"]
                if name not in ("points", "classes", "predictions", "mistakes"):
                    continue
                assert layer["encoding"]["tooltip"]["field"] == "tip", view
                across = layer["encoding"]["x"]["title"].removeprefix("actual ")
                for x, tip in data[name][["x", "tip"]].head(20).itertuples(index=False):
                    head, *cells = tip.split(" · ")
                    row = table.iloc[int(head.removeprefix("Row ")) - 1]
                    assert across not in row or row[across] == pytest.approx(x), view
                    for column, cell in (cell.split(": ") for cell in cells):
                        if column in ("age", "size"):
                            assert float(cell) == row[column], view
                    checked += 1
    assert checked >= 20


def test_a_tip_gives_a_date_as_a_date():
    days = pd.date_range("2024-03-01", periods=9).strftime("%Y-%m-%d")
    app = upload(open_page("linear"), pd.DataFrame({"day": days, "y": np.arange(9) ** 2}))
    assert stage(app)["data"]["dots"]["tips"][3] == "Row 4 · day: 2024-03-04 · y: 9"


def test_altair_is_not_imported_until_a_chart_is_drawn():
    check = "import sys, pages.ui.regression_page; sys.exit('altair' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], cwd=Path(__file__).parents[3], check=True)
