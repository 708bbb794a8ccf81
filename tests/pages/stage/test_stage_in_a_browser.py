"""The stage under a mouse, a finger and a keyboard. What it then shows is compared with core."""

import re
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import core
from tools.browser import (
    along_slider,
    click,
    middle,
    settle,
    upload,
    visit,
)
from tools.proxy import proxy_to

expect.set_options(timeout=60_000)
LAPTOP, PHONE = {"width": 1366, "height": 700}, {"width": 390, "height": 760}
ALPHA = "Learning rate α"
SIZE, PRICE = "size (100 m²)", "price (1000s)"
# Each labelled tick of a panel: its text, whether it is on the x axis, and where it is on screen.
TICKS = """panel => [...panel.querySelectorAll('svg text')].map(text => {
    const [x, y] = ['x', 'y'].map(name => Number(text.getAttribute(name)));
    const point = new DOMPoint(x, y - 4).matrixTransform(text.getScreenCTM());
    return [text.textContent, x >= 0, x >= 0 ? point.x : point.y] })"""


@pytest.fixture
def url(served):
    return served[0]


@pytest.fixture
def opened(served):
    """Opens a path. An error in the page, or a request to another machine, fails the test."""
    (url, browser), pages, faults = served, [], []

    def open_path(path, phone=False, motion="reduce", through=None):
        page = browser.new_page(
            viewport=PHONE if phone else LAPTOP, has_touch=phone, reduced_motion=motion
        )
        page.on("pageerror", lambda error: faults.append(str(error)))
        outside = re.compile(r"^https?://(?!127\.0\.0\.1:)")
        page.route(outside, lambda route: (faults.append(route.request.url), route.abort()))
        pages.append(page)
        visit(page, f"{through or url}/{path}")
        return page

    yield open_path
    for page in pages:
        page.close()
    assert not faults


def example(name):
    return pd.read_csv(f"datasets/{name}.csv")


def as_number(text):
    return float(text.replace("−", "-").replace(",", ""))


def pixel_of(page, panel, x, y):
    """Where a point is on screen, going by the labels on the panel's axes."""
    ticks = page.locator(f".panel.{panel}").evaluate(TICKS)
    pixel = []
    for across, value in ((True, x), (False, y)):
        marks = [(as_number(text), at) for text, is_x, at in ticks if is_x == across]
        inner = marks[1:-1] if len(marks) > 3 else marks  # Those at the ends may be nudged in.
        pixel.append(float(np.polyval(np.polyfit(*np.transpose(inner), 1), value)))
    return pixel


@contextmanager
def dragging(page, start, end):
    """The pointer is still down inside the block."""
    path = np.linspace(start, end, 9)[1:].tolist()
    if page.viewport_size == PHONE:
        device = page.context.new_cdp_session(page)

        def touch(kind, *points):
            touches = [{"x": x, "y": y} for x, y in points]
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

        touch("touchStart", start)
        for point in path:
            touch("touchMove", point)
        yield
        touch("touchEnd")
    else:
        page.mouse.move(*start)
        page.mouse.down()
        for point in path:
            page.mouse.move(*point)
        yield
        page.mouse.up()
    settle(page)


def tap(page, pixel):
    (page.touchscreen.tap if page.viewport_size == PHONE else page.mouse.click)(*pixel)
    settle(page)


def coefficients(page):
    """Descent's and the exact ones, from the table."""
    rows = page.locator(".stage tr:has(.symbol)").all()
    return np.transpose([list(map(as_number, r.locator("td").all_inner_texts())) for r in rows])


def assert_shows_fit(page, X, y, **options):
    assert_allclose(coefficients(page)[1], core.fit(X, y, **options).coefficients, rtol=1e-5)


def link(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def history_length(page):
    return page.evaluate("history.length")


def tip(page):
    """The row that is pointed at, counted from 0, and its cells."""
    head, *cells = page.locator(".tip > :is(strong, div:not(.keys))").all_inner_texts()
    named = dict(cell.split(": ") for cell in cells)
    return int(head.removeprefix("Row ")) - 1, named


def exact_cell(page):
    return page.locator(".stage tr:has(.symbol) td").last


both_pointers = pytest.mark.parametrize("phone", [False, True], ids=["mouse", "touch"])


@both_pointers
def test_alpha_is_followed_during_a_drag_and_is_one_step_of_the_history(opened, phone):
    page = opened("linear?iterations=20", phone)
    before = history_length(page)
    with dragging(page, along_slider(page, ALPHA, 0.68), along_slider(page, ALPHA, 0.85)):
        expect(page.locator(".verdict")).to_contain_text("Diverged: α must be below 0.966")
        assert "alpha" not in link(page)
    flats, alpha = example("flats"), float(link(page)["alpha"])
    options = {"scaling": "none", "alpha": alpha, "iterations": 20}
    descent = core.fit(flats[[SIZE]], flats[PRICE], solver="gradient_descent", **options)
    assert_allclose(coefficients(page)[0], descent.coefficients, rtol=1e-5)
    assert history_length(page) == before + 1

    click(page, "button", "Use a safe α")
    expect(page.locator(".verdict")).to_contain_text("Still on its way")
    page.go_back()
    expect(page.get_by_label(f"{ALPHA}, typed")).to_have_value(f"{alpha:g}")


@both_pointers
def test_a_dragged_dot_pulls_the_line_and_one_undo_puts_it_back(opened, phone):
    page, flats = opened("linear", phone), example("flats")
    row, slope = flats[SIZE].idxmax(), exact_cell(page).inner_text()
    with dragging(page, pixel_of(page, "data", *flats.loc[row]), pixel_of(page, "data", 1.6, 120)):
        expect(exact_cell(page)).not_to_have_text(slope)
    tap(page, pixel_of(page, "data", 1.6, 120))
    named, cells = tip(page)
    moved = flats.astype(float)
    moved.loc[row] = as_number(cells[SIZE]), as_number(cells[PRICE])
    assert named == row
    assert_allclose(moved.loc[row], [1.6, 120], rtol=0.06)
    assert_shows_fit(page, moved[[SIZE]], moved[PRICE])

    page.reload()
    settle(page)
    assert_shows_fit(page, moved[[SIZE]], moved[PRICE])
    click(page, "button", "Undo")
    assert_shows_fit(page, flats[[SIZE]], flats[PRICE])
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)


@both_pointers
def test_adding_and_removing_rows_bends_a_boundary(opened, phone):
    page, exam = opened("logistic?degree=2&l2=1", phone), example("exam")
    features, options = ["hours studied", "hours slept"], {"degree": 2, "l2": 1}
    click(page, "button", "Add a row of no")
    tap(page, pixel_of(page, "data", 9, 6.3))
    click(page, "button", "Add a row of no")
    tap(page, pixel_of(page, "data", 9, 6.3))
    row, cells = tip(page)
    assert (row, cells["passed"]) == (len(exam), "no")
    exam.loc[row, [*features, "passed"]] = [*(as_number(cells[f]) for f in features), "no"]
    assert_shows_fit(page, exam[features], exam["passed"], kind="logistic", **options)

    row = exam["hours studied"].idxmin()
    tap(page, pixel_of(page, "data", *exam.loc[row, features]))
    exam = exam.drop(tip(page)[0])
    click(page, "button", "Remove")
    assert_shows_fit(page, exam[features], exam["passed"], kind="logistic", **options)


def test_editing_an_example_leaves_the_other_pages_on_theirs(opened):
    page = opened("linear")
    click(page, "button", "Add a row")
    tap(page, pixel_of(page, "data", 0.5, 450))
    expect(page.get_by_role("combobox", name="Data")).to_have_value("Yours: flats.csv")
    click(page, "link", "Logistic")
    expect(page.get_by_role("combobox", name="Data")).to_have_value("Study and exams")
    click(page, "link", "Linear")
    expect(page.locator(".comparison")).to_contain_text("41 rows")


@both_pointers
def test_the_start_is_dragged_in_the_coefficients_own_units(opened, phone):
    page = opened("linear?scaling=zscore&iterations=3", phone)
    with dragging(page, middle(page.locator(".handle.start")), pixel_of(page, "map", 300, 100)):
        expect(page.locator(".verdict")).to_contain_text("the point that you chose")
    flats, start = example("flats"), np.array(link(page)["start"].split(","), float)
    problem = core.Problem(core.Design(core.prepare(flats[[SIZE]], flats[PRICE])))
    assert_allclose(problem.basis.own_units(start), [100, 300], atol=12)
    descent = problem.descend(iterations=3, start=start)
    assert_allclose(coefficients(page)[0], descent.coefficients, rtol=1e-5)


@both_pointers
def test_your_own_line_is_held_by_its_handles_and_costed(opened, phone):
    page, flats = opened("linear?tab=Explore&view=Fit by hand", phone), example("flats")
    for handle, price in zip(page.locator(".handle.own").all(), (200, 400), strict=True):
        x, y = middle(handle)
        with dragging(page, (x, y), (x, pixel_of(page, "data", 1, price)[1])):
            pass
    b, w = map(float, link(page)["start"].split(","))
    assert 140 < w < 185
    cost = np.mean((w * flats[SIZE] + b - flats[PRICE]) ** 2) / 2
    said = re.search(r"costs J = ([\d,.]+),", page.locator(".panel.data footer").inner_text())
    assert as_number(said[1]) == pytest.approx(cost, rel=1e-4)


def test_degree_and_penalty_are_followed_during_a_drag(opened):
    page, curve = opened("polynomial"), example("curve")
    with dragging(page, along_slider(page, "Degree", 2 / 11), along_slider(page, "Degree", 6 / 11)):
        expect(page.locator(".stage tr:has(.symbol)")).to_have_count(8)
    last = exact_cell(page).inner_text()
    with dragging(page, along_slider(page, "Penalty λ", 0), along_slider(page, "Penalty λ", 0.5)):
        expect(exact_cell(page)).not_to_have_text(last)
    assert_shows_fit(page, curve[["x"]], curve["y"], degree=7, l2=float(link(page)["l2"]))


def test_quick_gestures_to_a_far_server_are_each_made_once(opened, url):
    with proxy_to(urlsplit(url).port, 0.3) as far:
        page, flats = opened("linear", through=far.url), example("flats")
        places = [pixel_of(page, "data", size, 300) for size in (0.4, 1.2, 1.6)]
        page.get_by_role("button", name="Add a row").click()
        for place in places:
            page.mouse.click(*place)
        page.get_by_role("slider", name=ALPHA).press("ArrowLeft")
        page.get_by_role("tab", name="Predict").click()
        expect(page).to_have_url(re.compile(r"table=.*alpha=0\.4&tab=Predict"))
        click(page, "tab", "Side by side")
        for added in (3, 2, 1):
            expect(page.locator(".comparison")).to_contain_text(f"{len(flats) + added} rows")
            page.get_by_role("button", name="Undo").click()
        expect(page.locator(".comparison")).to_contain_text(f"{len(flats)} rows")
        assert_shows_fit(page, flats[[SIZE]], flats[PRICE])


def test_escape_abandons_a_drag(opened):
    page, flats = opened("linear"), example("flats")
    slope = exact_cell(page).inner_text()
    with dragging(page, pixel_of(page, "data", *flats.loc[0]), pixel_of(page, "data", 1.7, 100)):
        expect(exact_cell(page)).not_to_have_text(slope)
        page.keyboard.press("Escape")
    assert exact_cell(page).inner_text() == slope and not link(page)


def test_everything_can_be_moved_by_keyboard(opened):
    page, flats = opened("linear?iterations=5"), example("flats").astype(float)

    def press(target, *keys):
        target.focus()
        for key in keys:
            page.keyboard.press(key)
        settle(page)

    press(page.get_by_role("slider", name=ALPHA), *["ArrowLeft"] * 3)
    press(page.get_by_label("Starting point"), "ArrowUp", "ArrowRight")
    data = page.locator(".panel.data .plot")
    press(data, "ArrowRight", *["Shift+ArrowUp"] * 10)
    row, cells = tip(page)
    assert row == flats[SIZE].idxmin() and as_number(cells[PRICE]) > flats.loc[row, PRICE] + 80
    flats.loc[row] = as_number(cells[SIZE]), as_number(cells[PRICE])
    press(data, "ArrowRight")
    flats = flats.drop(tip(page)[0])
    press(data, "Delete")

    alpha, start = float(link(page)["alpha"]), np.array(link(page)["start"].split(","), float)
    assert alpha == 0.33 and (start > 0).all()
    problem = core.Problem(core.Design(core.prepare(flats[[SIZE]], flats[PRICE])), "none")
    expected = [problem.descend(alpha, 5, start=start).coefficients, problem.exact.coefficients]
    assert_allclose(coefficients(page), expected, rtol=1e-5)


def test_it_plays_pauses_steps_and_scrubs_with_no_word_to_the_server(opened, url):
    page, sent = opened("", motion="no-preference"), []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"{url}/linear?tab=Watch&view=Replay")
    step, cost = page.locator(".step"), page.locator(".cost .reading")
    expect(page.get_by_role("button", name="Pause")).to_be_attached()
    expect(step).to_have_text("Step 411 of 411")
    settle(page)
    before = len(sent)

    page.get_by_role("slider", name="Step", exact=True).fill("0")
    page.get_by_role("button", name="Step forward").press("Enter")
    expect(cost).to_have_text("J = 1,230.6")
    page.get_by_role("button", name="Step back").click()
    expect(step).to_have_text("Step 0 of 411")
    page.get_by_role("button", name="Play").evaluate(
        "play => new Promise(done => { play.click(); setTimeout(() => done(play.click()), 900) })"
    )
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert step.inner_text() != "Step 411 of 411"
    box = page.locator(".cost .plot").bounding_box()
    page.mouse.click(box["x"] + box["width"] - 3, box["y"] + 50)
    expect(cost).to_have_text("J = 277.91")
    assert len(sent) == before > 0


def test_it_holds_still_for_those_who_ask_and_the_bowl_turns(opened):
    page = opened("linear")
    assert page.locator(".step").inner_text() == "Step 411 of 411"
    click(page, "button", "3D")
    floor, (x, y) = page.locator(".floor"), middle(page.locator(".map .plot"))
    before = floor.get_attribute("d")
    with dragging(page, (x, y), (x + 60, y)):
        expect(floor).not_to_have_attribute("d", before)
    before = floor.get_attribute("d")
    page.locator(".map .plot").press("ArrowLeft")
    expect(floor).not_to_have_attribute("d", before)


def test_a_change_that_leaves_nothing_to_fit_is_refused_on_the_stage(opened):
    page = opened("logistic")
    upload(page, "few.csv", b"x,won\n1,no\n2,no\n3,yes\n4,no\n5,no\n")
    before = coefficients(page)
    tap(page, pixel_of(page, "data", 3, 1))
    click(page, "button", "Remove")
    expect(page.locator(".refusal")).to_contain_text("has only one value")
    for label, typed, why in [(ALPHA, "fast", "not a number"), ("Degree", "2.5", "from 1 to 12")]:
        page.get_by_label(f"{label}, typed").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator(".refusal")).to_contain_text(why)
    assert_allclose(coefficients(page), before)


def test_a_long_table_ends_on_the_true_fit_of_every_row(opened, random):
    frame = pd.DataFrame(random.normal(size=(60_000, 14)).round(3)).add_prefix("x")
    X = frame.copy()
    frame["y"] = (X @ np.arange(1, 15) + random.normal(size=len(X))).round(3)
    page = opened("multivariate")
    upload(page, "long.csv", frame.to_csv(index=False).encode())
    with dragging(page, along_slider(page, ALPHA, 0.7), along_slider(page, ALPHA, 0.45)):
        pass
    expect(page.locator(".verdict")).to_contain_text("Both methods agree")
    assert coefficients(page).shape == (2, 9)
    click(page, "button", "Show all 15")
    fit = core.fit(X, frame["y"]).coefficients
    assert_allclose(coefficients(page), [[fit.iloc[0], *fit.iloc[:0:-1]]] * 2, rtol=1e-5)


def test_many_features_are_drawn_along_the_score_or_along_one_of_them(opened):
    page = opened("multivariate")
    along = page.get_by_label("Draw along")
    along.select_option(label="depth (m)")
    expect(page.locator(".panel.data footer")).to_contain_text("held at their mean")
    along.select_option(label="the model's score")
    expect(page.locator(".panel.data footer")).to_contain_text("Every feature counts")


def test_the_stage_at_home_is_live_and_keeps_nothing(opened):
    page, flats = opened(""), example("flats")
    assert middle(page.get_by_test_id("stFileUploader"))[1] < LAPTOP["height"]
    reading = page.locator(".map .reading")
    before = reading.inner_text()
    with dragging(page, pixel_of(page, "data", *flats.loc[0]), pixel_of(page, "data", 1.7, 100)):
        expect(reading).not_to_have_text(before)
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    click(page, "link", "Linear")
    assert_shows_fit(page, flats[[SIZE]], flats[PRICE])


@both_pointers
@pytest.mark.parametrize("path", ["linear?alpha=1", "multivariate", "polynomial", "logistic"])
def test_the_controls_and_their_pictures_are_in_view_together(opened, path, phone):
    page = opened(path, phone)
    size, pictures = page.viewport_size, page.locator(".panels").bounding_box()
    last = page.locator(".controls" if phone else ".verdict").bounding_box()
    header = page.get_by_test_id("stHeader").bounding_box()["height"]
    scrolled = pictures["y"] - header if phone else 0
    assert last["y"] + last["height"] - scrolled <= size["height"]
    assert pictures["x"] + pictures["width"] <= size["width"]
