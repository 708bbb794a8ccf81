"""The sidebar of a regression page."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.common.limits import HIGHEST_DEGREE
from core.data.features import Choice
from core.solving.methods import METHODS
from core.textbook.scaling import SCALINGS

from . import notation
from .settings import Choices, Settings
from .widgets import dial, showing


def log_stops(lowest: int, highest: int) -> list[float]:
    """…, 0.1, 0.3, 1, 3, 10, …"""
    return [float(f"{digit}e{power}") for power in range(lowest, highest) for digit in (1, 3)]


ALPHAS = [None, *log_stops(-8, 1), 10.0]
ITERATIONS = [None, *log_stops(0, 6), 1e6]
L2S = [0.0, *log_stops(-4, 4), 1e4]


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


def show_controls(choices: Choices, settings: Settings) -> None:
    target_control(choices, settings.target)
    _target_options(choices, settings)
    _feature_control(choices, settings)
    if choices.topic.degree:
        st.slider(
            "Degree",
            1,
            HIGHEST_DEGREE,
            help="The highest power of the features: 1 is straight, and 2 adds squares.",
            **bound(choices, "degree", settings.degree),
        )
        _penalty_control(choices, settings)
    dial(
        "Learning rate α",
        f"alpha.{choices.key}",
        settings.alpha,
        ALPHAS,
        _setter(choices, "alpha"),
        "The size of each step. Auto picks a safe one from how sharply the cost curves.",
    )
    dial(
        "Iterations",
        f"iterations.{choices.key}",
        settings.iterations,
        ITERATIONS,
        _setter(choices, "iterations"),
        "How many steps descent takes. Auto stops when it matches the exact solution, or "
        "early if that is far out of reach.",
    )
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
    columns: list[Choice] = list(choices.source.profile.columns)
    usable = [name for name in columns if choices.can_be_feature(name, settings.target)]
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


def _penalty_control(choices: Choices, settings: Settings) -> None:
    dial(
        "Penalty λ",
        f"l2.{choices.key}",
        settings.l2,
        L2S,
        _setter(choices, "l2"),
        "Regularisation: a price on large weights, which smooths the model. 0 means none.",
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
    if not choices.topic.degree:
        _penalty_control(choices, settings)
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
