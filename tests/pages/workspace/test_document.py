"""The stored format: what is written is read back, and nothing else gets in."""

import hashlib
import io
import json
import zipfile
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest
from driving import checked, control, open_page, open_tab, text, upload, verdict, workspace

from core import DataError, Engineered, ReadOptions
from pages.ui.workspace import saved
from pages.ui.workspace.document import View, from_json, to_json
from pages.ui.workspace.value import Edit, File, OwnTable, Settings, Workspace

CONTENT = b"x,y\n1,300\n2,500\n3,650\n"
DIGEST = hashlib.sha256(CONTENT).hexdigest()
# Saved by version 1. Every later release must open it: never save it again.
VERSION_1 = Path(__file__).with_name("version_1.rlab")


def everything():
    options = ReadOptions(separator=",", header_row=1, column_types=(("x", "number"),))
    file = File("mine.csv", DIGEST, len(CONTENT), options)
    edit = Edit(None, 3, ((1, "y", 0.1), ("new", "x", "1"), (2, "y", None)), (3,), ("new",))
    settings = Settings(
        "y", ("x", Engineered("power", ("x",), 0.5)), "a", True, True, 3, "max", False, 1e-300,
        None, 7, (1.5, -2.0), 0.3, (("x", "a"),), (("x", "b"),),
    )  # fmt: skip
    return Workspace(
        tables={"t": OwnTable(file, 5, {1_800_000_000_000: edit}, ("Day first.",))},
        current="t",
        settings={"t": {"linear": {f.name: getattr(settings, f.name) for f in fields(settings)}}},
        cases={"t": {"x": 2.5, "__proto__": "2024-01-02"}},
        new_rows={"t": file},
        notes={"t": "<b>"},
        places={"tab.linear": "Learn"},
        progress={"linear": {"quick": True}},
        notation="theta",
    )


def zipped(document, content=CONTENT, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        archive.writestr(saved.DOCUMENT, document)
        archive.writestr(f"files/{DIGEST}", content)
    return buffer.getvalue()


def with_value(*path, value):
    plain = json.loads(to_json(everything(), View("linear")))
    part = plain
    for key in path[:-1]:
        part = part[key]
    part[path[-1]] = value
    return json.dumps(plain)


def test_all_of_a_workspace_comes_back():
    view = View("linear", {"tab": "Learn"})
    document, contents = saved.read(saved.write(everything(), view, {DIGEST: CONTENT}.get))
    assert (document.workspace, document.view, contents) == (everything(), view, {DIGEST: CONTENT})


def test_a_file_of_version_1_opens_whole():
    app = upload(open_page("linear"), VERSION_1.read_bytes(), "lesson.rlab")
    assert app.title[0].value == "Polynomial regression"
    assert app.query_params["step"] == "5"
    assert "A synthetic lesson: <b>why</b> so slow?" in text(app)
    assert "Step to work through (1 to 40)" in control(app, "number_input", "Step").label
    assert "1 cell changed, 1 row added and 1 row left out" in text(app)
    open_tab(app, "polynomial", "Predict")
    assert "After 40 steps" in verdict(app)
    assert control(app, "text_input", "Penalty").value == "0.3"

    w, b = np.polyfit([1, 2, 4, 5, 6], [300, 510.5, 700, 820, 1000], 1)
    assert f"{b:.5g} + {w:.5g}·x" in text(open_page("linear", app))
    assert f"{w * 7 + b:,.6g}" == open_page("linear", app, tab="Predict").metric[1].value


def test_the_documented_example_is_a_valid_document():
    manual = (Path(__file__).parents[3] / "docs/workspace.md").read_text("utf-8")
    document = from_json(manual.split("```json")[1].split("```")[0])
    assert document.workspace.settings["t"]["linear"]["features"] == ("x",)


TABLE = ("workspace", "tables", "t")
SETTINGS = ("workspace", "settings", "t", "linear")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "damaged"),
        (zipped(to_json(everything()))[:-30], "damaged"),
        (zipped(b"\xff\x00"), "damaged"),
        (zipped("[" * 100_000), "damaged"),
        (zipped('{"format":"regression-lab","version":1,"x":' + "[" * 100_000), "damaged"),
        (zipped(to_json(Workspace())), "damaged"),
        (zipped(to_json(everything()), CONTENT.replace(b"3", b"4")), "damaged"),
        (zipped(to_json(everything()), method=zipfile.ZIP_BZIP2), "damaged"),
        (zipped(with_value("version", value="1")), "damaged"),
        (zipped(with_value(*TABLE, "file", "options", "decimal", value=";")), "damaged"),
        (zipped(with_value(*TABLE, "file", "options", "header_row", value=-1)), "damaged"),
        (zipped(with_value(*TABLE, "file", "sha256", value="../x")), "damaged"),
        (zipped(with_value(*TABLE, "edits", "1", value={"sheet": None})), "damaged"),
        (zipped(with_value(*SETTINGS, "degree", value="high")), "damaged"),
        (zipped(with_value(*SETTINGS, "alpha", value=float("nan"))), "damaged"),
        (zipped(with_value("workspace", "notes", "t", value="x" * 5_001)), "damaged"),
        (zipped(with_value("workspace", "notes", "other", value="x")), "damaged"),
        (zipped(with_value("version", value=2)), "newer version"),
        (zipped(with_value(*SETTINGS, "not_yet_invented", value=True)), "newer version"),
        (zipped(with_value(*TABLE, "file", "options", "not_yet", value=1)), "newer version"),
        (zipped(with_value(*SETTINGS, "features", 1, "not_yet", value=1)), "newer version"),
        (zipped(with_value("workspace", "cases", "t", "x", value="1" * 2_000_000)), "over 2 MB"),
        (zipped(" " * (saved.MAX_DOCUMENT_BYTES + 1)), "limit of 20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_sentence_and_changes_nothing(content, message):
    app = upload(open_page("linear"), CONTENT)
    before = workspace(app)
    assert message in upload(app, content, "lesson.rlab").error[0].value
    assert workspace(app) == before and "agree" in verdict(app)


def test_no_flipped_byte_raises_anything_but_a_sentence(random):
    whole = zipped(to_json(everything()))
    for at in range(len(whole)):
        broken = whole[:at] + bytes([whole[at] ^ (1 << random.integers(8))]) + whole[at + 1 :]
        try:
            assert saved.read(broken)[0].workspace == everything()
        except DataError as error:
            assert "damaged" in str(error) or "limit" in str(error)


def test_a_setting_out_of_range_falls_back_and_the_rest_is_kept():
    changes = from_json(with_value(*SETTINGS, "degree", value=99)).workspace.settings["t"]["linear"]
    assert "degree" not in changes and changes["iterations"] == 7


@pytest.mark.parametrize("page", ["nowhere", "linear", "data"])
def test_settings_and_edits_that_fit_no_column_break_no_page(page):
    content = zipped(to_json(everything(), View(page, {"tab": "../x", "step": "-1"})))
    app = upload(open_page("linear"), content, "renamed.zip")
    assert len(workspace(app).tables) == 1
    for other in ("data", "linear", "polynomial"):
        assert "<b>" in text(checked(open_page(other, app)))
