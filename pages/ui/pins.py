"""Pinned models: settings that the learner keeps, to compare with and to go back to."""

from core import DataError
from core.common.wording import count, listing, number
from core.textbook.scaling import SCALINGS

from .settings import OF_THE_MODEL, Choices, model_of
from .tables import now_after
from .workspace import store
from .workspace.value import Pin, Settings

MOST_PINS = 8
MOST_NAMED = 3


def pinned(choices: Choices) -> list[Pin]:
    """Oldest first."""
    pins = store.current().pins.get(choices.identity, {}).get(choices.topic.key, {})
    return [pins[time] for time in sorted(pins)][-MOST_PINS:]


def add(choices: Choices, settings: Settings) -> None:
    with store.refusing(), store.changing() as workspace:
        pins = workspace.pins.setdefault(choices.identity, {}).setdefault(choices.topic.key, {})
        if model_of(settings) in (pin.settings for pin in pins.values()):
            return
        if len(pins) >= MOST_PINS:
            raise DataError(f"You can pin {MOST_PINS} models. Unpin one to make room.")
        following = 1 + max((pin.number for pin in pins.values()), default=0)
        pins[now_after(pins)] = Pin(following, model_of(settings))


def remove(choices: Choices, pin: Pin) -> None:
    with store.changing() as workspace:
        pins = workspace.pins.get(choices.identity, {}).get(choices.topic.key, {})
        for time in [time for time, each in pins.items() if each == pin]:
            del pins[time]


def go_back(choices: Choices, pin: Pin) -> None:
    """Descent's settings and the test set stay as they are."""
    choices.change(**{name: getattr(pin.settings, name) for name in OF_THE_MODEL})


def describe(pin: Pin) -> str:
    """As plain text."""
    s = pin.settings
    few = len(s.features) <= MOST_NAMED
    features = listing(map(str, s.features)) if few else count(len(s.features), "feature")
    target = f"log({s.target})" if s.log_target else s.target
    parts = {
        f"{target}{f' = {s.positive}' if s.positive else ''} from {features}": True,
        f"degree {s.degree}": s.degree > 1,
        f"λ = {number(s.l2)}": s.l2 > 0,
        SCALINGS[s.scaling]: s.l2 > 0 and s.scaling != "zscore",
        "blanks filled": s.fill,
        "labels merged or left out": bool(s.merged_labels or s.dropped_labels),
    }
    return ", ".join(part for part, applies in parts.items() if applies)
