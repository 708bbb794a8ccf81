"""Rows that are scored and never trained on: a fifth, those that a column marks, or a file."""

from functools import partial

import streamlit as st

import core
from core.common.wording import count, number, percent, quote, sentences
from core.data.splits import Split, split_columns, usual_split
from core.solving.metrics import half_square
from core.teaching.pictures.classification import confusion_finding
from core.teaching.pictures.diagnosis import ruling_row
from core.teaching.pictures.plotted import from_one
from core.validation import Fit, Marks, mark

from ... import tables
from ...analysis import Analysis, examples_of
from ...charts import confusion_chart
from ...settings import Choices
from ...uploads import uploader
from ...widgets import notice, showing, table
from ...workspace import address, files
from ..reading_choices import assumptions, refused
from .own_tests import read_test_file, test_file, tested_rows
from .parts import MATRIX_WIDTH

NONE, FIFTH, COLUMN, FILE = "None", "A fifth of the rows", "Marked by a column", "A second file"


def show(analysis: Analysis) -> None:
    s, choices = analysis.settings, analysis.choices
    columns = split_columns(analysis.source.profile, s.target)
    way = FIFTH if s.hold_out else FILE if s.test_file else COLUMN if s.split_labels else NONE
    st.radio(
        "Test set",
        [NONE, FIFTH, *([COLUMN] if columns or way == COLUMN else []), FILE],
        horizontal=True,
        label_visibility="collapsed",
        **showing(f"test.{choices.key}", way, partial(_choose_way, choices, columns)),
    )
    if way == NONE:
        st.markdown(
            "Every choice that you make by the score on unseen rows flatters that score a little. "
            "A test set is never trained on, so it gives a last, honest figure."
        )
        return
    if way == COLUMN:
        _split_controls(analysis, columns)
    if way == FILE and not _has_readable_file(analysis):
        return
    if test := tested_rows(analysis):
        _results(analysis, test)


def _choose_way(choices: Choices, columns: list[str], way: str) -> None:
    if way == COLUMN:
        _use_split(choices, usual_split(choices.source.profile, columns[0]))
    else:
        choices.change(hold_out=way == FIFTH, test_file=way == FILE, split_labels=())


def _use_split(choices: Choices, split: Split) -> None:
    """A split that leaves nothing to fit is refused here, while its controls are on screen."""
    new = {"hold_out": False, "test_file": False, "split_labels": split}
    examples_of(choices.source, choices.topic.kind, choices.settings(choices.changes | new))
    choices.change(**new)


def _split_controls(analysis: Analysis, columns: list[str]) -> None:
    choices, profile = analysis.choices, analysis.source.profile
    (column, trained), (_, tested) = analysis.settings.split_labels
    labels = profile.categories(column)

    def relabel(train: str, test: str) -> None:
        if train == test:  # Choosing the other's label swaps them.
            train, test = tested, trained
        _use_split(choices, ((column, train), (column, test)))

    def move(name: str) -> None:
        _use_split(choices, usual_split(choices.source.profile, name))

    first, second, third = st.columns(3)
    options = list(dict.fromkeys([*columns, column]))
    first.selectbox("Column", options, **showing("split.column", column, move))
    second.selectbox(
        "Train on", labels, **showing("split.train", trained, partial(relabel, test=tested))
    )
    third.selectbox("Test on", labels, **showing("split.test", tested, partial(relabel, trained)))
    rest = "Rows with any other label are set aside." if len(labels) > 2 else ""
    st.caption(sentences(f"{quote(column)} is not a feature.", rest))


def _has_readable_file(analysis: Analysis) -> bool:
    """Draws the file's controls, or why it cannot be read."""
    identity = analysis.source.identity
    label = f"Upload rows with the same columns, {quote(analysis.settings.target)} included"
    uploader(label, "test", partial(tables.keep_new_rows, identity))
    if not (file := test_file(analysis)):
        return False
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Your file is {quote(file.name)}.", width="content")
        place = {"tab": "Predict", "view": "Many rows"}
        st.button("Get its predictions", on_click=address.go_to, args=(analysis.topic.key, place))
        st.button("Remove it", on_click=tables.remove_new_rows, args=(identity,))
    choose = partial(tables.reread_new_rows, identity)
    try:
        assumptions("test", read_test_file(analysis, file), choose)
    except files.Gone as error:
        st.info(str(error))
    except core.DataError as error:
        refused("test", file, error, choose)
    else:
        return True
    return False


def marks_on(analysis: Analysis, rows: core.Examples) -> Marks:
    training, threshold = analysis.overall.examples, analysis.settings.threshold
    return analysis.result(_marks, analysis.fit, training, rows, threshold)


def _marks(fit: Fit, training: core.Examples, rows: core.Examples, threshold: float) -> Marks:
    return mark(fit, training, rows, threshold)


def _results(analysis: Analysis, test: core.Examples) -> None:
    name, target = analysis.family.error_name, test.target
    tested, trained = marks_on(analysis, test), marks_on(analysis, analysis.overall.examples)
    extra = "Accuracy" if target.labels else "J = RMSE² / 2"
    table(
        ["", "Rows", name, "Guessing", extra],
        (
            [
                rows,
                f"{marks.m:,}",
                number(marks.error, 5),
                number(marks.baseline, 5),
                number(half_square(marks.error), 5)
                if marks.accuracy is None
                else percent(marks.accuracy),
            ]
            for rows, marks in (("Training rows", trained), ("Test set", tested))
        ),
    )
    if analysis.fit.status != "converged":
        st.markdown("The fit has no minimum, so these depend on where it stopped. Add a penalty λ.")
    numbering = from_one if test_file(analysis) else analysis.source.row_numbers
    if finding := analysis.result(ruling_row, analysis.fit, test, numbering):
        notice(finding)
    if test_file(analysis) and test.left_out:
        _offer_fill(analysis, test.left_out)
    if tested.confusion is not None:
        classes = target.classes or (target.negative, target.positive)
        with st.container(width=MATRIX_WIDTH):
            confusion_chart(tested.confusion, classes).show("The test set's confusion matrix.")
        notice(confusion_finding(tested.confusion, classes))
    st.caption(
        "These are the exact fit's. The test rows play no part in it, nor in the score on unseen "
        "rows. Their figure stays honest only while you do not choose by it."
    )


def _offer_fill(analysis: Analysis, rows: int) -> None:
    if analysis.settings.fill:
        st.caption(f"Not scored: {count(rows, 'row')} with no known target or no prediction.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"Not scored: {count(rows, 'row')} with a blank, or a label that training never saw.",
            width="content",
        )
        st.button(
            "Fill in what is unknown",
            help="A blank becomes the mean or the commonest label, in the training rows too. "
            "A new label counts as its column's baseline.",
            on_click=partial(analysis.choices.change, fill=True),
        )
