"""Take the README's screenshot from the running app: `make screenshot`."""

from .browser import ROOT, chromium, click, serve, visit

if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        page = browser.new_page(
            viewport={"width": 1440, "height": 780},
            device_scale_factor=1.5,
            reduced_motion="reduce",
        )
        visit(page, f"{server.url}/linear?alpha=0.88")
        click(page, "button", "3D")
        page.get_by_role("slider", name="Step", exact=True).fill("9")
        page.evaluate("document.activeElement.blur()")
        page.mouse.move(1_000, 10)
        page.screenshot(path=ROOT / "docs" / "screenshot.png")
