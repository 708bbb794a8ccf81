import gc
import weakref

import pytest
from driving import open_page, open_tab, set_control, stage, upload, verdicts

import core
from core.teaching.pictures import choosing
from pages.ui.cache import KEPT_PER_FUNCTION, Cache


class Result:
    def __init__(self, *arguments):
        self.arguments = arguments


def test_a_result_is_worked_out_once_and_few_are_kept():
    cache = Cache()
    assert cache.result(Result, 1) is cache.result(Result, 1)
    kept = weakref.WeakSet(cache.result(Result, i) for i in range(50))
    assert len(kept) == KEPT_PER_FUNCTION


def test_a_new_key_frees_all_that_was_within_the_old_one():
    cache = Cache()
    outer = cache.result(Result)
    inner = weakref.ref(cache.within("old").within(1).result(Result))
    assert cache.within("old").within(1).result(Result) is inner()
    cache.within("new")
    assert inner() is None and cache.result(Result) is outer


def alive(kind):
    gc.collect()
    return sum(isinstance(each, kind) for each in gc.get_objects())


@pytest.mark.parametrize("tab", ["Side by side", "Improve"])
def test_memory_stays_flat_as_the_sliders_move(tab, houses):
    app = open_tab(upload(open_page("polynomial"), houses), "polynomial", tab)
    counts = []
    for turn in range(1, 17):
        set_control(app, "text_input", "Penalty", str(turn))
        set_control(app, "slider", "Degree", 2 + turn % 2)
        if turn in (6, 16):
            counts.append([alive(kind) for kind in (core.Examples, core.Design, core.Model)])
    # Each search that is kept holds two fits or three.
    assert all(later <= earlier + KEPT_PER_FUNCTION for earlier, later in zip(*counts, strict=True))


def test_a_search_is_not_repeated_for_a_setting_that_it_does_not_depend_on(monkeypatch):
    searches, search = [], choosing.sweep
    monkeypatch.setattr(choosing, "sweep", lambda *given: searches.append(1) or search(*given))
    app = open_page("polynomial", tab="Explore", view="Best degree")
    set_control(set_control(app, "slider", "Degree", 7), "text_input", "Learning", "0.1")
    assert len(searches) == 1
    set_control(app, "text_input", "Penalty", "3")
    assert len(searches) == 1
    set_control(app, "selectbox", "Feature scaling", "max")
    assert len(searches) == 2


def test_on_a_long_table_the_first_verdict_does_not_wait_for_every_class(monkeypatch):
    def has_regions(app):
        return any("region" in layer["role"] for layer in stage(app)["data"]["layers"])

    monkeypatch.setattr("pages.ui.stage.content.MOST_AWAITED_ROWS", 100)
    app = open_page("logistic", data="penguins")
    set_control(app, "toggle", "All classes", True)
    assert verdicts(app)[0] and not has_regions(app)
    assert has_regions(app.run())
