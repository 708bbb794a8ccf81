"""The course's two notations, and the one switch between them."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.teaching.practice.notation import parameter_names

from .widgets import showing
from .workspace import address, store


@dataclass(frozen=True)
class Notation:
    key: str
    label: str
    model: str

    def names(self, size: int) -> list[str]:
        return parameter_names(self.key, size)

    def latex(self, j: int, size: int) -> str:
        if self.key == "theta":
            return rf"\theta_{{{j}}}"
        return "b" if j == 0 else "w" if size == 2 else f"w_{{{j}}}"


NOTATIONS = {"wb": Notation("wb", "w, b", "f"), "theta": Notation("theta", "θ", "h")}
DEFAULT = "wb"


def current() -> Notation:
    return NOTATIONS[store.current().notation]


def choose(key: Any) -> None:
    with store.changing() as workspace:
        workspace.notation = key


def keep_in_address() -> None:
    with address.following("notation") as link:
        asked = link and link.parts.get("notation", DEFAULT if link.retraced else None)
        if asked in NOTATIONS:
            choose(asked)
    if current().key != DEFAULT:
        address.publish({"notation": current().key})


def switch(place: str = "page") -> None:
    st.segmented_control(
        "Notation",
        list(NOTATIONS),
        format_func=lambda key: NOTATIONS[key].label,
        required=True,
        help="Newer courses write w and b. Older ones write θ. The maths is the same.",
        **showing(f"notation.{place}", current().key, choose),
    )
