"""One stay at a step: its table, controls and task. It leaves the learner's model as it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from core import DataError
from core.common.wording import count, number, quote
from core.teaching.lessons import Readings
from core.teaching.practice import Feedback

from ...analysis import Analysis
from ...lessons import Step
from ...settings import Choices
from ...stage import Sandbox
from ...widgets import showing
from ...workspace.inputs import scratch

# A step shows the course's plain form, whatever else the learner's own model has.
PLAIN = {"degree": 1, "l2": 0.0, "all_classes": False}
# The learner's settings that say which rows there are to fit.
OF_THE_ROWS = ("fill", "merged_labels", "dropped_labels")


@dataclass
class Visit:
    """`turn` counts the fresh questions. `feedback` is on the last answer to this one."""

    key: str
    sandbox: Sandbox
    controls: dict[str, Any] = field(default_factory=dict)
    turn: int = 0
    feedback: Feedback | None = None
    shows_solution: bool = False

    def analysis(self) -> Analysis:
        return self.sandbox.analysis()

    def slider(self, label: str, stops: Sequence[float], opening: float) -> float:
        def text(stop: float) -> str:
            return number(stop, 12)

        by_text = {text(stop): stop for stop in sorted({*stops, opening})}
        chosen = self._control(st.select_slider, label, list(by_text), text(opening))
        return by_text[chosen]

    def choice(self, label: str, options: Sequence[str], opening: str, **more: Any) -> str:
        return self._control(st.radio, label, options, opening, horizontal=True, **more)

    def setting(self, name: str, label: str, stops: Sequence[float]) -> float:
        """A slider for one of the model's settings. Call it before `analysis`."""
        settings = self.sandbox.settings
        settings[name] = self.slider(label, stops, settings.get(name, stops[0]))
        return settings[name]

    def _control(
        self,
        widget: Callable[..., Any],
        label: str,
        options: Sequence[str],
        opening: str,
        **more: Any,
    ) -> str:
        now: str = self.controls.get(label, opening)
        now = now if now in options else opening
        shown = showing(f"{self.key}.{label}", now, lambda new: self.controls.update({label: new}))
        widget(label, options, **shown, **more)
        return now

    def reveal(self) -> None:
        self.shows_solution = True

    def ask_afresh(self) -> None:
        self.turn, self.feedback, self.shows_solution = self.turn + 1, None, False


Picture = Callable[[Visit], Readings]


def on_example(step: Step, page: Choices) -> Visit:
    settings = dict(step.example)
    example = Choices(page.topic, settings.pop("data", page.topic.example))
    return _visit(step, example, PLAIN | step.settings | settings, "example")


def on_own_table(step: Step, page: Choices) -> Visit:
    chosen, changes = page.settings(), page.changes
    if step.settings.get("all_classes") and len(page.labels(chosen.target)) < 3:
        raise DataError("This step needs a target with three or more classes.")
    features = chosen.features if step.features is None else _numbers(page, step.features)
    columns = {"target": chosen.target, "features": features, "positive": chosen.positive}
    kept = {name: changes[name] for name in (*OF_THE_ROWS, *step.inherits) if name in changes}
    visit = _visit(step, page, columns | PLAIN | step.settings | kept, "own")
    for axis in visit.analysis().scene.axes if step.features else ():
        if axis.extent[0] == axis.extent[1]:
            raise DataError(f"{quote(axis.name)} never changes.")
    return visit


def _numbers(page: Choices, wanted: int) -> tuple[str, ...]:
    """The most telling of the learner's number features first, and other columns if need be."""
    chosen, profile = page.settings(), page.source.profile
    names = [feature for feature in chosen.features if isinstance(feature, str)]
    names.sort(key=lambda name: name not in profile.features(chosen.target, True))
    names = list(dict.fromkeys([*names, *profile.features(chosen.target)]))
    numbers = [name for name in names if profile.columns[name].kind != "label"]
    if len(numbers) < wanted:
        raise DataError(f"This step needs {count(wanted, 'number column')} besides the target.")
    return tuple(numbers[:wanted])


def _visit(step: Step, choices: Choices, settings: dict[str, Any], whose: str) -> Visit:
    """It lasts while the page is open, and starts anew if its table or columns change."""
    key, made_from = f"{step.key}-{whose}", (choices.source.version, settings)
    before, visit = scratch().get(f"visit.{key}", (None, None))
    if before != made_from:
        visit = Visit(key, Sandbox(choices, dict(settings)))
        scratch()[f"visit.{key}"] = made_from, visit
    return visit
