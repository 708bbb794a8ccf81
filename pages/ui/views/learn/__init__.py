"""The Learn tab: a path of short steps, each with one idea, one picture and one task.

The steps' texts are in `lessons/`. `catalogue` names their pictures, `visit` holds what the
learner has moved, and `task` takes their answers.
"""

from pathlib import Path

import streamlit as st

from core import DataError
from core.common.wording import count, names, quote, sentences
from core.teaching.lessons import TASKS, Board, Readings

from ... import notation, progress
from ...analysis import Analysis
from ...lessons import Step, steps, written
from ...navigation import page_path
from ...settings import Choices
from ...topics import TOPICS
from ...widgets import explained, showing
from ...workspace import address
from .catalogue import DEEPER, PICTURES
from .places import TAB, in_place_of, link_to
from .task import set_task
from .visit import Visit, on_example, on_own_table

__all__ = ["TAB", "in_place_of", "show"]

WHOSE_TABLE, DEEPER_VIEW = "path.on", "path.more"
STYLE = f"<style>{Path(__file__).with_name('learn.css').read_text('utf-8')}</style>"
# The button to the next step is at the foot of the page, and that step starts at its head,
# for the eye and for the keyboard.
TO_THE_TOP = """export default ({ parentElement, data }) => {
  const [before, title] = [parentElement.step, document.querySelector(".stMain h2")];
  parentElement.step = data;
  if (before === data) return;
  document.querySelector(".stMain")?.scrollTo(0, 0);
  if (before && title) Object.assign(title, { tabIndex: -1 }).focus({ preventScroll: true });
}"""


def show(choices: Choices) -> None:
    page = choices.topic.key
    path = steps(page)
    key = address.place(progress.path_of(page), next(iter(path)), path.__contains__, "lesson")
    step = path[key]
    progress.arrive_at(page, step)
    st.html(STYLE)
    with st.sidebar:
        notation.switch()
    head = st.container(key="path-head", horizontal=True, vertical_alignment="center")
    numbers = head.container(key="path", horizontal=True, gap="xxsmall", width="content")
    with head:
        is_own = _choose_table(choices)
    st.container(key="step-title").header(step.title, anchor=False)
    with st.container(key=f"step-{page}-{key}"):
        try:
            visit = (on_own_table if is_own else on_example)(step, choices)
            _show_step(step, page, visit)
            if step.more:
                _go_deeper(step, visit, choices if is_own else None)
        except DataError as error:
            st.info(f"{quote(choices.source.name)} does not suit this step. {error}")
            st.button("Use the example", on_click=address.move, args=(WHOSE_TABLE, "example"))
    _link_onwards(page, step)
    with numbers:  # Last, so that a step which has just been solved has its tick.
        _show_numbers(page, step)
    with st.container(key="path-scroll"):
        st.components.v2.component("to_the_top", js=TO_THE_TOP)(key="to-the-top", data=key)


def _choose_table(choices: Choices) -> bool:
    """Whether the step runs on the page's table, where that is more than the page's example."""
    if choices.identity == choices.topic.example and not choices.changes:
        return False

    def switch(on: bool) -> None:
        address.move(WHOSE_TABLE, "table" if on else "example")

    is_on = address.place(WHOSE_TABLE, "example", "table".__eq__, "on") == "table"
    st.toggle(f"Repeat on {quote(choices.source.name, 30)}", **showing(WHOSE_TABLE, is_on, switch))
    return is_on


def _show_step(step: Step, page: str, visit: Visit) -> None:
    analysis = visit.analysis()
    facts, style = _facts(analysis), analysis.notation.key
    st.container(key="idea").markdown(written(step.idea, style, facts))
    with st.container(key="picture"):
        readings = PICTURES[step.picture](visit)
    analysis = visit.analysis()  # The picture's controls may have changed the model.
    formula, task = st.columns(2, gap="medium")
    with formula:
        st.container(key="formula").markdown(written(step.formula, style, facts | readings))
        st.caption(_about_the_table(analysis))
    with task, st.container(key="task", border=True):
        st.markdown("**Your turn**")
        exercise = TASKS[step.task](Board(analysis.problem, style, visit.turn, readings))
        if set_task(exercise, visit):
            progress.mark_solved(progress.path_of(page), step.key)


def _go_deeper(step: Step, visit: Visit, own: Choices | None) -> None:
    """On the learner's `own` table, these views show their own model and not the step's."""
    name = address.place(DEEPER_VIEW, "", step.more.__contains__, "more")
    st.pills(
        "To go deeper",
        step.more,
        format_func=lambda option: DEEPER[option][0],
        **showing(DEEPER_VIEW, name or None, lambda new: address.move(DEEPER_VIEW, new or "")),
    )
    if not name:
        return
    with st.container(border=True), explained():
        if own:
            st.caption("This is your own model, with its settings from the other tabs.")
        DEEPER[name][1](Analysis(own, own.settings()) if own else visit.analysis())


def _facts(analysis: Analysis) -> Readings:
    examples, target = analysis.examples, analysis.examples.target
    x = quote(analysis.settings.features[0])
    return {"x": x, "y": quote(target.name), "positive": quote(target.positive), "m": examples.m}


def _about_the_table(analysis: Analysis) -> str:
    choices, dataset, used = analysis.choices, analysis.source.dataset, analysis.settings
    is_synthetic = dataset and dataset.source == "Synthetic."
    about = (
        f"Data: {quote(analysis.source.name)}{', which is synthetic' if is_synthetic else ''}. "
        f"{count(analysis.examples.m, 'row')}, with {quote(used.target)} predicted from "
        f"{names(used.features)}."
    )
    own, plain = choices.settings(), []
    if own.log_target:
        plain.append("This step fits the target itself, and not its logarithm.")
    if own.solver != used.solver:
        plain.append("Descent here is plain, with no momentum.")
    if own.all_classes and not used.all_classes:
        plain.append(f"Here it is {quote(analysis.examples.target.positive)} against the rest.")
    return sentences(about, *plain)


def _show_numbers(page: str, here: Step) -> None:
    done = progress.solved(progress.path_of(page))
    for number, step in enumerate(steps(page).values(), 1):
        st.button(
            f"{number} ✓" if step.key in done else str(number),
            key=f"path-{step.key}",
            help=step.title,
            type="primary" if step is here else "secondary",
            on_click=progress.arrive_at,
            args=(page, step),
        )


def _link_onwards(page: str, here: Step) -> None:
    whole = [(key, step) for key in TOPICS for step in steps(key).values()]
    following, step = [*whole, ("solvers", None)][whole.index((page, here)) + 1]
    arrow = ":material/arrow_forward:"
    if step and following == page:
        label, args = f"Next: {step.title}", (page, step)
        st.button(
            label,
            type="primary",
            icon=arrow,
            icon_position="right",
            on_click=progress.arrive_at,
            args=args,
        )
        return
    st.container(key="onwards").page_link(
        page_path(following),
        label=f"Next: {TOPICS[following].title}" if step else "Finally: time the solvers for real",
        icon=arrow,
        icon_position="right",
        query_params=link_to(step) if step else None,
    )
