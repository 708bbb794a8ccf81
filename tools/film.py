"""Film the stage for the README, in the running app: `make film`."""

import io
import math
from pathlib import Path

from PIL import Image
from playwright.sync_api import FloatRect, Page

from .browser import ROOT, Pixel, along_slider, chromium, click, serve, settle, visit

ALPHA = "Learning rate α"
FRAME_MILLISECONDS = 60
MARGIN = 10
# The page's time moves only from frame to frame, so the film is smooth on a slow machine.
STOP_THE_CLOCK = """() => {
    const request = requestAnimationFrame;
    window.filmTime = performance.now();
    performance.now = () => filmTime;
    window.requestAnimationFrame = (draw) => request(() => draw(filmTime));
}"""
NEXT_FRAME = """(milliseconds) => new Promise((done) => {
    filmTime += milliseconds;
    requestAnimationFrame(() => requestAnimationFrame(done));
})"""
# A screenshot shows no pointer.
DRAW_A_POINTER = """() => {
    document.body.insertAdjacentHTML("beforeend", `<svg width="22" height="28" stroke="white"
        style="position: fixed; top: -2px; left: -2px; z-index: 9999999; pointer-events: none">
        <path d="M2 2v20l5-5 4 9 4-2-4-8h7z" stroke-width="1.5"/></svg>`);
    const { style } = document.body.lastElementChild;
    addEventListener("pointermove", ({ x, y }) => (style.translate = `${x}px ${y}px`), true);
}"""
RIGHTMOST_DOT = """(dots) => dots.getAttribute("d").match(/[\\d.]+,[\\d.]+/g)
    .map((pair) => new DOMPoint(...pair.split(",")).matrixTransform(dots.getScreenCTM()))
    .map(({ x, y }) => [x, y]).sort(([a], [b]) => b - a)[0]"""


class Camera:
    def __init__(self, page: Page, pointer: Pixel) -> None:
        box = page.locator(".stage.pictures").bounding_box()
        assert box
        self.clip = FloatRect(
            x=box["x"] - MARGIN,
            y=box["y"] - MARGIN,
            width=box["width"] + 2 * MARGIN,
            height=box["height"] + 2 * MARGIN,
        )
        self.page, self.pointer = page, pointer
        self.frames: list[Image.Image] = []
        page.evaluate(STOP_THE_CLOCK)
        page.evaluate(DRAW_A_POINTER)

    def roll(self, seconds: float, to: Pixel | None = None) -> None:
        """Film for this long, while the pointer glides `to` a new place."""
        (x, y), (to_x, to_y) = self.pointer, to or self.pointer
        count = round(1_000 * seconds / FRAME_MILLISECONDS)
        for frame in range(1, count + 1):
            share = (1 - math.cos(math.pi * frame / count)) / 2
            self.pointer = x + share * (to_x - x), y + share * (to_y - y)
            self.page.mouse.move(*self.pointer)
            if to:
                self.page.wait_for_timeout(400)  # Ample for a refit.
            self.page.evaluate(NEXT_FRAME, FRAME_MILLISECONDS)
            if not self.page.get_by_text("cut short").count():  # By a busy machine.
                self.frames.append(Image.open(io.BytesIO(self.page.screenshot(clip=self.clip))))


def film(page: Page) -> list[Image.Image]:
    click(page, "button", "3D")
    page.get_by_role("slider", name="Step", exact=True).fill("0")
    page.wait_for_timeout(1_000)  # The map tips over into the bowl.
    slider = page.get_by_role("slider", name=ALPHA, exact=True)
    share = slider.evaluate("slider => slider.value / slider.max")
    thumb = along_slider(page, ALPHA, share)
    camera = Camera(page, (thumb[0] - 60, thumb[1] + 14))
    page.get_by_role("button", name="Play").dispatch_event("click")
    camera.roll(3.4)

    camera.roll(0.4, thumb)
    page.mouse.down()
    camera.roll(0.5, along_slider(page, ALPHA, share + 0.06))
    camera.roll(0.6)
    camera.roll(1.2, along_slider(page, ALPHA, share - 0.12))
    page.mouse.up()
    settle(page)

    x, y = page.locator(".stage .rows").evaluate(RIGHTMOST_DOT)
    camera.roll(0.9, (x, y))
    page.mouse.down()
    camera.roll(1.2, (x - 15, y + 190))
    camera.roll(0.9)
    return camera.frames


def save(frames: list[Image.Image], path: Path) -> None:
    """With one palette for all the frames, each need hold only the pixels that change."""
    width, height = frames[0].size
    strip = Image.new("RGB", (width, height * len(frames)))
    for k, frame in enumerate(frames):
        strip.paste(frame, (0, k * height))
    strip = strip.quantize(255)
    first, *rest = (strip.crop((0, y, width, y + height)) for y in range(0, strip.height, height))
    first.save(path, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)


if __name__ == "__main__":
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1340, "height": 720}, device_scale_factor=1.25)
        visit(page, f"{server.url}/linear?alpha=0.88")
        save(film(page), ROOT / "docs" / "stage.gif")
