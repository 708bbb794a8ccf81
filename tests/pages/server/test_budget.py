"""The budget alone, on a server whose memory in use is whatever the test says."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from core.common.errors import NoRoom
from pages.ui.server import allocator, budget, limit
from pages.ui.server.limit import MB
from pages.ui.server.visitor_memory import InUse, Results, Visitor


@pytest.fixture
def server(monkeypatch):
    """400 MB are free. Each thread acts for `server.here.who`."""
    server = SimpleNamespace(in_use=200, visitors=[], here=threading.local())
    monkeypatch.setattr(allocator, "in_use", lambda: server.in_use * MB)
    monkeypatch.setattr(limit, "memory_limit", lambda: 600 * MB + budget.MARGIN)
    monkeypatch.setattr(budget, "visitor_at_work", lambda: server.here.who)
    monkeypatch.setattr(budget, "visitors", lambda: server.visitors)
    server.budget = budget.Budget()
    return server


def arrive(server, results=0, table=0, **state):
    def part(kind, megabytes):
        class Held(kind):
            size = megabytes

            def clear(self):
                server.in_use, self.size = server.in_use - self.size, 0

        return Held()

    parts = {Results: part(Results, results), InUse: part(InUse, table)}
    server.in_use += results + table
    server.visitors.append(who := Visitor(parts, has_large_results=results + table > 0, **state))
    return who


def reserve(server, who, megabytes):
    server.here.who = who
    return server.budget.reserve(megabytes * MB, lambda free: f"{free // MB} would fit.")


def held(who):
    return [part.size for part in who.parts.values()]


def test_a_refusal_gives_both_sizes(server):
    with pytest.raises(NoRoom, match=r"about 401 MB,.* 400 MB free\. 400 would fit\.$"):
        reserve(server, arrive(server, at_work=1), 401)


def test_two_cannot_both_have_the_same_memory(server, monkeypatch):
    monkeypatch.setattr(budget, "LONGEST_WAIT_SECONDS", 0)
    reserve(server, arrive(server, at_work=1), 300)
    with pytest.raises(NoRoom, match=r"100 MB free.*Other work is under way"):
        reserve(server, arrive(server, at_work=1), 300)


def test_what_is_reserved_and_in_use_counts_once(server):
    reserve(server, who := arrive(server, at_work=1), 300)
    server.in_use += 250
    reserve(server, who, 100)
    with pytest.raises(NoRoom, match="has 0 MB free"):
        reserve(server, who, 10)


def test_the_second_waits_for_the_first(server):
    first = reserve(server, arrive(server, at_work=1), 300)
    with ThreadPoolExecutor() as pool:
        second = pool.submit(reserve, server, arrive(server, at_work=1), 300)
        while not server.budget._waiting:
            assert not second.done()
        server.budget.release(first)
        assert second.result(60).size == 300 * MB


def test_memory_that_comes_free_just_after_others_work_is_waited_for(server, monkeypatch):
    monkeypatch.setattr(budget, "SECONDS_TO_LET_GO", 60)
    arrive(server, last_large_work=time.monotonic())
    server.in_use += 300
    with ThreadPoolExecutor() as pool:
        asked = pool.submit(reserve, server, arrive(server, at_work=1), 300)
        while not server.budget._waiting:
            assert not asked.done()
        server.in_use -= 300
        assert asked.result(60)


def test_of_two_that_need_each_others_room_one_gives_way(server):
    both = [arrive(server, at_work=1), arrive(server, at_work=1)]
    _, last = (reserve(server, who, 150) for who in both)
    with ThreadPoolExecutor() as pool:
        more = pool.submit(reserve, server, both[0], 200)
        while not server.budget._waiting:
            assert not more.done()
        with pytest.raises(NoRoom):
            reserve(server, both[1], 200)
        server.budget.release(last)
        assert more.result(60)


def test_only_as_many_idle_visitors_give_way_as_must(server):
    recent = arrive(server, 50, 50, last_large_work=2)
    earlier = arrive(server, 50, 50, last_large_work=1)
    asker = arrive(server, 50, 50, at_work=1)
    reserve(server, asker, 200)
    assert [held(who) for who in (recent, earlier, asker)] == [[50, 50], [0, 0], [50, 50]]


def test_the_askers_own_results_go_last_and_never_the_table_in_use(server, monkeypatch):
    monkeypatch.setattr(budget, "LONGEST_WAIT_SECONDS", 0)
    busy, asker = arrive(server, 50, 50, at_work=1), arrive(server, 50, 50, at_work=1)
    reserve(server, asker, 250)
    assert [held(busy), held(asker)] == [[50, 50], [0, 50]]


def test_what_was_reserved_in_advance_is_not_asked_for_again(server, monkeypatch):
    monkeypatch.setattr(budget, "_budget", server.budget)
    server.here.who = who = arrive(server, at_work=1)
    with budget.in_advance(300 * MB, str), budget.reserved(200 * MB, str):
        assert server.budget.reserved_by(who) == 300 * MB
        with budget.reserved(150 * MB, str):
            assert server.budget.reserved_by(who) == 350 * MB
    with budget.reserved(100 * MB, str):
        assert server.budget.reserved_by(who) == 100 * MB
