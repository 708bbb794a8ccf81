"""Every kind of screen, for a learner who has no mouse or whose sight is poor."""

import pytest
from playwright.sync_api import expect

from tools.browser import click, settle, upload, visit

expect.set_options(timeout=60_000)
DOUBTFUL = b"when,size,price\n01/02/2020,1,3\n02/03/2020,2,5\n03/04/2020,4,6\n04/05/2020,5,9\n"
SCREENS = [
    "polynomial?alpha=5",
    "multivariate?tab=Learn&lesson=matrix",
    "logistic?tab=Improve&view=Features",
    "data",
]
# WCAG's contrast between a colour and what lies behind an element. A canvas does the blending.
CONTRAST = """(colour, element) => {
    const paint = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
    const add = fill => ((paint.fillStyle = fill), paint.fillRect(0, 0, 1, 1));
    const luminance = () => [0.2126, 0.7152, 0.0722].reduce((sum, weight, k) => {
        const v = paint.getImageData(0, 0, 1, 1).data[k] / 255;
        return sum + weight * (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4) }, 0.05);
    const layers = [];
    for (let e = element; e; e = e.parentElement) layers.unshift(getComputedStyle(e));
    layers.forEach(layer => add(layer.backgroundColor));
    const behind = luminance();
    paint.globalAlpha = layers.reduce((alpha, layer) => alpha * layer.opacity, 1);
    add(colour);
    return Math.max(luminance() / behind, behind / luminance());
}"""
# These are not drawn, or not on the element that holds them.
UNSEEN = "canvas *, math *, [inert] *, :disabled *, [data-testid=stSliderThumbValue] *"
FAINT_TEXT = f"""() => [...document.querySelectorAll('.stApp :not({UNSEEN})')]
    .filter(e => [...e.childNodes].some(node => node.nodeType === 3 && /\\w/.test(node.data)))
    .filter(e => e.checkVisibility({{ opacityProperty: true, visibilityProperty: true }}))
    .filter(e => {{
        const least = e.closest('[aria-hidden=true]:not(.katex *, svg)') ? 3 : 4.5;  // An icon.
        const colour = getComputedStyle(e)[e.ownerSVGElement ? 'fill' : 'color'];
        return ({CONTRAST})(colour, e) < least }})
    .map(e => e.textContent)"""
# The focused element, and whether it or a frame close around it has a ring that stands out.
FOCUS = f"""() => {{
    const focused = document.activeElement;
    if (focused === document.body) return null;
    for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
    let ring = focused.closest('canvas')?.closest('.stDataFrame') ?? focused;
    while (ring && getComputedStyle(ring).outlineStyle !== 'solid') ring = ring.parentElement;
    const shows = ring
        && ({CONTRAST})(getComputedStyle(ring).outlineColor, ring.parentElement) >= 3;
    return [focused.ariaLabel ?? focused.textContent, Boolean(shows) || focused.id === 'stMain'];
}}"""


def tab_through(page):
    """The name of each stop, up to the end of the page."""
    page.get_by_role("link", name="Skip to main content").focus()
    names = []
    while not page.keyboard.press("Tab") and (stop := page.evaluate(FOCUS)):
        name, has_ring = stop
        assert has_ring, name
        names.append(name)
        assert len(names) < 150, f"The keyboard is trapped at {name}"
    return names


def check(page):
    assert page.evaluate(FAINT_TEXT) == []
    return tab_through(page)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_is_legible_and_tab_shows_its_way_to_every_control(blank_page, scheme):
    page, url = blank_page
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    reached = []
    for screen in SCREENS:
        visit(page, f"{url}/{screen}")
        reached += check(page)
    visit(page, f"{url}/linear")
    upload(page, "mine.csv", DOUBTFUL)
    page.locator("summary", has_text="Save or remove").press("Enter")
    expect(page.get_by_role("button", name="Save to a file")).to_be_visible()
    settle(page)
    reached += check(page)
    for control in ("Starting point", "Play", "Penalty λ", "safe α", "Check", "Pin", "day first"):
        assert any(control in name for name in reached), control
    assert any("Save to a file" in name for name in reached)


def test_a_dial_takes_a_number_typed_key_by_key(blank_page):
    page, url = blank_page
    visit(page, f"{url}/linear")
    page.get_by_label("Learning rate α, typed").click()
    page.keyboard.type("0.1239")
    page.keyboard.press("Backspace")
    page.keyboard.press("Tab")
    expect(page).to_have_url(f"{url}/linear?data=flats&alpha=0.123")
    expect(page.get_by_role("slider", name="Learning rate α")).to_be_focused()


def test_the_keyboard_goes_on_from_the_head_of_the_next_step(blank_page):
    page, url = blank_page
    visit(page, f"{url}/linear")
    click(page, "tab", "Learn")
    expect(page.get_by_role("tab", name="Learn")).to_be_focused()
    page.get_by_role("button", name="Next: Misses").press("Enter")
    expect(page.get_by_role("heading", name="Misses make a cost")).to_be_focused()


def test_an_upload_at_home_leads_to_its_fit(blank_page):
    page, url = blank_page
    visit(page, url)
    upload(page, "mine.csv", b"x,y\n1,300\n2,500\n3,650\n4,700\n", within="stMain")
    page.get_by_role("link", name="Predict a number").press("Enter")
    expect(page.get_by_test_id("stMain")).to_contain_text("f(x) = 200 + 135·x")
