"""Random commands from two tabs, against a plain model of what was entered and has not been erased."""

import random
from dataclasses import dataclass, replace

import pytest

from app.playground.action import PageAction
from app.playground.hosting import command_from
from app.playground.scene import Scene
from app.playground.typed_points import table_of
from app.runs.commands import Seek, Step
from app.runs.seen import Seen
from app.storage.access import Submission
from tests.runs.making import place

KEY, ACTIONS = "the student's own key", 120
# Spots on the empty plane, whose axes span 7.8, and the inputs that a click on each gives.
SPOTS = {(i, j): [500 + i * 1000 / 7.8, 500 - j * 1000 / 7.8] for i in range(-2, 3) for j in range(-2, 3)}


@dataclass(frozen=True)
class Entered:
    points: dict  # The class at each pair of inputs.
    rate: float = 1


class Student:
    def __init__(self, app, seed):
        self.runs, self.library, self.chance = app.state.runs, app.state.lessons, random.Random(seed)
        self.visit = f"visit {seed}"
        self.id, self.sent = "preset.empty", {"laptop": [], "phone": []}
        self.entered, self.before_each_edit = Entered({}), []

    @property
    def run(self):
        return self.runs.load(self.id)

    def send(self, do, **fields):
        tab, command = self.chance.choice(list(self.sent)), command_from({"do": do, **fields}, self.library)
        serial, action = (tab, len(self.sent[tab]) + 1), PageAction(command, self.library)
        self.sent[tab].append(Submission(action, serial=serial, seen=Seen.of(self.run), replaces=command.replaces))
        self.deliver(self.sent[tab][-1])

    def deliver(self, submission):
        self.id = self.runs.change_or_copy(self.id, KEY, self.visit, submission, lambda run: run.id)

    def edit(self, changes, do, **fields):
        undos = self.run.head.undo
        self.send(do, **fields)
        before, self.entered = self.entered, replace(self.entered, **changes)
        if self.run.head.undo != undos or self.entered != before:
            self.before_each_edit = [*self.before_each_edit, before][-50:]

    def free_spot(self):
        return self.chance.choice([cell for cell in SPOTS if cell not in self.entered.points])

    def without_one(self):
        points = dict(self.entered.points)
        cell = self.chance.choice(list(points))
        return points, cell, points.pop(cell)

    def click(self):
        cell, label = self.free_spot(), self.chance.randrange(2)
        self.edit({"points": self.entered.points | {cell: label}}, "place", at=SPOTS[cell], label=label)

    def drag(self):
        (points, start, label), end = self.without_one(), self.free_spot()
        self.edit({"points": points | {end: label}}, "move", at=SPOTS[end], **{"from": SPOTS[start]})

    def relabel(self):
        points, cell, label = self.without_one()
        self.edit({"points": points | {cell: 1 - label}}, "relabel", at=SPOTS[cell])

    def erase(self):
        points, cell, _ = self.without_one()
        self.edit({"points": points}, "erase", at=SPOTS[cell])

    def type_one_more(self):
        table, cell = table_of(self.run), self.free_spot()
        rows = [{"cells": cells} for cells in [*table.rows, [*map(str, cell), "1"]]]
        points = self.entered.points | {cell: 1}
        self.edit({"points": points}, "type_points", columns=table.columns, has_classes=True, rows=rows)

    def set_the_rate(self):
        rate = self.chance.choice([0.05, 0.5, 1])
        self.edit({"rate": rate}, "set", field="training.learning_rate", text=str(rate))

    def change_the_weights(self):
        do, fields = self.chance.choice(
            [
                ("weight", {"weight": [0, 0, 1], "text": "2"}),
                ("aim", {"at": [700, 300], "tail": [500, 500], "scale": 1}),
                ("slide", {"at": [400, 400]}),
                ("reseed", {"seed": self.chance.randrange(9)}),
                ("reset", {}),
            ]
        )
        self.edit({}, do, **fields)

    def clear(self):
        self.edit({"points": {}}, "clear")

    def undo(self):
        if self.before_each_edit:
            self.send("undo")
            self.entered = self.before_each_edit.pop()

    def step(self):
        if not self.run.plan.obstacle:
            self.send("step", count=self.chance.randint(1, 4))

    def go_back(self):
        self.send("step", unit=self.chance.choice(["example", "example", "mistake", "epoch"]), count=-1)

    def scrub(self):
        self.send("seek", step=self.chance.randint(0, self.run.timeline.as_recorded.marks[-1].step))

    def pause(self):
        reached = self.run.timeline.now.step
        self.send("rewind", step=max(reached - 2, 0), reached=reached)

    def send_again(self):
        self.deliver(self.chance.choice([*self.sent["laptop"], *self.sent["phone"]]))

    def act(self):
        weights = {self.step: 14, self.go_back: 8, self.scrub: 3, self.pause: 2, self.undo: 2, self.send_again: 2}
        weights |= {self.set_the_rate: 3, self.change_the_weights: 2, self.clear: 0.2, self.click: 5}
        weights |= {self.drag: 2, self.relabel: 2, self.erase: 3, self.type_one_more: 2}
        self.chance.choices(list(weights), list(weights.values()))[0]() if self.entered.points else self.click()


@pytest.mark.parametrize("seed", range(3))
def test_the_run_holds_what_was_entered_and_replays_exactly(client, seed):
    student, times_before_an_edit = Student(client.app, seed), 0
    for _ in range(ACTIONS):
        student.act()
        run = student.run
        dataset = run.plan.dataset
        on_the_plane = sorted(zip(map(tuple, dataset.x.tolist()), dataset.labels.tolist(), strict=True))
        assert (on_the_plane, run.plan.recipe.learning_rate) == (
            sorted(student.entered.points.items()),
            student.entered.rate,
        )
        assert [row.step for row in Scene(run).steps.rows if not row.edit][:1] in ([], [run.timeline.now.step])
        times_before_an_edit += bool(run.timeline.recorded)
        if run.timeline.now.step:
            again = run.fork()
            Step(count=-1).apply(again)
            Seek(step=run.timeline.now.step).apply(again)
            assert place(again) == place(run)
    assert times_before_an_edit
