"""All four paths of Learn, walked in a real browser with a wrong answer and then a right one."""

import re

import numpy as np
from playwright.sync_api import expect

from pages.ui.lessons import steps
from tools.browser import click, middle, settle, visit


def task(page):
    return page.locator(".st-key-task")


def rows(page):
    cells = [row.split() for row in task(page).locator("tbody tr").all_inner_texts()]
    return np.array([[float(cell.replace("−", "-")) for cell in row] for row in cells])


def by_hand(page, theta, *, squared=False, logistic=False, l2=0):
    """The cost and the next θ on the task's rows, straight from the course's formulas."""
    *columns, y = rows(page).T
    X = np.column_stack([y**0, *columns, *([columns[0] ** 2] if squared else [])])
    theta, m = np.array(theta, float), len(y)
    f, w = X @ theta, np.append(0, theta[1:])
    losses = (f - y) ** 2 / 2
    if logistic:
        f = 1 / (1 + np.exp(-f))
        losses = -np.log(np.where(y == 1, f, 1 - f))
    gradient = (X.T @ (f - y) + l2 * w) / m
    return losses.mean() + l2 * w @ w / (2 * m), theta - (0.5 if logistic else 0.1) * gradient


def cost(theta, **how):
    return lambda page: [by_hand(page, theta, **how)[0]]


def cost_as_a_sum(theta, **how):
    return lambda page: [3 * by_hand(page, theta, **how)[0]]


def step(theta, **how):
    return lambda page: by_hand(page, theta, **how)[1]


def step_uphill(theta, **how):
    return lambda page: 2 * np.array(theta) - by_hand(page, theta, **how)[1]


def zscore(ddof):
    return lambda page: [((x := rows(page)[:, 0])[-1] - x.mean()) / x.std(ddof=ddof)]


def sums(square):
    return lambda page: [(x := rows(page)[:, 0]).sum(), square(x)]


def as_it_opens(page):
    pass


def onto_the_cross(page):
    page.locator(".stage .map .plot").scroll_into_view_if_needed()
    page.mouse.click(*middle(page.locator(".stage .map .cross").last))


def alpha(value):
    def type_it(page):
        box = page.locator(".stage .dial.alpha [type=text]")
        box.fill(value)
        box.press("Enter")

    return type_it


def choice(text):
    return lambda page: page.locator(".st-key-picture").get_by_text(text, exact=True).click()


def slide(notches):
    def press(page):
        for _ in range(notches):
            page.locator(".st-key-picture").get_by_role("slider").press("ArrowRight")
            settle(page)

    return press


LINE, PLANE, ODDS = [2, 0.5], [2, 0.5, -0.2], [-1, 0.5]
# For each step: a wrong answer, some words of the hint that fits it, and the right answer.
WALKS = {
    "linear": {
        "line": ([300], "Add b", [400]),
        "cost": (cost_as_a_sum(LINE), "a sum, not a mean", cost(LINE)),
        "slope": ([92], "uphill", [108]),
        "bowl": (as_it_opens, "tilted", onto_the_cross),
        "descent": (step_uphill(LINE), "uphill", step(LINE)),
        "rate": (alpha("2"), "it diverges. Lower α", alpha("0.6")),
        "curve": ("Raise α", "creeps down", "Lower α"),
        "jump": ([700], "sign", [100]),
    },
    "multivariate": {
        "weights": ([140], "Add b", [190]),
        "matrix": ([50, 3], "One column is missing", [50, 4]),
        "descent": (step_uphill(PLANE), "uphill", step(PLANE)),
        "valley": ("The scaled one", "Round rings", "They predict the same"),
        "scaling": (zscore(1), "m − 1", zscore(0)),
        "engineering": (as_it_opens, "goes lower", choice("frontage (m) × depth (m)")),
        "normal": (sums(lambda x: x.sum() ** 2), "Square each x", sums(lambda x: x @ x)),
        "twins": ([10], "exact copy", [5]),
    },
    "polynomial": {
        "powers": ([49], "Only x is squared", [31]),
        "terms": (as_it_opens, "goes lower", choice("log x")),
        "overfitting": (as_it_opens, "Raise the degree", slide(3)),
        "variance": ("High bias", "even on its training rows", "High variance"),
        "penalty": (
            cost(PLANE, squared=True),
            "penalty is missing",
            cost(PLANE, squared=True, l2=6),
        ),
        "shrink": (step(LINE), "penalty is missing", step(LINE, l2=6)),
        "lambda": (as_it_opens, "Raise λ", slide(5)),
    },
    "logistic": {
        "classes": ([2], "reaches 0", [7]),
        "sigmoid": ([0.119], "that y is 0", [0.881]),
        "boundary": ([2.5], "z is 0", [2]),
        "curved": ([9], "radius squared", [3]),
        "loss": (cost_as_a_sum(ODDS, logistic=True), "not a mean", cost(ODDS, logistic=True)),
        "convex": ("Exactly one", "no false bottom", "None"),
        "descent": (step_uphill(ODDS, logistic=True), "uphill", step(ODDS, logistic=True)),
        "many": ("It cannot say", "no threshold", "Dog"),
        "solvers": ("Gradient descent", "many rows", "The normal equation"),
    },
}


def answer(page, given):
    """Numbers to type, a choice to make, or something to do on the page, which may give numbers."""
    if callable(given):
        given = given(page)
        settle(page)
    if isinstance(given, str):
        task(page).get_by_text(given, exact=True).click()
    elif given is not None:
        for box, value in zip(task(page).get_by_role("textbox").all(), given, strict=True):
            box.fill(f"{value:.3f}")
    click(page, "button", "Check")


def says(page, words):
    expect(task(page).get_by_test_id("stAlert")).to_contain_text(words, timeout=60_000)


def heading(page, title):
    expect(page.get_by_role("heading", name=title, exact=True)).to_be_in_viewport(timeout=60_000)
    settle(page)


def test_every_step_is_walked_from_home_to_the_solvers(blank_page):
    page, url = blank_page
    page.set_viewport_size({"width": 1366, "height": 768})
    visit(page, url)
    page.get_by_role("link", name="Start the course").click()
    for topic, walk in WALKS.items():
        assert list(walk) == list(steps(topic))
        for key, (wrong, hint, right) in walk.items():
            heading(page, steps(topic)[key].title)
            assert not page.locator(".katex-error, [data-testid=stException]").count(), key
            answer(page, wrong)
            says(page, re.compile(f"Not yet.*{re.escape(hint)}"))
            answer(page, right)
            says(page, "Correct")
            page.get_by_text(re.compile("^(Next|Finally): ")).click()
    heading(page, "Solvers")
    visit(page, url)
    expect(page.get_by_role("link", name="Every step is done")).to_be_visible()


def test_a_solution_leads_to_a_fresh_question_and_home_continues_there(blank_page):
    page, url = blank_page
    visit(page, f"{url}/linear?tab=Learn&lesson=slope")
    answer(page, [92])
    says(page, "uphill")
    assert "108" not in task(page).inner_text()
    click(page, "button", "Show the solution")
    says(page, "w = 108")
    expect(task(page).get_by_role("button", name="Check")).to_be_disabled()
    task(page).get_by_text("Try a fresh question").click()
    expect(task(page)).to_contain_text("w = 250", timeout=60_000)

    visit(page, url)
    page.get_by_role("link", name="Continue: The slope points the way").click()
    heading(page, "The slope points the way")
