"""Lesson texts. `⟦this¦that⟧` gives the (w, b) wording, then the θ wording."""

import functools
import re
from pathlib import Path


@functools.cache
def lesson(name: str, notation: str) -> str:
    text = Path(__file__).with_name(f"{name}.md").read_text("utf-8")
    return re.sub("⟦(.*?)¦(.*?)⟧", r"\2" if notation == "theta" else r"\1", text, flags=re.DOTALL)
