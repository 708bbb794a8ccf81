"""Driving the app in AppTest, as a visitor would."""

import html
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import streamlit as st
from streamlit.testing.v1 import AppTest

from pages.ui.workspace.document import from_json, to_json
from pages.ui.workspace.inputs import Inputs
from pages.ui.workspace.store import Store

APP = str(Path(__file__).parents[1] / "streamlit_app.py")
st.set_option("client.showErrorDetails", "full")
REGRESSIONS = ["linear", "multivariate", "polynomial", "logistic"]


def open_page(page, app=None, **link):
    app = app or AppTest.from_file(APP, default_timeout=60).run()
    app.switch_page(f"pages/{page}.py")
    app.query_params.clear()
    app.query_params.update(link)
    return checked(app.run())


def checked(app):
    assert not app.exception, [*app.exception[0].stack_trace[-4:], app.exception[0].value]
    assert from_json(to_json(workspace(app))).workspace == workspace(app), "It could not be stored."
    return app


def held(app, kind):
    return app.session_state["visitor"][kind]


def workspace(app):
    return held(app, Store).workspace


def upload(app, content, name="mine.csv"):
    content = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    app.sidebar.file_uploader[0].upload(name, content)
    return checked(app.run())


def control(app, kind, label):
    return next(widget for widget in app.get(kind) if widget.label.startswith(label))


def set_control(app, kind, label, value):
    return checked(control(app, kind, label).set_value(value).run())


def press(app, label):
    return checked(control(app, "button", label).click().run())


def open_tab(app, page, tab):
    app.session_state[held(app, Inputs).shown[f"tab.{page}"].key] = tab
    return checked(app.run())


def every_view(app, page):
    """Open each tab and each view in it, yielding its name."""
    for tab in [tab.label for tab in app.tabs]:
        open_tab(app, page, tab)
        for view in app.pills[0].options if app.pills else [None]:
            if view:
                checked(app.pills[0].set_value(view).run())
            yield f"{tab}: {view}"


def text(app):
    kinds = ("markdown", "caption", "success", "info", "warning", "error", "latex", "metric")
    blocks = [
        re.sub("<[^>]*>", " ", block.value) for block in app.html if "<style" not in block.value
    ]
    return " ".join(
        [*(str(e.value) for kind in kinds for e in app.get(kind)), *map(html.unescape, blocks)]
    )


def verdict(app):
    return next(
        a.value for a in [*app.success, *app.warning, *app.error] if a.value.startswith("**")
    )


def assert_sound(app, where=""):
    """No NaN in the words, and every chart has something finite to draw."""
    assert not re.search(r"\bnan\b|\binf\b", text(app), re.IGNORECASE), (where, text(app))
    for chart in app.get("vega_lite_chart"):
        assert not re.search(r"[\[ ]-?(NaN|Infinity)\b", chart.proto.spec), where
        tables = {d.name: pa.ipc.open_stream(d.data.data).read_all() for d in chart.proto.datasets}
        assert chart.proto.alt and any(len(table) for table in tables.values()), where
        for name, table in tables.items():
            numbers = [
                column.to_numpy() for column in table.columns if pa.types.is_floating(column.type)
            ]
            assert all(np.isfinite(column).all() for column in numbers), (where, name)
