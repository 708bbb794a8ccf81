"""What the learner has chosen on a page. Only their changes are stored; the rest are defaults."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from core import DataError, Engineered
from core.common.limits import HIGHEST_DEGREE
from core.common.wording import quote
from core.data.features import Choice
from core.textbook.scaling import SCALINGS
from core.verdict import LONGEST_OFFERED_RUN

from .sources import Source, find
from .topics import Topic


@dataclass(frozen=True)
class Settings:
    target: str
    features: tuple[Choice, ...]
    positive: str | None = None
    fill: bool = False
    hold_out: bool = False
    degree: int = 1
    scaling: str = "zscore"
    centre: bool = True
    l2: float = 0.0
    alpha: float | None = None
    iterations: int | None = None
    start: tuple[float, ...] | None = None
    threshold: float = 0.5


# What each plain setting may be, and what to say when it is not.
RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "degree": (lambda d: 1 <= d <= HIGHEST_DEGREE, f"The degree goes from 1 to {HIGHEST_DEGREE}."),
    "scaling": (lambda s: s in SCALINGS, "There is no such scaling."),
    "l2": (lambda l2: l2 is not None and 0 <= l2 <= 1e12, "λ goes from 0, for none, to 1e12."),
    "alpha": (lambda a: a is None or 0 < a <= 1e300, "α must be above 0, or auto."),
    "threshold": (lambda t: 0 < t < 1, "The threshold lies between 0 and 1."),
    "iterations": (
        lambda k: k is None or (1 <= k <= LONGEST_OFFERED_RUN and k % 1 == 0),
        f"Iterations must be a whole number from 1 to {LONGEST_OFFERED_RUN:,}, or auto.",
    ),
}
# A starting point is a θ, which means something else once any of these changes.
MOVES_THE_MAP = {"target", "features", "degree", "scaling", "centre"}


def columns_of(choice: Choice) -> tuple[str, ...]:
    return choice.columns if isinstance(choice, Engineered) else (choice,)


@dataclass(frozen=True)
class Choices:
    """One page's settings for one table."""

    topic: Topic
    identity: str

    @property
    def source(self) -> Source:
        return find(self.identity)

    @property
    def key(self) -> str:
        return f"{self.topic.key}.{self.identity}"

    @property
    def changes(self) -> dict[str, Any]:
        return st.session_state.setdefault("changes", {}).setdefault(self.key, {})

    def change(self, **new: Any) -> None:
        for name, value in new.items():
            if name in RULES and not RULES[name][0](value):
                raise DataError(RULES[name][1])
        if new.get("iterations"):
            new["iterations"] = int(new["iterations"])
        if new.keys() & MOVES_THE_MAP:
            self.changes.pop("start", None)
        if "target" in new and not self.source.dataset:
            st.session_state[self._shared_target] = new["target"]
        self.changes.update(new)

    @property
    def _shared_target(self) -> str:
        """A target chosen for one's own table is the default on the other pages of its kind."""
        return f"target of {self.identity} for {self.topic.kind}"

    def reset(self) -> None:
        self.changes.clear()
        st.session_state.pop(self._shared_target, None)

    def settings(self) -> Settings:
        """Changes that no longer fit the table, such as a renamed column, are passed over."""
        table_profile, topic, dataset = self.source.profile, self.topic, self.source.dataset
        preset = dict(dataset.pages.get(topic.key, {})) if dataset else {}
        changes = dict(self.changes)
        target = changes.pop("target", st.session_state.get(self._shared_target))
        if target not in table_profile.targets(topic.kind):
            target = preset.get("target") or table_profile.target(topic.kind)
        if target != preset.pop("target", target):
            preset = {name: value for name, value in preset.items() if name in RULES}
        chosen: dict[str, Any] = {"degree": topic.degree or 1} | preset | changes

        wanted = chosen.pop("features", None)
        features = [choice for choice in wanted or () if self.can_be_feature(choice, target)]
        if not features and wanted != ():
            features = list(table_profile.features(target, topic.one_number))
        settings = Settings(target, tuple(features[: 1 if topic.single else None]), **chosen)
        if settings.positive is not None and settings.positive not in self.labels(target):
            settings = replace(settings, positive=None)
        return settings if topic.degree else replace(settings, degree=1)

    def can_be_feature(self, choice: Choice, target: str) -> bool:
        profiles = self.source.profile.columns
        if not all(name != target and name in profiles for name in columns_of(choice)):
            return False
        return not self.topic.single or (
            isinstance(choice, str) and profiles[choice].kind != "label"
        )

    def labels(self, target: str) -> tuple[str, ...]:
        return self.source.profile.labels(target) if self.topic.kind == "logistic" else ()

    def add_feature(self, feature: Choice) -> None:
        self.change(features=tuple(dict.fromkeys([*self.settings().features, feature])))

    def drop_features(self, *names: str) -> None:
        self.change(features=tuple(f for f in self.settings().features if str(f) not in names))

    def unsuited(self, error: DataError) -> str:
        return f"{quote(self.source.name)} does not suit {self.topic.title.lower()}. {error}"
