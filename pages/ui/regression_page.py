"""The page that all four kinds of regression share."""

import streamlit as st

from core import DataError
from core.common.reporting import reporting_to
from datasets import CATALOGUE

from . import sources
from .analysis import Analysis, View
from .controls import show_controls, target_control
from .links import follow_link, publish_link
from .navigation import page_path
from .settings import Choices
from .topics import TOPICS, Topic
from .uploads import pick_source, show_assumptions, show_read_error
from .views import compare, export, maths, practise, predict, predict_rows, verdict, watch
from .widgets import explained, open_tab, progress, remembered

FIRST_TAB = "Side by side"


def regression_page(topic: Topic, explore: dict[str, View]) -> None:
    """Draw a regression page. `explore` holds the views that are its own."""
    follow_link(topic)
    offered = [key for key, dataset in CATALOGUE.items() if topic.key in dataset.pages]
    choices = Choices(topic, pick_source(topic.key, topic.example, offered).identity)
    st.title(topic.title, anchor=False)
    with st.container():
        show_read_error()
        analysis = _set_up(choices)
    place = _show_results(analysis, explore) if analysis else {}
    publish_link(choices, place)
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
        if possible := bool(choices.source.profile.targets(topic.kind)):
            with st.sidebar:
                target_control(choices, None)
        st.info(
            choices.unsuited(error)
            + " You can still choose a target yourself, in the sidebar." * possible
        )
    else:
        with st.sidebar:
            show_controls(choices, settings)
        try:
            with st.spinner("Fitting"), progress("Newton's method") as report, reporting_to(report):
                return Analysis(choices, settings)
        except DataError as error:
            st.error(str(error))
            _offer_fill(choices, settings.fill)
    with st.container(horizontal=True):
        if choices.changes:
            st.button("Go back to the opening settings", on_click=choices.reset)
        if not dataset:
            st.button(
                "Use this page's example", on_click=sources.choose, args=(topic.key, topic.example)
            )
    return None


def _offer_fill(choices: Choices, filling: bool) -> None:
    if not filling and any(p.blanks for p in choices.source.profile.columns.values()):
        st.button("Fill the blanks", on_click=choices.change, kwargs={"fill": True})


def _show_results(analysis: Analysis, explore: dict[str, View]) -> dict[str, str]:
    """The verdict and the open tab. Returns where the learner is, for the link."""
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
    name, tab = open_tab(f"tab.{key}", list(tabs))
    place = {} if name == FIRST_TAB else {"tab": name}

    with tab:
        view = _pick_view(key, name, list(tabs[name]))
        if view != next(iter(tabs[name])):
            place["view"] = view
        # The first tab draws the exact side before descent runs, so its verdict must wait.
        steps = [(verdict_slot, verdict.show), (st.container(), tabs[name][view])]
        for slot, draw in reversed(steps) if name == FIRST_TAB else steps:
            with slot, explained():
                draw(analysis)
    return place


def _pick_view(page: str, tab: str, views: list[str]) -> str:
    if len(views) == 1:
        return views[0]
    choices = st.session_state["choices"]
    linked = choices.pop(f"view.{page}", None)
    key = f"view.{page}.{tab}"
    if linked in views:
        choices[key] = linked
    selector = remembered(key, views)
    return st.pills("View", required=True, label_visibility="collapsed", wrap=True, **selector)
