"""Altair, imported when the first chart is drawn. The stage needs none, and so opens sooner."""

import importlib
from typing import TYPE_CHECKING, Any


class _Altair:
    def __getattr__(self, name: str) -> Any:
        return getattr(importlib.import_module("altair"), name)


if TYPE_CHECKING:
    import altair as alt
else:
    alt = _Altair()

__all__ = ["alt"]
