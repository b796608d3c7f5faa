"""A student who carries out a step's solution with nothing but the controls on its page."""

import json

from playwright.sync_api import expect

from app.images.drawing import strokes_of
from app.lessons.schema import Action

# The page's own instance of one of its modules, by name.
MODULE = """((name) => import(new URL(`../${name}.js`, document.querySelector("script[src$='/site.js']").src)))"""
IDLE = f"""async () => {{
  await new Promise((done) => setTimeout(done, 10));
  await (await {MODULE}("run/session")).whenIdle();
}}"""


def solve(page, step):
    for action in [] if step.choices else step.script.solution:
        # Whatever else a prediction's solution does is for the figure that Present shows.
        _act(page, action if step.kind == "task" else Action(answer=action.answer))
    for number, choice in enumerate(step.choices, start=1):
        if choice.is_right:
            page.click(f"#choice-{number}")
    expect(page.locator(".verdict")).to_have_attribute("data-state", "solved")


def _act(page, action):
    for name, value in action.set.items():
        field = page.locator(f"#field-{name.replace('.', '-')}")
        if isinstance(value, str):
            field.select_option(f'"{value}"')
        else:
            field.fill(str(value).strip("[]"))
            field.press("Enter")
    for name, value in action.slide.items():
        page.fill(f"#slider-{name}", f"{value:g}")
        page.evaluate(IDLE)
    if action.weights:
        turn_the_line(page, action.weights["w1"], action.weights["w2"])
    for row in action.flip:
        page.click(f"#flip-{row}")
    if action.add:
        # The only such solution puts a point of the default class inside the other's hull, low on the left.
        box = page.locator("#plane").bounding_box()
        page.mouse.click(box["x"] + 0.29 * box["width"], box["y"] + 0.71 * box["height"])
    if "drawing" in action.look:
        draw(page, action.look["drawing"])
    if action.press:
        page.get_by_role("button", name=action.press, exact=True).click()
    page.evaluate(IDLE)
    if action.examples or action.mistakes or action.epochs:
        _play_until_solved(page)
    if action.seek is not None:
        page.get_by_role("button", name="go to lowest").click()
    if action.answer is not None:
        page.fill("#guess, [data-dial]", f"{action.answer:g}")
        page.keyboard.press("Enter")


def turn_the_line(page, w1, w2):
    """By dragging the arrow's tip."""
    box, line = page.locator("#plane").bounding_box(), json.loads(page.get_attribute("[data-line]", "data-line"))

    def move_to(x, y):
        page.mouse.move(box["x"] + box["width"] * x / 1000, box["y"] + box["height"] * y / 1000, steps=3)

    move_to(*line["tip"])
    page.mouse.down()
    move_to(line["tail"][0] + 200 * w1, line["tail"][1] - 200 * w2)
    page.mouse.up()


def draw(page, drawing):
    """On the pad, with the mouse."""
    page.locator("#pad").scroll_into_view_if_needed()
    box = page.locator("#pad").bounding_box()
    side, middle = min(box["width"], box["height"]), [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    for stroke in strokes_of(drawing):
        first, *rest = (middle + side * (stroke - 0.5)).tolist()
        page.mouse.move(*first)
        page.mouse.down()
        for spot in rest:
            page.mouse.move(*spot)
        page.mouse.up()


def _play_until_solved(page):
    if page.locator('.verdict[data-state="solved"]').count():
        return
    page.click("#play")
    expect(page.locator(".verdict")).to_have_attribute("data-state", "solved")
    page.evaluate("document.querySelector('.playing #play')?.click()")
    page.evaluate(IDLE)
