"""The page that all four kinds of regression share."""

import streamlit as st

from core import DataError
from core.common.errors import NeedsScaling
from core.common.reporting import reporting_to
from core.verdict import SCALE
from datasets import CATALOGUE

from . import links
from .analysis import Analysis, View
from .controls import show_controls, target_control
from .navigation import page_path
from .picker import offer_example, pick_source, show_assumptions
from .settings import Choices
from .topics import TOPICS, Topic
from .views import classes, compare, export, maths, practise, predict, predict_rows, verdict, watch
from .widgets import explained, open_tab, progress, remembered
from .workspace import address

FIRST_TAB = "Side by side"


def regression_page(topic: Topic, explore: dict[str, View]) -> None:
    """Draw a regression page. `explore` holds the views that are its own."""
    st.title(topic.title, anchor=False)
    offered = [key for key, dataset in CATALOGUE.items() if topic.key in dataset.pages]
    with st.container():
        source = pick_source(topic.key, topic.example, offered)
        if source is None:
            return
        choices = Choices(topic, source.identity)
        links.follow_settings(choices)
        analysis = _set_up(choices)
    if analysis:
        about_classes = st.container()
        with about_classes:
            classes.choose_class(analysis)
        _show_results(analysis, explore)
        with about_classes, explained():  # Last, since it fits every class.
            classes.all_together(analysis)
    links.publish_settings(choices)
    _link_onwards(topic)


def _link_onwards(topic: Topic) -> None:
    order = [*TOPICS, "solvers"]
    following = order[order.index(topic.key) + 1]
    st.page_link(
        page_path(following),
        label=f"Next: {following.capitalize()}",
        icon=":material/arrow_forward:",
        icon_position="right",
    )


def _set_up(choices: Choices) -> Analysis | None:
    topic, dataset = choices.topic, choices.source.dataset
    # A data set's lesson is written for the first page that offers it.
    hint = dataset.lesson if dataset and next(iter(dataset.pages)) == topic.key else ""
    st.caption(f"{topic.aim} {hint} New to this? Open **Learn**.")
    show_assumptions(choices.source)
    try:
        settings = choices.settings()
    except DataError as error:
        advice = ""
        if choices.source.profile.targets(topic.kind):
            advice = " You can still choose a target yourself, in the sidebar."
            with st.sidebar:
                target_control(choices, None)
        st.info(choices.unsuited(error) + advice)
    else:
        with st.sidebar:
            show_controls(choices, settings)
        try:
            with st.spinner("Fitting"), progress("Newton's method") as report, reporting_to(report):
                return Analysis(choices, settings)
        except DataError as error:
            st.error(str(error))
            if isinstance(error, NeedsScaling):
                st.button(
                    SCALE.label, on_click=choices.change, kwargs=SCALE.options, type="primary"
                )
            _offer_fill(choices, settings.fill)
    with st.container(horizontal=True):
        if choices.changes:
            st.button("Go back to the opening settings", on_click=choices.reset)
        if not dataset:
            offer_example(topic.key, topic.example)
    return None


def _offer_fill(choices: Choices, filling: bool) -> None:
    if not filling and any(p.blanks for p in choices.source.profile.columns.values()):
        st.button("Fill the blanks", on_click=choices.change, kwargs={"fill": True})


def _show_results(analysis: Analysis, explore: dict[str, View]) -> None:
    """The verdict and the open tab."""
    tabs: dict[str, dict[str, View]] = {
        FIRST_TAB: {"": compare.side_by_side},
        "Learn": maths.VIEWS,
        "Watch": {"Replay": watch.replay, "Race learning rates": watch.race},
        "Explore": explore,
        "Predict": {"One case": predict.one_case, "Many rows": predict_rows.many_rows},
        "Practise": {"Exercises": practise.exercises, "Check my numbers": practise.check},
        "Export": {"": export.downloads},
    }
    verdict_slot, key = st.container(), analysis.topic.key
    _find_linked_view(tabs)
    name, tab = open_tab(f"tab.{key}", list(tabs))
    with tab:
        view = _pick_view(key, name, list(tabs[name]))
        # The first tab draws the exact side before descent runs, so its verdict must wait.
        steps = [(verdict_slot, verdict.show), (st.container(), tabs[name][view])]
        for slot, draw in reversed(steps) if name == FIRST_TAB else steps:
            with slot, explained():
                draw(analysis)


def _find_linked_view(tabs: dict[str, dict[str, View]]) -> None:
    """A link's view is found under whichever tab has it."""
    link = address.pending_link()
    for name, views in tabs.items():
        if link and (view := link.parts.get("view")) and view in views:
            link.parts["tab"] = name


def _pick_view(page: str, tab: str, views: list[str]) -> str:
    if len(views) == 1:
        return views[0]
    selector = remembered(f"view.{page}.{tab}", views, link="view")
    return st.pills("View", required=True, label_visibility="collapsed", wrap=True, **selector)
