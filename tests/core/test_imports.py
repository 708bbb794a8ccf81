import ast
from pathlib import Path

import pytest

import core

ROOT = Path(core.__file__).parent
ORDER = ["common", "textbook", "data", "reading", "design", "solving", "validation"]
ORDER += [
    "verdict",
    "assessment",
    "misses",
    "inference",
    "prediction",
    "equation",
    "export",
    "teaching",
]
FILES = [path for path in ROOT.rglob("*.py") if path != ROOT / "__init__.py"]


def imports(path):
    """Each module that a file imports, as the parts of its full name."""
    package = path.relative_to(ROOT.parent).parent.parts
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            assert node.level or node.module.split(".")[0] != "core", "it must work when installed"
            for alias in node.names:
                yield [*base, *(node.module.split(".") if node.module else [alias.name])]


def test_core_knows_nothing_of_the_app():
    imported = {name[0] for path in FILES for name in imports(path)}
    assert "numpy" in imported
    assert not imported & {"streamlit", "altair", "pages", "datasets"}


@pytest.mark.parametrize("part", ORDER)
def test_a_part_imports_only_those_before_it(part):
    own = [path for path in FILES if path.relative_to(ROOT).parts[0].removesuffix(".py") == part]
    used = {name[1] for path in own for name in imports(path) if name[0] == "core"}
    assert own and used <= set(ORDER[: ORDER.index(part) + 1])


def test_the_textbook_needs_only_numpy():
    used = {tuple(name) for path in ROOT.glob("textbook/*.py") for name in imports(path)}
    assert used <= {("numpy",), ("collections", "abc"), ("core", "common", "arrays")}
