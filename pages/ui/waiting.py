"""What a page does about slow work: one bar shows it, and the learner's next click ends it.

Each run of a page listens to all that `core` reports, so no view has to ask for either.
"""

import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.common.reporting import reporting_to

from .background import Job, Value, Workload, drop_job, job_for
from .server.visitor_memory import per_visitor

SECONDS_UNHEARD, SECONDS_UNSHOWN, SECONDS_BETWEEN_LOOKS = 0.01, 0.4, 0.15
# A job that is done this soon is drawn by the run that started it. A longer wait would freeze the
# stage, whose drags are answered only between runs.
SECONDS_FOR_A_QUICK_JOB = 0.3
# Work that has stopped reporting is not waited for.
SECONDS_FOR_A_TURN = 1


class TooSlow(Exception):
    """The work has outlasted its `time_limit`."""


def _bar(label: str, share: float | None = None) -> str:
    """Without a `share`, the style sheet shows it only once a run has gone on for a while."""
    state, value = ("", "") if share is None else ("data-busy", f"value='{share:.3f}'")
    text = escape(label)
    return (
        f"<div class='working' role='status' {state}>{text}…"
        f"<progress aria-label='{text}' {value}></progress></div>"
    )


@dataclass
class _Run:
    slot: DeltaGenerator
    label: str = "Working"
    due: float = field(default_factory=lambda: time.perf_counter() + SECONDS_UNSHOWN)
    heard_at: float = 0.0
    has_shown: bool = False
    # The visitor's turn at slow work, if this run has asked for it.
    turn: ExitStack | None = None
    unfinished: tuple[str, Job[Any]] | None = None

    def hear(self, share: float) -> None:
        if self.turn and time.perf_counter() < self.heard_at + SECONDS_UNHEARD:
            return
        self.heard_at = time.perf_counter()
        workload = per_visitor(Workload)  # If there is a newer click, the run ends here.
        if self.turn is None:
            self.turn = ExitStack()
            if workload.job and not workload.job.future.done():
                drop_job()
            if workload.turn.acquire(timeout=SECONDS_FOR_A_TURN):
                self.turn.callback(workload.turn.release)
        self.show(share)

    def show(self, share: float) -> None:
        if (now := time.perf_counter()) > self.due:
            self.slot.html(_bar(self.label, share))
            self.due, self.has_shown = now + SECONDS_BETWEEN_LOOKS, True

    def end_turn(self) -> None:
        if self.turn:
            self.turn.close()
        self.turn = None


_run: ContextVar[_Run] = ContextVar("run")


@contextmanager
def attending(place: DeltaGenerator) -> Iterator[None]:
    """Around the drawing of a page. `place` is the same in every run."""
    run = _Run(place.empty())
    run.slot.html(_bar(run.label))
    token = _run.set(run)
    try:
        with reporting_to(run.hear):
            yield
    finally:
        run.end_turn()
        _run.reset(token)
    if run.has_shown:
        run.slot.html(_bar(run.label))
    # It is there in every run, since the browser's last look may arrive after the job is drawn.
    with place:
        st.fragment(_look, run_every=run.unfinished and SECONDS_BETWEEN_LOOKS)(run.unfinished)


def _look(unfinished: tuple[str, Job[Any]] | None) -> None:
    if unfinished:
        label, job = unfinished
        st.html(_bar(label, job.share_done))
        if job.future.done():
            st.rerun()


@contextmanager
def working(label: str) -> Iterator[None]:
    """Names the work inside, should the bar appear."""
    if (run := _run.get(None)) is None:  # A drag, or a callback.
        yield
        return
    outer, run.label = run.label, label
    try:
        yield
    finally:
        run.label = outer


def result_if_ready(label: str, key: Hashable, work: Callable[[], Value]) -> Value | None:
    """Or else the work goes on in the background, and the page is drawn again when it is done.

    Ask last: any other slow work of this run would end it.
    """
    run = _run.get()
    run.end_turn()
    job = job_for(key, work)
    if job.finishes_within(job.made_at + SECONDS_FOR_A_QUICK_JOB - time.perf_counter()):
        return job.take_result()
    run.unfinished = label, job
    return None


def awaited_result(label: str, key: Hashable, work: Callable[[], Value]) -> Value:
    """The same job, waited for. A click ends the wait, and the job goes on."""
    run = _run.get()
    run.end_turn()
    with working(label):
        while not (job := job_for(key, work)).finishes_within(SECONDS_BETWEEN_LOOKS):
            run.show(job.share_done)
    return job.take_result()


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """For work that no click can end. It raises `TooSlow` at its first report after that time."""
    deadline = time.perf_counter() + seconds

    def check(share: float) -> None:
        if time.perf_counter() >= deadline:
            raise TooSlow

    with reporting_to(check):
        yield
