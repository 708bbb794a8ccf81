import threading

import pytest

from core.common.reporting import report
from pages.ui import background
from pages.ui.server import visitor_memory


@pytest.fixture(autouse=True)
def one_visitor(monkeypatch):
    workload = background.Workload()
    monkeypatch.setattr(background, "per_visitor", lambda kind: workload)
    monkeypatch.setattr(visitor_memory, "visitor", visitor_memory.Visitor)


def test_a_job_is_started_once_and_a_new_one_ends_it():
    reported, ended = threading.Event(), threading.Event()

    def endless():
        try:
            while True:
                report(0.5)
                reported.set()
        finally:
            ended.set()

    first = background.job_for("first", endless)
    assert reported.wait(60) and first.share_done == 0.5
    assert background.job_for("first", endless) is first
    assert background.job_for("second", lambda: 7).future.result(60) == 7
    assert ended.wait(60)


def test_a_fault_reaches_whoever_asks_for_the_result():
    with pytest.raises(ZeroDivisionError):
        background.job_for("faulty", lambda: 1 / 0).future.result(60)
