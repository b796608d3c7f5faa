"""A student edits, goes back, wanders, reloads and loses the network at random. No point or answer may go missing.

`SEEDS=40 pytest tests/browser/test_random_use.py` tries more students.
"""

import json
import os
import random
import re
from contextlib import suppress
from itertools import product

import pytest
from playwright.sync_api import Error, expect

from tests.browser.line import FAULTS, Line
from tests.browser.student import IDLE, MODULE

SEEDS = range(int(os.environ.get("SEEDS", "2")))
ACTIONS = 45
CELL = 100
CELLS = list(product(range(200, 900, CELL), repeat=2))
# Two steps that follow each other, with the field of each and what may go in it.
FIELDS = {"unit/2": ("#guess", ["0.1", "2.1", "3/4", "-7"]), "unit/3": ("#slider-w1", ["-1", "0", "0.5", "1"])}
ON_THE_PLANE = f"{MODULE}('run/handles').then((handles) => handles.points().map((point) => point.at))"


def cell_of(spot):
    return tuple(CELL * round(value / CELL) for value in spot)


class Student:
    """Acts through the page alone, and keeps a record of what their work must be."""

    def __init__(self, page, line, seed):
        self.page, self.line, self.random = page, line, random.Random(seed)
        self.points, self.answers = {}, {}
        self.step = None  # The lesson step that is open, or None on the playground.
        page.goto("/runs/preset.empty")
        self.place(label=0)
        self.place(label=1)

    def act(self):
        anywhere = {self.reload: 2, self.lose_or_regain_the_line: 4, self.wander: 2}
        if self.step:
            weights = anywhere | {self.answer: 6, self.turn_the_page: 3, self.return_to_the_playground: 3}
        else:
            edits = {self.place: 7, self.drag: 3, self.relabel: 1, self.erase: 2 * (len(self.points) > 2)}
            weights = anywhere | edits | {self.train: 3, self.go_back: 3, self.reset: 1, self.open_a_lesson: 2}
        [action] = self.random.choices(list(weights), list(weights.values()))
        print(action.__name__, self.line.fault, self.points, self.answers)  # Shown if the test fails.
        action()

    def on_screen(self, cell):
        box = self.page.locator("#plane").bounding_box()
        return box["x"] + cell[0] * box["width"] / 1000, box["y"] + cell[1] * box["height"] / 1000

    def use(self, tool, cell):
        self.page.locator(f"label:has(#tool-{tool})").click()
        self.page.mouse.click(*self.on_screen(cell))

    def free_cell(self):
        return self.random.choice([cell for cell in CELLS if cell not in self.points])

    def own_cell(self):
        return self.random.choice(sorted(self.points))

    def place(self, label=None):
        cell = self.free_cell()
        self.points[cell] = self.random.randrange(2) if label is None else label
        self.use(self.points[cell], cell)

    def erase(self):
        self.use("erase", cell := self.own_cell())
        del self.points[cell]

    def relabel(self):
        self.use("relabel", cell := self.own_cell())
        self.points[cell] = 1 - self.points[cell]

    def drag(self):
        start, end = self.own_cell(), self.free_cell()
        self.page.mouse.move(*self.on_screen(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(end), steps=3)
        self.page.mouse.up()
        self.points[end] = self.points.pop(start)

    def train(self):
        self.page.click("#step", click_count=2)

    def go_back(self):
        self.page.click("#back", force=True)

    def reset(self):
        self.page.click("[data-part=reset]", force=True)

    def answer(self):
        field, values = FIELDS[self.step]
        self.answers[self.step] = self.random.choice(values)
        self.page.fill(field, self.answers[self.step])  # With no Enter: leaving must be enough.

    def lose_or_regain_the_line(self):
        self.line.fault = None if self.line.fault else self.random.choice(FAULTS)

    def reload(self):
        address = self.page.url
        if self.line.fault in (None, "bad gateway", "sign-in page"):
            self.page.reload()
        elif self.line.fault == "hung":
            self.page.goto("about:blank")
        else:
            with suppress(Error), self.page.expect_event("framenavigated"):
                self.page.evaluate("location.reload()")
        if self.line.fault:
            self.line.fault = None
            self.page.goto(address)
        self.look()

    def follow(self, link):
        """A link that is pressed during an outage must wait for its end."""
        with self.page.expect_event("load"):  # A new run changes the address too, but loads nothing.
            link.click()
            if self.line.fault:
                expect(self.page.locator("#connection")).to_be_visible()
                self.line.fault = None
        expect(self.page.locator("header.site")).to_be_visible()

    def header(self, name):
        self.follow(self.page.get_by_role("navigation", name="Site").get_by_role("link", name=name))

    def wander(self):
        self.header(self.random.choice(["Lessons", "My work", "Experiments"]))
        if self.random.random() < 0.5:
            self.return_to_the_playground()
        else:
            self.page.go_back()
            self.look()

    def open_a_lesson(self, step=None):
        self.header("Lessons")
        self.step = step or self.random.choice(list(FIELDS))
        self.follow(self.page.locator(f'a[data-address="{self.step}"]'))
        self.look()

    def turn_the_page(self):
        first, second = FIELDS
        self.follow(self.page.locator("#next" if self.step == first else "#previous"))
        self.step = second if self.step == first else first
        self.look()

    def return_to_the_playground(self):
        self.header("Playground")
        self.step = None
        self.look()

    def look(self):
        self.page.evaluate(IDLE)
        expect(self.page.locator("body.arriving")).to_have_count(0)
        if self.step in self.answers:
            expect(self.page.locator(FIELDS[self.step][0])).to_have_value(self.answers[self.step])
        elif not self.step:
            assert set(map(cell_of, self.page.evaluate(ON_THE_PLANE))) == self.points.keys()

    def stored_points(self):
        self.reset()
        self.page.evaluate(IDLE)
        data = self.page.request.get("/api/v1" + re.search(r"/runs/\w+", self.page.url)[0]).json()["setup"]["data"]
        layers = [json.loads(one.get_attribute("data-handles")) for one in self.page.locator("[data-handles]").all()]
        return sorted((cell_of(spot), data["y"][row]) for layer in layers for row, *spot in layer)


@pytest.mark.parametrize("seed", SEEDS)
def test_no_point_or_answer_goes_missing_or_is_doubled(new_page, server, seed):
    with Line(server) as line:
        student = Student(new_page(fresh=True, base_url=line.url), line, seed)
        for _ in range(ACTIONS):
            student.act()
        for step in student.answers:
            student.open_a_lesson(step)
        student.return_to_the_playground()
        assert student.stored_points() == sorted(student.points.items())
        assert student.page.evaluate("Object.keys(localStorage).filter((name) => name.includes('outbox'))") == []
