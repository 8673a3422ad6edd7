"""A real browser, for the tests of pages."""

import shutil

import pytest

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 800}


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    """On a phone. It fails a test that loads anything from outside, or breaks a script."""
    context = browser.new_context(viewport=PHONE, permissions=["clipboard-read", "clipboard-write"])
    page, loaded, errors = context.new_page(), [], []
    page.on("request", lambda request: loaded.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("dialog", lambda dialog: errors.append(dialog))
    yield page
    context.close()
    assert errors == []
    assert all(url.startswith(("http://127.0.0.1:", "file:")) for url in loaded)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


_EACH_TEXT = """(isFaulty) => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
  for (let node; (node = walker.nextNode()); ) {
    const range = new Range(), around = [];
    range.selectNode(node);
    for (let it = node.parentElement; it; it = it.parentElement) around.push(it);
    const isShown = around[0].checkVisibility() && !around[0].closest(".unseen, svg");
    if (node.data.trim() && isShown && isFaulty(range.getBoundingClientRect(), around)) {
      found.push(node.data.trim());
    }
  }
  return found;
}"""


def cut_off(page):
    """The texts that reach past the side of the window, or of a box that hides or scrolls them."""
    return page.evaluate(
        _EACH_TEXT.join("()")
        + """((text, around) => around
          .filter((it) => !it.parentElement || getComputedStyle(it).overflowX !== "visible")
          .map((it) => it.getBoundingClientRect())
          .some((box) => text.left < box.left - 1 || text.right > box.right + 1))"""
    )


def unreadable(page, *, on_paper=False):
    """The texts with less contrast than WCAG's 4.5 to 1. A printer leaves backgrounds out."""
    return page.evaluate(
        _EACH_TEXT.join("()")
        + """((_, around) => {
          const over = (under, colour) => {
            const [r, g, b, alpha = 1] = colour.match(/[\\d.]+/g).map(Number);
            return [r, g, b].map((it, at) => it * alpha + under[at] * (1 - alpha));
          };
          const linear = (it) => (it < 11 ? it / 3294 : ((it + 14) / 269) ** 2.4);
          const light = ([r, g, b]) =>
            0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
          const styles = around.map((it) => getComputedStyle(it));
          const painted = styles.filter((it) => !ON_PAPER || it.printColorAdjust === "exact");
          const ground = painted.map((it) => it.backgroundColor).reduceRight(over, [255, 255, 255]);
          const ratio = light(ground) / light(over(ground, styles[0].color));
          return Math.max(ratio, 1 / ratio) < 4.5;
        })""".replace("ON_PAPER", str(on_paper).lower())
    )


def dead_anchors(page):
    """The links to a part of this page that it has not got, or has twice."""
    return page.evaluate(
        """[...document.querySelectorAll('a[href^="#"]')]
          .map((link) => decodeURIComponent(link.hash.slice(1)))
          .filter((id) => document.querySelectorAll("#" + CSS.escape(id)).length !== 1)"""
    )
