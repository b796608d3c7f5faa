"""What moves, which way, and when it must not. Animations are stopped at a chosen time and measured."""

import pytest
from playwright.sync_api import expect

from tests.browser.legibility import illegible_text
from tests.browser.student import IDLE
from tests.browser.visitor import press

_STOP_AT = "time => document.getAnimations().forEach((motion) => { motion.pause(); motion.currentTime = time; })"
_MOVING = "document.getAnimations().filter((motion) => motion.effect.target.closest('.flow, #plane')).length"


def box_at(page, time, selector):
    page.evaluate(_STOP_AT, time)
    return page.locator(selector).first.evaluate("shape => shape.getBoundingClientRect().toJSON()")


def pressed_and_stopped(page, selector):
    """Stopped as soon as it is drawn, however slow the machine."""
    page.evaluate(f"document.addEventListener('halfplane:frame', () => ({_STOP_AT})(0))")
    page.click(selector)
    page.evaluate(IDLE)


@pytest.mark.parametrize(("phase", "token", "way"), [(1, ".forward", 1), (4, ".backward", -1)])
def test_values_travel_forward_and_deltas_back(page, phase, token, way):
    page.goto("/lessons/backpropagation/2")
    pressed_and_stopped(page, f"#phase-{phase}")
    early, late = (box_at(page, time, f'.token{token}[data-phase="{phase}"]')["x"] for time in (100, 1300))
    assert way * (late - early) > 50


def test_on_a_phone_the_flow_waits_until_it_is_scrolled_to(new_page):
    page = new_page(fresh=True, viewport={"width": 390, "height": 700})
    page.goto("/lessons/backpropagation/4")
    page.evaluate(IDLE)
    assert page.evaluate(_MOVING) == 0
    page.locator(".flow").scroll_into_view_if_needed()
    page.wait_for_function(f"() => {_MOVING}")


def test_the_update_slides_onto_w_and_then_the_line_turns(page):
    page.goto("/lessons/perceptron-rule/3")
    pressed_and_stopped(page, "#step")
    point, head = (box_at(page, 0, f"#plane {shape}") for shape in ("circle.ring", ".change .head"))
    assert point["left"] < head["right"] < point["right"]
    assert point["top"] < head["top"] < point["bottom"]
    # w goes from (1, −2) to (2, 0), and the line stays at right angles to it.
    old, old_line = (box_at(page, 900, f"#plane {shape}") for shape in (".weights .shaft", ".turning-line"))
    assert old["height"] / old["width"] == pytest.approx(2, rel=0.1)
    assert old_line["width"] / old_line["height"] == pytest.approx(2, rel=0.05)
    new_line = box_at(page, 1699, "#plane .turning-line")
    assert new_line["width"] < 0.01 * new_line["height"]


def test_play_moves_nothing_of_this(page):
    page.goto("/lessons/perceptron-rule/3")
    page.evaluate(f"window.moved = 0; document.addEventListener('halfplane:frame', () => (moved += {_MOVING}))")
    press(page, "Play")
    expect(page.locator("#counters")).to_contain_text("1 update")
    assert page.evaluate("moved") == 0


def test_with_reduced_motion_the_figures_are_whole_and_still(new_page):
    page = new_page(reduced_motion="reduce")
    page.goto("/lessons/perceptron-rule/3")
    pressed_and_stopped(page, "#step")
    assert page.evaluate(_MOVING) == 0
    expect(page.locator("#plane .label.change")).to_have_text("+ηx")
    page.goto("/lessons/backpropagation/4")
    assert page.evaluate(_MOVING) == 0
    expect(page.locator(".flow .number.backward").last).to_contain_text("−0.125")


def test_in_practice_the_flow_follows_the_cell_and_takes_in_a_right_answer(new_page):
    page = new_page(viewport={"width": 360, "height": 740})
    page.goto("/practice/backprop/5")
    page.get_by_label("z of h₁", exact=True).fill("1.6")  # −0.2×(−1) − 0.3×(−1) + 1.1
    expect(page.locator(".flow .number.net")).to_have_text(["z 1.6", "z ?"])
    page.get_by_label("gradient for h₁ → out").focus()
    expect(page.locator(".flow .stopped b")).to_have_text("h₁ → out")
    page.locator("#flow-0-1-0").press("Enter")
    expect(page.locator(".flow .stopped b")).to_have_text("x₁ → h₂")
    assert illegible_text(page, ".flow") == []


def test_the_code_is_folded_and_kept_off_the_projector(page):
    page.goto("/lessons/backpropagation/4")
    expect(page.locator("#prose pre")).to_be_hidden()
    page.get_by_text("Show the code").click()
    expect(page.locator("#prose pre")).to_be_visible()
    page.click("#present-lesson")
    expect(page.locator(".engine-source")).to_be_hidden()
