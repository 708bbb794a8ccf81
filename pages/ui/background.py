"""Slow work in a thread, so that the page can finish and answer clicks while it goes on."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, TypeVar

from core.common.reporting import reporting_to

from .server.visitor_memory import InUse, in_a_thread, per_visitor

Value = TypeVar("Value")


class Abandoned(Exception):
    """Nobody wants the result any more."""


@dataclass(eq=False)
class Job(Generic[Value]):
    key: Hashable
    future: Future[Value] = field(default_factory=Future)
    made_at: float = field(default_factory=time.perf_counter)
    share_done: float = 0.0
    is_wanted: bool = True
    is_taken: bool = False

    def finishes_within(self, seconds: float) -> bool:
        return bool(wait([self.future], seconds).done)

    def take_result(self) -> Value:
        self.is_taken = True
        return self.future.result()

    def run(self, work: Callable[[], Value], turn: threading.Semaphore) -> None:
        with turn:
            try:
                self._hear(0)
                with reporting_to(self._hear):
                    self.future.set_result(work())
            except Abandoned:
                self.future.cancel()
            except Exception as error:  # It is raised again where the result is asked for.
                self.future.set_exception(error)

    def _hear(self, share_done: float) -> None:
        if not self.is_wanted:
            raise Abandoned
        self.share_done = max(self.share_done, min(share_done, 1.0))


@dataclass
class Workload(InUse):
    """A visitor's slow work takes turns, so that two pieces never need their memory at once."""

    turn: threading.Semaphore = field(default_factory=threading.Semaphore)
    job: Job[Any] | None = None

    def clear(self) -> None:
        """A result that no page has drawn yet stays, or two visitors could take turns for ever."""
        if (job := self.job) and job.is_taken:
            self.job = None


def job_for(key: Hashable, work: Callable[[], Value]) -> Job[Value]:
    """A visitor has one job. One with a new `key` ends the last, at its next report of progress.

    `work` runs outside the page, so it can neither draw nor reach the visitor's memory.
    """
    workload = per_visitor(Workload)
    if (job := workload.job) is None or job.key != key:
        drop_job()
        job = workload.job = Job(key)
        in_a_thread(partial(job.run, work, workload.turn))
    return job


def drop_job() -> None:
    workload = per_visitor(Workload)
    if job := workload.job:
        job.is_wanted, workload.job = False, None
