"""Using the app in a browser as a quick learner would: acting at once, and waiting only to look."""

import re
import sys
import time
from pathlib import Path

from playwright.sync_api import expect

from tools.browser import serve, settle

PATIENCE = 60
expect.set_options(timeout=PATIENCE * 1_000)
# The best line is y = 200 + 135x.
MINE = b"x,y\n1,300\n2,500\n3,650\n4,700\n"
MY_LINE = "f(x) = 200 + 135·x"


def watched_server(folder, *flags):
    return serve(
        (sys.executable, str(Path(__file__).with_name("watched_server.py")), folder, *flags)
    )


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def secrets_on_server(folder):
    (folder / "search").touch()
    until(lambda: not (folder / "search").exists())
    return set((folder / "found").read_text().split())


def sees(page, text):
    expect(page.get_by_test_id("stMain")).to_contain_text(text)
    settle(page)
    assert not page.get_by_test_id("stException").count()


def has_address(page, pattern):
    expect(page).to_have_url(re.compile(rf"^http://[^/]+/{pattern}$"))
    settle(page)


def press(page, role, name):
    page.get_by_role(role, name=name).first.click()


def go(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=name).first.click()
    expect(page.locator("h1")).to_contain_text("Regression Lab" if name == "Home" else name)
    settle(page)


def open_tab(page, name):
    press(page, "tab", name)
    has_address(page, rf".*tab={re.escape(name.replace(' ', '+'))}.*")


def box(page, label):
    return page.get_by_role("textbox", name=f"{label}, typed")


def set_typed(page, label, text, in_address):
    box(page, label).clear()
    box(page, label).press_sequentially(text)
    box(page, label).press("Enter")
    has_address(page, f".*{in_address}.*")


def drop_file(page, name, content):
    file = {"name": name, "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def add_table(page, name="mine.csv", content=MINE):
    drop_file(page, name, content)
    shows_table(page, name)


def table_list(page):
    return page.get_by_role("combobox", name="Data", exact=True)


def shows_table(page, name):
    expect(table_list(page)).to_have_value(f"Yours: {name}")
    has_address(page, r"\w+\?table=.*")


def choose_table(page, name):
    table_list(page).click()
    page.get_by_role("option", name=f"Yours: {name}", exact=True).click()
    shows_table(page, name)


def own_tables(page):
    table_list(page).click()
    expect(page.get_by_role("option").first).to_be_visible()
    titles = page.get_by_role("option").all_inner_texts()
    page.keyboard.press("Escape")
    return [title.removeprefix("Yours: ") for title in titles if title.startswith("Yours: ")]


def cell_at(page, row, across):
    """Where a cell of the editor is. `across` is in pixels, from the right if it is negative."""
    expect(page.get_by_test_id("data-grid-canvas")).to_be_visible()
    grid = page.get_by_test_id("stDataFrame").bounding_box()
    return grid["x"] + across % grid["width"], grid["y"] + 35 * row + 17


def type_in_cell(page, row, text, across=-60, enter=True):
    editor = page.locator(".gdg-input")

    def opens():
        page.mouse.dblclick(*cell_at(page, row, across), delay=50)
        page.wait_for_timeout(200)
        return editor.count()

    until(opens)  # The grid takes no clicks until it has measured itself.
    editor.fill(text)
    if enter:
        editor.press("Enter")


def says_of_edits(page, text):
    expect(page.get_by_test_id("stSidebar")).to_contain_text(text)
    settle(page)


def download(page, name):
    with page.expect_download() as started:
        press(page, "button", name)
    return started.value.path().read_bytes()


def _ask_storage(page, question):
    return page.evaluate(
        """([method, ...key]) => new Promise(done => {
            indexedDB.open("regression-lab").onsuccess = ({target: {result: database}}) => {
                const items = database.transaction("items", "readwrite").objectStore("items");
                const asked = items[method](...key);
                asked.onsuccess = () => (database.close(), done(asked.result));
            };
        })""",
        question,
    )


def stored_keys(page):
    return _ask_storage(page, ["getAllKeys"])


def stored_work(page):
    return _ask_storage(page, ["get", "work"])


def store_work(page, text):
    _ask_storage(page, ["put", text, "work"])
