"""The sidebar of a regression page."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.common.limits import HIGHEST_DEGREE
from core.data.features import Choice
from core.solving.methods import METHODS
from core.textbook.scaling import SCALINGS

from . import notation
from .settings import Choices, Settings
from .stage.dials import WORDS
from .topics import Topic
from .widgets import dial, showing


def log_stops(lowest: int, highest: int) -> list[float]:
    """…, 0.1, 0.3, 1, 3, 10, …"""
    return [float(f"{digit}e{power}") for power in range(lowest, highest) for digit in (1, 3)]


ALPHAS = [None, *log_stops(-8, 1), 10.0]
ITERATIONS = [None, *log_stops(0, 6), 1e6]
L2S = [0.0, *log_stops(-4, 4), 1e4]
STOPS: dict[str, Sequence[float | None]] = {"l2": L2S, "alpha": ALPHAS, "iterations": ITERATIONS}


def _setter(choices: Choices, name: str) -> Callable[[Any], None]:
    return lambda value: choices.change(**{name: value})


def bound(choices: Choices, name: str, value: object) -> dict[str, Any]:
    return showing(f"{name}.{choices.key}", value, _setter(choices, name))


def target_control(choices: Choices, target: str | None) -> None:
    st.selectbox(
        "Target: what to predict",
        choices.source.profile.targets(choices.topic.kind),
        index=None if target is None else 0,
        **bound(choices, "target", target),
    )


def dials_of(topic: Topic) -> tuple[str, ...]:
    """The settings that are beside the picture: on the stage, or else in the sidebar."""
    if topic.single:
        return "alpha", "iterations"
    return (
        ("alpha", "iterations", "degree", "l2") if topic.degree else ("alpha", "iterations", "l2")
    )


def show_dials(choices: Choices, settings: Settings) -> None:
    for name in dials_of(choices.topic):
        _dial(choices, settings, name)


def show_controls(choices: Choices, settings: Settings) -> DeltaGenerator:
    """Returns the place for the dials."""
    target_control(choices, settings.target)
    _target_options(choices, settings)
    _feature_control(choices, settings)
    for_dials = st.container()
    st.selectbox(
        "Feature scaling",
        list(SCALINGS),
        format_func=SCALINGS.__getitem__,
        help="Descent works on the scaled features. Results are shown in the data's own units.",
        **bound(choices, "scaling", settings.scaling),
    )
    more = st.expander("More settings", key="more settings", on_change="rerun")
    if more.open:  # Hidden controls would still slow every redraw.
        with more:
            _more_controls(choices, settings)
    return for_dials


def _target_options(choices: Choices, settings: Settings) -> None:
    """Beside the target, whatever makes it more than its column."""
    if len(choices.labels(settings.target)) > 2:
        st.toggle(
            "All classes",
            help="One against all: a model for each class, and the most probable class wins. "
            "Turn it off to tell just one class from the rest.",
            **bound(choices, "all_classes", settings.all_classes),
        )
        if not settings.all_classes:
            _positive_control(choices, settings)
    if settings.log_target:
        _log_control(choices, settings)
    elif choices.changes.get("log_target") and choices.topic.kind == "linear":
        st.caption("The target is fitted as it is: a value of 0 or less has no logarithm.")


def _positive_control(choices: Choices, settings: Settings) -> None:
    st.selectbox(
        "The class that counts as 1",
        choices.labels(settings.target),
        index=None,
        placeholder="yes, true, or the last",
        **bound(choices, "positive", settings.positive),
    )


def _log_control(choices: Choices, settings: Settings) -> None:
    st.toggle(
        "Fit the log of the target",
        help="For a target with a long tail, such as a price. Predictions and errors stay in its "
        "own units. Every value must be above 0.",
        disabled=not choices.has_logarithm(settings.target),
        **bound(choices, "log_target", settings.log_target),
    )


def _feature_control(choices: Choices, settings: Settings) -> None:
    usable: list[Choice] = [*choices.possible_features(settings)]
    key = f"features.{choices.key}"
    if choices.topic.single:
        st.selectbox(
            "Feature: what to predict from",
            usable,
            **showing(key, settings.features[0], lambda name: choices.change(features=(name,))),
        )
        return
    options = {str(choice): choice for choice in [*usable, *settings.features]}
    st.multiselect(
        "Features: what to predict from",
        list(options),
        wrap=True,
        **showing(
            key,
            list(map(str, settings.features)),
            lambda names: choices.change(features=tuple(options[name] for name in names)),
        ),
    )


def _dial(choices: Choices, settings: Settings, name: str) -> None:
    (label, explanation), value = WORDS[name], getattr(settings, name)
    if name == "degree":
        st.slider(label, 1, HIGHEST_DEGREE, help=explanation, **bound(choices, name, value))
    else:
        key = f"{name}.{choices.key}"
        dial(label, key, value, STOPS[name], _setter(choices, name), explanation)


def _start_boxes(choices: Choices, start: tuple[float, ...]) -> None:
    for j, (column, name) in enumerate(
        zip(st.columns(2), notation.current().names(2), strict=True)
    ):

        def move(value: float, j: int = j) -> None:
            choices.change(start=(*start[:j], value, *start[j + 1 :]))

        column.number_input(
            f"Starting {name}", format="%g", **showing(f"start.{j}", start[j], move)
        )


def _more_controls(choices: Choices, settings: Settings) -> None:
    if len(choices.labels(settings.target)) == 2:
        _positive_control(choices, settings)
    if choices.topic.kind == "linear" and not settings.log_target:
        _log_control(choices, settings)
    st.selectbox(
        "Kind of descent",
        list(METHODS),
        format_func=lambda solver: METHODS[solver].name,
        help="With momentum, each step keeps some of the last one's speed, like a rolling ball.",
        **bound(choices, "solver", settings.solver),
    )
    if choices.topic.single:
        _dial(choices, settings, "l2")
        start = settings.start or ()
        _start_boxes(choices, start if len(start) == 2 else (0.0, 0.0))
    switches = {
        "hold_out": ("Hold out a fifth of the rows", "They are left out of the fit, to test it."),
        "fill": ("Fill blanks", "With the mean or commonest label, so that no row is lost."),
    }
    if settings.degree > 1 and settings.scaling != "none":
        switches["centre"] = (
            "Centre x before powers",
            (
                "It makes descent far quicker. Turn it off for the course's order: powers, then"
                " scaling."
            ),
        )
    for name, (label, explanation) in switches.items():
        st.toggle(label, help=explanation, **bound(choices, name, getattr(settings, name)))
    notation.switch("sidebar")
    st.button("Reset the settings", on_click=choices.reset)
