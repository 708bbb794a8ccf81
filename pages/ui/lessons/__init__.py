r"""The app's texts, and the guided path. A page's steps are the files in its folder.

A step's file has three parts, with a line of `+++` between them: the fields of `Step` in TOML, the
idea, and the formula that follows the picture. In a text:

⟦this¦that⟧     the (w, b) wording, then the θ wording
\weight         w or θ₁. Also \intercept, \model, and \weights for a letter to put an index on
⟪name⟫          a reading of the picture. ⟪+name⟫ has its sign, and ⟪(name)⟫ brackets if negative
⟪x⟫ ⟪y⟫ ⟪m⟫     the feature, the target and the number of rows. ⟪positive⟫ is the class that is 1
"""

import functools
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..latex import factor, signed, tex

FOLDER = Path(__file__).parent
SYMBOLS = {
    "weight": ("w", r"\theta_1"),
    "weights": ("w", r"\theta"),
    "intercept": ("b", r"\theta_0"),
    "model": ("f", "h"),
}


@dataclass(frozen=True, eq=False)
class Step:
    """`picture` and `more` are named in `views.learn`, and `task` in `core.teaching.lessons`."""

    key: str
    idea: str
    formula: str
    title: str
    picture: str
    task: str
    more: list[str] = field(default_factory=list)
    # On any table, the step starts from these settings. On its example it has those too, among
    # which `data` names another example than the page's.
    settings: dict[str, Any] = field(default_factory=dict)
    example: dict[str, Any] = field(default_factory=dict)
    # On the learner's table: how many number columns it takes, and which of their settings.
    features: int | None = None
    inherits: list[str] = field(default_factory=list)
    # The views that links of earlier releases name.
    replaces: list[str] = field(default_factory=list)


@functools.cache
def steps(page: str) -> dict[str, Step]:
    """A file is named by its place and its key. Links and progress keep the key."""
    found = {}
    for path in sorted((FOLDER / page).glob("*.md")):
        fields, idea, formula = path.read_text("utf-8").split("\n+++\n")
        key = path.stem.partition("-")[2]
        found[key] = Step(key, idea, formula, **tomllib.loads(fields))
    return found


@functools.cache
def lesson(name: str, notation: str) -> str:
    return written((FOLDER / f"{name}.md").read_text("utf-8"), notation, {})


def written(text: str, notation: str, readings: Mapping[str, Any]) -> str:
    """Readings go in last, so that nothing in a column's name is taken for our own marks."""
    side = int(notation == "theta")
    text = re.sub("⟦(.*?)¦(.*?)⟧", lambda both: both[1 + side], text, flags=re.DOTALL)
    text = re.sub(rf"\\({'|'.join(SYMBOLS)})(?![a-z])", lambda name: SYMBOLS[name[1]][side], text)

    def reading(found: re.Match[str]) -> str:
        value = readings[found[2]]
        form = {"+": signed, "(": factor, "": tex}[found[1]]
        return value if isinstance(value, str) else form(value)

    return re.sub(r"⟪([+(]?)(\w+)\)?⟫", reading, text)
