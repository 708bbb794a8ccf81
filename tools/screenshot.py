"""Take the README's screenshot from the running app: `make screenshot`."""

from .browser import ROOT, chromium, serve, visit

if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1400, "height": 850})
        visit(page, f"{server.url}/polynomial?data=curve&iterations=12")
        page.screenshot(path=ROOT / "docs" / "screenshot.png")
