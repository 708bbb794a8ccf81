"""Install the app from a wheel and from git, and use each copy outside the checkout.

Run `python -m tools.try_installs [PYTHON]`. The wheel is built from the files as they are, and git
installs what is committed.
"""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from playwright.sync_api import Page, expect

from .browser import ROOT, chromium, click, serve, upload, visit

NOTEBOOK_USE = "from regression_lab import core; print(core.fit([1, 2], [300, 500]))"
# Each pair of rows is 10 to either side of one line. So that is the best line, and its RMSE is 10.
TABLE = "size,price\n" + "".join(
    f"{size},{100 + 200 * size + miss}\n" for size in range(1, 21) for miss in (-10, 10)
)
FINDINGS = ("f(x) = 100 + 200·x", "Both methods agree", "10 on training rows", "on unseen rows")
PRIMARY_COLOUR = "rgb(15, 118, 110)"


def see_both_verdicts(page: Page) -> None:
    for finding in FINDINGS:
        expect(page.get_by_test_id("stMain")).to_contain_text(finding, timeout=60_000)


def try_install(python: str, requirement: str, folder: Path) -> None:
    folder.mkdir()
    subprocess.run([python, "-m", "venv", folder / "env"], check=True)
    programs = folder / "env" / "bin"
    subprocess.run([programs / "pip", "install", "-qq", requirement], check=True)
    summary = subprocess.check_output([programs / "python", "-c", NOTEBOOK_USE], cwd=folder)
    assert b"by the normal equation" in summary, summary

    with serve([str(programs / "regression-lab")], folder) as server, chromium() as browser:
        page = browser.new_page()
        page.set_default_timeout(60_000)
        for path in ("logistic", "polynomial", "multivariate", "linear"):
            visit(page, f"{server.url}/{path}")
            page.get_by_text("Both methods agree").wait_for()
        upload(page, "mine.csv", TABLE.encode())
        see_both_verdicts(page)
        page.reload()  # The table comes back through the scripts that the wheel must hold.
        see_both_verdicts(page)
        click(page, "tab", "Learn")
        page.get_by_role("heading", name="A line makes predictions").wait_for()
        visit(page, server.url)
        styled = page.get_by_role("link", name="Continue")
        themed = page.get_by_role("radio", name="w, b")
        assert styled.evaluate("e => getComputedStyle(e).backgroundColor") == PRIMARY_COLOUR
        assert themed.evaluate("e => getComputedStyle(e).borderColor") == PRIMARY_COLOUR
    print(f"Installed and used {requirement}")


def main(python: str = sys.executable) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        subprocess.run(
            [python, "-m", "pip", "wheel", "-qq", "--no-deps", "-w", folder, ROOT], check=True
        )
        (wheel,) = folder.glob("*.whl")
        top_level = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
        assert {name for name in top_level if "dist-info" not in name} == {"regression_lab"}
        try_install(python, str(wheel), folder / "wheel")
        try_install(python, f"git+{ROOT.as_uri()}", folder / "git")


if __name__ == "__main__":
    main(*sys.argv[1:])
