"""A real translator needs its maker's servers. This one rewrites the page in the way that Chrome's does."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.classroom import join, start_class
from tests.browser.visitor import command, counter, downloaded, press, state

# Into capitals, with the first two numbers of a sentence changing places, as they do in Japanese.
TRANSLATOR = """() => {
  window.translated = [];
  const translate = () => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
    while (texts.nextNode()) found.push(texts.currentNode);
    const sentences = new Set();
    for (const text of found) {
      const parent = text.parentElement;
      if (!/[a-z]/.test(text.data) || !parent.translate || parent.closest("font, script")) continue;
      translated.push(text.data);
      text.replaceWith(Object.assign(document.createElement("font"), { textContent: text.data.toUpperCase() }));
      sentences.add(parent);
    }
    for (const sentence of sentences) {
      const [first, second] = sentence.querySelectorAll(":scope > [translate=no]");
      const between = first?.nextSibling;
      if (second && between.nextSibling === second) first.before(second, between);
    }
  };
  new MutationObserver(translate).observe(document.body, { childList: true, characterData: true, subtree: true });
  translate();
}"""


def test_play_changes_the_numbers_of_a_translated_page_and_leaves_its_words(page):
    page.goto("/runs/preset.wave?speed=epoch")
    command(page, do="set", field="data.validation", text="0")
    command(page, do="step", unit="epoch", count=2)
    page.evaluate(TRANSLATOR)
    press(page, "PLAY")
    counter(page, "epoch", r"[3-9]\d|\d{3,}")
    page.evaluate("translated.length = 0")
    counter(page, "epoch", r"\d{3,}")
    assert page.evaluate("translated") == []
    expect(page.locator("#status")).to_contain_text("THE TRAINING LOSS IS")


def test_reordered_numbers_keep_their_meanings(page):
    page.goto("/")
    page.evaluate(TRANSLATOR)
    seen = set()
    for _ in range(6):
        command(page, do="step", unit="mistake", count=1)
        if counts := re.match(r"(\d+) of (\d+) training", state(page)["message"]):
            expect(page.locator("#status p")).to_contain_text(f"{counts[2]} OF {counts[1]} TRAINING")
            seen.add(counts[1])
    assert len(seen) > 2


def test_a_click_on_a_translated_button_s_words_presses_it(page):
    page.goto("/")
    page.evaluate(TRANSLATOR)
    press(page, "EXPORT")
    assert b"<svg" in downloaded(page, page.locator('[data-file="halfplane-plane.svg"]')).read_bytes()


def test_every_option_has_a_value():
    templates = Path(__file__).parents[2] / "templates"
    assert [path.name for path in templates.rglob("*.html") if re.search(r"<option(?! value=)", path.read_text())] == []


def test_a_nickname_and_the_join_code_are_left_as_they_are(page, new_page):
    student = join(new_page(), start_class(page), "Rose")
    student.evaluate(TRANSLATOR)
    expect(student.locator('[data-says="nickname"]')).to_have_text("Rose")
    assert student.locator(".code").evaluate_all("codes => codes.map((code) => code.translate)") == [False]
