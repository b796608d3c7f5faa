"""What a lecturer and their students do and see in a class."""

from playwright.sync_api import expect

from tests.browser.visitor import press


def banner(page):
    return page.locator("#class-banner").get_by_role("status")


def says(page, words):
    expect(banner(page)).to_contain_text(words, use_inner_text=True)


def at_step(page, step):
    expect(page.locator("#status")).to_have_attribute("data-step", str(step))


def on_lesson(page, title):
    expect(page.locator("#step-title")).to_contain_text(title)


def tile(page, nickname):
    return page.locator("#wall-tiles li").filter(has=page.get_by_text(nickname, exact=True))


def start_class(page, path="/"):
    page.goto(path)
    press(page, "Share")
    press(page, "Start a class")
    code = page.locator("#class-share .way-in .code").inner_text()
    page.keyboard.press("Escape")
    return code


def join(page, code, nickname, root=""):
    page.goto(f"{root}/join/{code}")
    page.get_by_label("Nickname").fill(nickname)
    press(page, "Join")
    says(page, "Following")
    return page
