"""A newer Streamlit may move its private parts. The app must only lose what they gave it."""

import ast
import logging
import sys
import types
from contextlib import nullcontext
from pathlib import Path

import pytest
from driving import open_page, text, upload

from pages.ui.server import internals, visitor_memory

ROOT = Path(__file__).parents[3]
PUBLIC = {"streamlit", "streamlit.delta_generator"}
BORROWED = ["streamlit.runtime", "streamlit.runtime.scriptrunner", "starlette.formparsers"]
BORROWED += ["streamlit.watcher"]


def test_only_one_file_imports_private_parts():
    for path in (ROOT / "pages").rglob("*.py"):
        imported = set()
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                whole = node.module == "streamlit"
                imported |= {f"streamlit.{a.name}" if whole else node.module for a in node.names}
        private = {
            name for name in imported - PUBLIC if name.startswith(("streamlit", "starlette"))
        }
        assert private == (set(BORROWED) if path.name == "internals.py" else set()), path


@pytest.mark.parametrize("change", ["removed", "emptied", "reshaped"])
def test_the_app_works_when_they_have_moved(monkeypatch, caplog, houses, change):
    def moved(name, *rest):
        if name not in BORROWED:
            return __import__(name, *rest)
        if change == "removed":
            raise ModuleNotFoundError(name)
        names = ["get_script_run_ctx", "get_instance", "MultiPartParser"]
        parts = dict.fromkeys(names, lambda: object()) if change == "reshaped" else {}
        return types.SimpleNamespace(**parts)

    # A copy of the module that imports these, while Streamlit itself has the real ones.
    builtins = vars(sys.modules["builtins"]) | {"__import__": moved}
    copy = {"__name__": internals.__name__, "__builtins__": builtins}
    exec(Path(internals.__file__).read_text("utf-8"), copy)
    uses = {name: use for name, use in copy.items() if hasattr(use, "__wrapped__")}
    for name, use in uses.items():
        monkeypatch.setattr(internals, name, use)

    with caplog.at_level(logging.WARNING):
        assert "on 80 rows" in text(upload(open_page("linear"), houses))
        internals.keep_uploads_off_the_disk(1)
        internals.vet_uploads(nullcontext, ValueError)
        assert internals.find_the_session() is None
        internals.close_a_session(object())
        internals.empty_a_session(object())
        monkeypatch.setattr(visitor_memory.time, "sleep", lambda seconds: None)
        visitor_memory._drop_when_gone(object(), visitor := visitor_memory.Visitor({int: 1}))
    assert visitor.parts  # Not knowing whether the visitor has gone, it drops nothing.
    assert len([r for r in caplog.records if "the app cannot" in r.message]) == 7
