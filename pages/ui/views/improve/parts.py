"""What several views of the Improve tab are built from."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape

import streamlit as st

from core.common.wording import number
from core.data.examples import Examples
from core.validation import FOLDS

from ...analysis import Analysis
from ...widgets import remembered
from .own_tests import own_test_set

UNSEEN = f"Unseen rows means {FOLDS}-fold cross-validation."
MATRIX_WIDTH = 640
TEST_SET, CROSS_VALIDATION = "Your test set", "Cross-validation"


def pick_part(view: str, parts: Sequence[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    selector = remembered(f"part.{view}", parts, link="part")
    return st.radio("Show", horizontal=True, label_visibility="collapsed", **selector)


def pick_test(analysis: Analysis) -> Examples | None:
    """The learner's own test set, unless they have none or prefer cross-validation."""
    if (test := own_test_set(analysis)) is None:
        return None
    selector = remembered(f"scored on.{analysis.choices.key}", [TEST_SET, CROSS_VALIDATION])
    return test if st.radio("Score on", horizontal=True, **selector) == TEST_SET else None


@contextmanager
def line(key: str, text: str, detail: str, wrap: bool = True) -> Iterator[None]:
    """One line of a list. Buttons that are drawn inside come at its end."""
    with st.container(key=f"line-{key}", horizontal=True, wrap=wrap, vertical_alignment="center"):
        st.html(f"<p>{escape(text)}<small>{escape(detail)}</small></p>")
        yield


def error_bars(bars: dict[str, tuple[float, str]]) -> None:
    """By name, each one's error and colour."""
    longest = max(error for error, _ in bars.values()) or 1.0
    lines = (
        f"<span>{escape(name)}</span>"
        f"<i style='width: {min(error / longest, 1):.1%}; background: {colour}'></i>"
        f"<b>{number(error)}</b>"
        for name, (error, colour) in bars.items()
    )
    st.html(f"<div class='score-bars'>{''.join(lines)}</div>")
