"""The server's half of the stage's talk with the browser. The other half is `browser/talk.js`.

A drag sends `trial` gestures, one at a time. Each reruns only a fragment, and changes nothing.
Its last gesture is `done`: that one is made, and reruns the whole page, which ends any slow run
before it. A message can be lost to a newer one, so each repeats every unanswered done gesture.
"""

import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import DataError
from core.teaching.stage.window import Drawing

from ..charts.colours import DESCENT, EXACT, GREY, MANY_CLASS_COLOURS, WRONG
from ..server.visitor_memory import at_work
from ..waiting import TooSlow, time_limit
from ..workspace.inputs import heard_by, scratch
from . import gestures
from .content import Framing, Parts, content, runs
from .subjects import Subject

BROWSER = Path(__file__).with_name("browser")
MODULES = "dom talk plot player data bowl map cost dials report stage"
# After this, the pictures stay as they are until the drag ends.
SECONDS_FOR_A_TRIAL = 1
COLOURS = {"descent": DESCENT, "exact": EXACT, "grey": GREY, "wrong": WRONG}
COLOURS |= {f"class-{k}": colour for k, colour in enumerate(MANY_CLASS_COLOURS)}


def _read(name: str) -> str:
    return (BROWSER / name).read_text("utf-8")


# Streamlit takes a component's script as one module, so the imports between ours are dropped.
SCRIPT = re.sub(r"(?m)^import .*\n", "", "\n".join(_read(f"{m}.js") for m in MODULES.split()))
STYLE = f".stage {{ {' '.join(f'--{k}: {v};' for k, v in COLOURS.items())} }}\n{_read('stage.css')}"
COURIER = _read("courier.js")


@dataclass
class Talk:
    """`token` marks the messages that are meant for it, and `made` is the last gesture made."""

    subject: Subject
    parts: Parts
    framing: Framing
    token: str = field(default_factory=lambda: secrets.token_hex(4))
    turn: int = 0
    made: int = 0
    trial: gestures.Gesture | None = None
    refusal: str = ""
    # What the page's last whole run drew, until it has been sent; and what had been made by then.
    unsent: Drawing | None = None
    drawn: int = 0

    def hear(self, state: Any) -> None:
        message = dict(state or {}).get("message")
        if not message or message["token"] != self.token or message["turn"] <= self.turn:
            return
        self.turn, self.trial = message["turn"], message["trial"]
        for gesture in message["done"]:
            if gesture["turn"] > self.made:
                self.made, self.refusal = gesture["turn"], ""
                try:
                    gestures.finish(gesture | {"id": f"{self.token}{self.made}"}, *self._setting)
                except DataError as error:
                    self.refusal = str(error)

    @property
    def _setting(self) -> tuple[Subject, Framing]:
        return self.subject, self.framing

    def answer(self) -> Drawing:
        drawing, refusal, self.unsent = self.unsent, self.refusal, None
        is_trial = drawing is None and self.trial is not None
        if drawing is None:
            try:
                with at_work(), suppress(TooSlow), time_limit(SECONDS_FOR_A_TRIAL):
                    drawing, refusal = self._try(), ""
            except DataError as error:
                refusal = str(error)
        return {
            "token": self.token,
            "turn": self.turn,
            "drawing": drawing,
            "isTrial": is_trial,
            "refusal": runs(refusal) if refusal else None,
        }

    def _try(self) -> Drawing:
        if self.trial is None:
            return content(self.subject.analysis(), self.parts, self.subject.look)[0]
        analysis = self.subject.analysis(gestures.change_of(self.trial, *self._setting), True)
        return content(analysis, self.parts, self.subject.look, self.framing)[0]


def show(subject: Subject, parts: Parts, name: str = "stage") -> DeltaGenerator:
    """Draw a stage, and return a place just under its verdict. Each on a page needs a `name`."""
    talk: Talk | None = scratch().get(name)
    drawn = talk.made if talk else 0
    drawing, framing = content(subject.analysis(), parts, subject.look)
    talk = scratch()[name] = talk or Talk(subject, parts, framing)
    talk.subject, talk.parts, talk.framing = subject, parts, framing
    talk.unsent, talk.drawn = drawing, drawn
    # A component's script and styles travel with each message, so a small one carries the answers.
    stage = st.components.v2.component("stage", js=SCRIPT, css=STYLE, isolate_styles=False)
    stage(data={"name": name}, **_heard(name, talk))
    under_verdict = st.container()
    if parts.table:
        stage(key=f"{name}-table", data={"name": name, "isTable": True})
    with st.container(key=f"{name}-courier"):
        _answer(name)
    return under_verdict


@st.fragment
def _answer(name: str) -> None:
    talk: Talk | None = scratch().get(name)
    if talk is None or talk.made != talk.drawn:
        st.rerun()
    courier = st.components.v2.component("stage_courier", js=COURIER, isolate_styles=False)
    courier(data=talk.answer() | {"name": name}, **_heard(f"{name}-talk", talk))


def _heard(key: str, talk: Talk) -> dict[str, Any]:
    return {"key": key, "on_message_change": heard_by(key, key, talk.hear)["on_change"]}
