"""Lessons 1 to 5 and 12, with only the keyboard and the accessibility tree."""

import re

import pytest

from app.lessons.library import Library
from tests.browser.listener import Listener

LIBRARY = Library.load()
LESSONS = ["unit", "half-plane", "gates", "xor", "perceptron-rule", "backpropagation"]


@pytest.fixture
def student(page):
    return Listener(page)


def numbers_in(text):
    return [float(number.replace("−", "-")) for number in re.findall(r"−?\d+(?:\.\d+)?", text)]


def carry_out(student, script, action):
    for name, value in action.set.items():
        student.go_to("combobox", name.split(".")[-1].capitalize())
        student.press(value[0])
    for name, value in action.slide.items():
        student.slide(script.sliders[name].label, value, script.sliders[name].range[2])
    for row in action.flip:
        student.activate("button", student.find("button", "Target of row")[row]["name"]["value"])
    if action.press:
        student.activate("button", action.press)
    if action.epochs:
        student.play_until("✓")
    elif (action.examples or action.mistakes) and action.answer is None:
        student.go_to("button", "Step")
        student.press(*["Enter"] * (action.examples or 2 * action.mistakes))
    if action.answer is not None:
        student.type("Your answer", f"{action.answer:g}")


@pytest.mark.parametrize("slug", LESSONS)
def test_every_step_can_be_read_and_solved(student, slug):
    for step in LIBRARY.lessons[slug].steps:
        student.open(f"/lessons/{step.address}")
        (figure,) = student.find("region", "The figure")
        if step.script.show != ["recap"]:
            assert student.find("table", within=figure) or student.find("list", within=figure), step.address
        if step.choices:
            choices = student.find("group", within=student.find("region", ("PREDICT", "QUESTION"))[0])[0]
            right = [choice.is_right for choice in step.choices].index(True)
            student.activate("button", student.find("button", within=choices)[right]["name"]["value"])
        else:
            for action in step.script.solution:
                carry_out(student, step.script, action)
        assert not step.kind or student.hears("✓")


def test_a_net_input_is_worked_out_from_the_table(student):
    student.open("/lessons/unit/2")
    _, *terms, net_input, _ = student.table()
    assert net_input[-1] == "?"
    student.type("Your answer", str(sum(numbers_in(row[1])[0] * numbers_in(row[3])[0] for row in terms)))
    assert student.hears("✓")


def test_and_is_found_by_listening_to_the_slider(student):
    student.open("/lessons/gates/1")
    student.go_to("slider", "")
    student.press("Home")
    assert student.hears("3 of 4 points are wrong")
    for _ in range(60):
        if "0 of 4" not in student.announced():
            student.press("ArrowRight")
    assert student.hears("✓")


def test_a_step_and_the_cursor_are_announced(student):
    student.open("/lessons/perceptron-rule/3")
    student.go_to("application", "The plane")
    student.press("n")
    assert student.hears("Point 1, x₁ = 1, x₂ = 2: class 1, wrong")
    student.press("w")
    assert student.hears("tip of the arrow")
    student.activate("button", "Step")
    w1, w2, b = numbers_in(student.announced().split("Now w")[1])[:3]
    _, x1, x2, *_, result = student.table("The points")[1]
    assert result == "right"
    student.type("Your answer", str(w1 * float(x1) + w2 * float(x2) + b))
    assert student.hears("✓")


def test_a_gradient_is_worked_out_from_the_factors_at_two_edges(student):
    student.open("/lessons/backpropagation/4")
    assert "0.03125" not in student.text()
    student.activate("button", "h₂ → out")
    delta, weight, slope = numbers_in(student.announced().split("δ of out")[1])[:3]
    student.activate("button", "x₂ → h₂")
    (x,) = numbers_in(student.announced().split("δ of h₂ ? × x₂")[1].split("gradient")[0])
    student.type("Your answer", str(delta * weight * slope * x))
    assert student.hears("✓")
    assert student.hears("gradient 0.0625")
