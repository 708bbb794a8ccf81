"""Driving the app in AppTest, as a visitor would."""

import html
import json
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from core.common.wording import code_span
from pages.ui.lessons import steps
from pages.ui.views import second_verdict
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
    return app.session_state["visitor"].parts[kind]


def workspace(app):
    return held(app, Store).workspace


def upload(app, content, name="mine.csv"):
    content = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
    app.sidebar.file_uploader[0].upload(name, content)
    return checked(app.run())


def control(app, kind, label):
    return next(widget for widget in app.get(kind) if widget.label.startswith(label))


def _answer(app):
    sent = [e.proto for e in app.get("bidi_component") if e.proto.component_name == "stage_courier"]
    return json.loads(sent[0].json, parse_constant=pytest.fail) if sent else {}


def stage(app):
    """What the stage was sent to draw. It is empty where there is no stage."""
    return _answer(app).get("drawing") or {}


def gesture(app, **done):
    """Finish a drag or a click on the stage."""
    answer = _answer(app)
    turn = {"turn": answer["turn"] + 1}
    message = turn | {"token": answer["token"], "trial": None, "done": [turn | done]}
    app.session_state["stage-talk"] = {"message": message}
    return checked(app.run())


def refusal(app):
    return _as_markdown(_answer(app).get("refusal") or [])


def _as_markdown(runs):
    return "".join(code_span(run) if i % 2 else run for i, run in enumerate(runs))


def setting(app, label):
    """The value that one of the stage's dials stands at."""
    found = dial(app, label)
    return found["stops"][found["at"]]


def compared(app, name):
    """A row of the stage's table: descent's figure, and the exact one."""
    rows = (row for group in stage(app)["table"]["groups"] for row in group["rows"])
    return next(list(map("".join, row["cells"])) for row in rows if row["name"] == name)


def dial(app, label):
    return next((d for d in stage(app).get("dials", []) if d["label"].startswith(label)), None)


def set_control(app, kind, label, value):
    """A dial is on the stage, if that is showing, and otherwise in the sidebar."""
    if on_stage := dial(app, label):
        return gesture(app, dial=on_stage["name"], typed=str(value))
    return checked(control(app, kind, label).set_value(value).run())


def fixes(app):
    return [fix["label"] for fix in stage(app).get("verdict", {}).get("fixes", [])]


def press(app, label):
    if on_stage := [fix for fix in fixes(app) if fix.startswith(label)]:
        return gesture(app, fix=on_stage[0])
    return checked(control(app, "button", label).click().run())


def open_tab(app, page, tab):
    app.session_state[held(app, Inputs).shown[f"tab.{page}"].key] = tab
    return checked(app.run())


def every_view(app, page):
    """Open each tab and each view in it, yielding its name."""
    for tab in [tab.label for tab in app.tabs]:
        open_tab(app, page, tab)
        if tab == "Learn":
            yield from _every_step(app, page)
            continue
        for view in app.pills[0].options if app.pills else [None]:
            if view:
                checked(app.pills[0].set_value(view).run())
            yield f"{tab}: {view}"


def _every_step(app, page):
    """On the page's own table, with each view that goes deeper."""
    if app.toggle:
        checked(app.toggle[0].set_value(True).run())
    for key, step in steps(page).items():
        checked(app.button(f"path-{key}").click().run())
        yield f"Learn: {key}"
        for view in step.more if app.pills else ():
            checked(app.pills[0].set_value(view).run())
            yield f"Learn: {key}, {view}"


def text(app):
    kinds = ("markdown", "caption", "success", "info", "warning", "error", "latex", "metric")
    blocks = [
        re.sub("<[^>]*>", " ", block.value) for block in app.html if "<style" not in block.value
    ]
    said = [str(e.value) for kind in kinds for e in app.get(kind)]
    return " ".join([*said, *map(html.unescape, blocks), *_stage_text(app)])


def _stage_text(app):
    if not (drawing := stage(app)):
        return
    yield from (drawing[panel]["note"] for panel in ("data", "map", "cost") if panel in drawing)
    if "verdict" in drawing:
        yield from (verdict(app), _as_markdown(drawing["verdict"]["remarks"]))
    if table := drawing.get("table"):
        yield from (table["equations"] or {}).get("sides", [])
        for row in (row for group in table["groups"] for row in group["rows"]):
            yield from (row["name"], *map("".join, row["cells"]))


def verdicts(app):
    """The first, on whether the methods agree, and the second. Either may be absent."""
    icons = {f":material/{icon}:" for _, icon in second_verdict.LOOKS.values()}
    alerts = [*app.success, *app.warning, *app.error, *app.info]
    found = {a.icon in icons: a.value for a in reversed(alerts) if a.value.startswith("**")}
    if said := stage(app).get("verdict"):
        found[False] = f"**{_as_markdown(said['headline'])}** {_as_markdown(said['reason'])}"
    return found.get(False), found.get(True)


def verdict(app):
    return next(filter(None, verdicts(app)))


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
