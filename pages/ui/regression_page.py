"""The page that all four kinds of regression share."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core import DataError
from core.common.errors import NeedsScaling, NoRoom
from core.verdict import SCALE
from datasets import CATALOGUE

from . import links, stage
from .analysis import Analysis, View
from .controls import show_controls, show_dials, target_control
from .navigation import page_path
from .picker import offer_example, pick_source, show_assumptions
from .settings import Choices
from .topics import TOPICS, Topic
from .views import (
    classes,
    compare,
    export,
    improve,
    learn,
    practise,
    predict,
    predict_rows,
    question,
    second_verdict,
    verdict,
)
from .waiting import working
from .widgets import explained, open_tab, remembered, show_refusal
from .workspace import address

FIRST_TAB, IMPROVE = "Side by side", "Improve"
TABS = [FIRST_TAB, learn.TAB, IMPROVE, "Predict", "Practise", "Export"]


def regression_page(topic: Topic) -> None:
    heading = st.container(key="heading", horizontal=True, vertical_alignment="center")
    heading.title(topic.title, anchor=False, width="content")
    offered = [key for key, dataset in CATALOGUE.items() if topic.key in dataset.pages]
    with st.container():
        source = pick_source(topic.key, topic.example, offered)
        if source is None:
            return
        choices = Choices(topic, source.identity)
        links.follow_settings(choices)
        # A step brings its own table and controls, so it needs no fit of the page's model.
        is_learning = _is_learning(topic)
        heading.caption(topic.aim if is_learning else _aim(choices), width="stretch")
        if fitted := not is_learning and _set_up(choices):
            classes.choose_class(fitted[0])
    if is_learning:
        with open_tab(f"tab.{topic.key}", TABS)[1]:
            learn.show(choices)
    elif fitted:
        _show_results(*fitted)
    links.publish_settings(choices)


def _is_learning(topic: Topic) -> bool:
    """A link that names a view of an earlier release is first turned into today's."""
    if link := address.pending_link():
        link.parts |= improve.in_place_of(link)
        link.parts |= learn.in_place_of(link)
        if "view" in link.parts and not learn.in_place_of(link):
            return False  # Its tab is known once the page's views are.
    return address.place(f"tab.{topic.key}", FIRST_TAB, TABS.__contains__, "tab") == learn.TAB


def _link_onwards(topic: Topic) -> None:
    order = [*TOPICS, "solvers"]
    following = order[order.index(topic.key) + 1]
    st.page_link(
        page_path(following),
        label=f"Next: {following.capitalize()}",
        icon=":material/arrow_forward:",
        icon_position="right",
    )


def _aim(choices: Choices) -> str:
    """A data set's lesson is written for the first page that offers it."""
    topic, dataset = choices.topic, choices.source.dataset
    is_first = dataset and next(iter(dataset.pages)) == topic.key
    return f"{topic.aim} {dataset.lesson}" if dataset and is_first else topic.aim


def _set_up(choices: Choices) -> tuple[Analysis, DeltaGenerator] | None:
    """The fit and the sidebar's place for dials; or None, having said why there is no fit."""
    topic, dataset = choices.topic, choices.source.dataset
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
            for_dials = show_controls(choices, settings)
        try:
            with working("Fitting"):
                return Analysis(choices, settings), for_dials
        except DataError as error:
            with for_dials:
                show_dials(choices, settings)
            question.ask_target(choices, settings.target)
            if isinstance(error, NoRoom):
                show_refusal(error, "this fit")
            else:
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


def _show_results(analysis: Analysis, for_dials: DeltaGenerator) -> None:
    """The open tab. The first one's stage has the verdict and the dials in it."""
    tabs: dict[str, dict[str, View]] = {
        FIRST_TAB: {"": compare.side_by_side},
        IMPROVE: improve.views(analysis),
        "Predict": {"One case": predict.one_case, "Many rows": predict_rows.many_rows},
        "Practise": {"Exercises": practise.exercises, "Check my numbers": practise.check},
        "Export": {"": export.downloads},
    }
    key = analysis.topic.key
    _find_linked_view(tabs, analysis.choices)
    name, tab = open_tab(f"tab.{key}", TABS)
    with tab:
        if name != FIRST_TAB:
            with for_dials:
                show_dials(analysis.choices, analysis.settings)
        verdicts = st.container(key=f"verdicts-{name}")
        view = _pick_view(key, name, list(tabs[name]))
        # Improving a model needs only the exact fit, so there no descent is run or judged.
        body, foot = st.container(), st.container()
        if name not in (FIRST_TAB, IMPROVE):
            with verdicts, explained():
                verdict.show(analysis, foot)
        with body, explained():
            tabs[name][view](analysis)
        if name == FIRST_TAB:
            _link_onwards(analysis.topic)
        elif name == IMPROVE:
            with verdicts:
                second_verdict.show(analysis, view)
        elif name == "Predict":
            second_verdict.show(analysis)


def _find_linked_view(tabs: dict[str, dict[str, View]], choices: Choices) -> None:
    """A link's view is found under whichever tab has it. Two of them are parts of the stage."""
    if not (link := address.pending_link()):
        return
    view = link.parts.get("view")
    if view and link.parts.get("tab") == learn.TAB:
        link.parts["tab"] = FIRST_TAB
    if view in ("Replay", "Fit by hand"):
        link.parts["tab"], subject = FIRST_TAB, stage.Kept(choices)
        subject.turn(replace(subject.look, own_line=view == "Fit by hand"))
    for name, views in tabs.items():
        if view in views:
            link.parts["tab"] = name


def _pick_view(page: str, tab: str, views: list[str]) -> str:
    if len(views) == 1:
        return views[0]
    selector = remembered(f"view.{page}.{tab}", views, link="view")
    return st.pills("View", required=True, label_visibility="collapsed", wrap=True, **selector)
