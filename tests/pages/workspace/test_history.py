"""The address says what is on screen, and Back and Forward behave as on any site."""

from learner import MY_LINE, add_table, box, go, has_address, open_tab, press, sees, set_typed
from playwright.sync_api import expect

from tools.browser import settle, visit


def is_chosen(page, name):
    expect(page.get_by_role("radio", name=name).first).to_be_checked()


def test_back_retraces_views_notation_and_pages(page, url):
    visit(page, f"{url}/linear")
    steps = page.evaluate("history.length")
    set_typed(page, "Learning rate α", "0.1", "alpha=0.1")
    go(page, "Home")
    go(page, "Linear")
    has_address(page, r"linear\?data=flats&alpha=0.1")
    open_tab(page, "Learn")
    press(page, "radio", "θ")
    has_address(page, ".*notation=theta.*")
    press(page, "button", "5")
    sees(page, "Gradient descent walks downhill")
    assert page.evaluate("history.length") == steps + 6

    page.go_back()
    is_chosen(page, "θ")
    page.go_back()
    is_chosen(page, "w, b")
    page.go_back()
    expect(page.get_by_role("tab", name="Side by side")).to_have_attribute("aria-selected", "true")
    page.go_back()
    sees(page, "A path through the course")
    page.go_back()
    expect(box(page, "Learning rate α")).to_have_value("0.1")
    page.go_back()
    expect(box(page, "Learning rate α")).to_have_value("0.44")  # The automatic one.

    for _ in range(6):  # With no wait between, and nothing may be cut off the history.
        page.go_forward()
    sees(page, "Gradient descent walks downhill")
    has_address(page, r"linear\?data=flats&alpha=0.1&notation=theta&tab=Learn&lesson=descent")
    assert page.evaluate("history.length") == steps + 6


def test_back_and_forward_cross_an_upload(page, url):
    visit(page, f"{url}/linear")
    add_table(page)
    set_typed(page, "Iterations", "2", "iterations=2")
    page.evaluate("history.go(-2)")
    sees(page, "price (1000s)")
    page.go_forward()
    sees(page, MY_LINE)
    page.go_forward()
    sees(page, "After 2 steps")


def test_links_reach_the_exercise_the_step_and_the_case(profile, network):
    page, other = profile().new_page(), profile().new_page()
    visit(page, f"{network.url}/linear?scaling=zscore&alpha=1&tab=Practise&exercise=quick")
    press(page, "button", "Check")
    sees(page, "Correct.")
    go(page, "Home")
    page.get_by_role("link", name="Misses make a cost").click()
    sees(page, "Which line is best?")
    settle(page)
    page.go_back()
    sees(page, "A path through the course")

    visit(page, f"{network.url}/linear?iterations=9&view=One+descent+step&step=4")
    expect(page.get_by_label("Step to work through")).to_have_value("4")
    open_tab(page, "Predict")
    page.get_by_role("spinbutton", name="size").fill("10")
    page.keyboard.press("Enter")
    sees(page, "2,412.71")
    visit(other, page.url)
    sees(other, "2,412.71")


def test_a_host_that_frames_the_app_is_told_the_address(page, server):
    page.goto(f"{server.url}/_stcore/health")
    page.set_content(
        f"""<script>onmessage = ({{data}}) => window.told = data.queryParams ?? window.told</script>
        <iframe src="{server.url}/linear?embed=true&alpha=0.1" width=1300 height=900></iframe>"""
    )
    page.wait_for_function("window.told === '?data=flats&alpha=0.1&embed=true'")
