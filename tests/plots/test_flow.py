"""The flow's numbers, against a hand calculation and against nudging each weight."""

from itertools import product

import numpy as np
import pytest

from app.plots.flow.columns import columns_of
from app.plots.flow.factors import factors_at, neighbours
from app.plots.flow.numbers import flow_of
from app.runs.view import View
from app.training.trace import work_through
from tests.plots.test_arithmetic import by_hand, stepped

LESSON = {
    "data": {"x": [[1, 2]], "targets": [[1]]},
    "model": {
        "hidden": [2],
        "activation": "sigmoid",
        "output": "sigmoid",
        "layers": [{"weights": [[1, -0.5], [0.5, 0.5]], "bias": [0, -1.5]}, {"weights": [[2, -1]], "bias": [-0.5]}],
    },
    "training": {"loss": "squared", "learning_rate": 1},
}
VARIED = [
    LESSON,
    {"data": {"name": "clusters"}, "model": {"hidden": [3, 2], "activation": "relu"}},
    {"data": {"name": "moons"}, "model": {"hidden": [3, 2]}, "training": {"dropout": 0.4, "optimizer": "adam"}},
    {"data": {"name": "xor"}, "model": {"hidden": [2], "skip": True, "bias": "frozen"}, "training": {"batch_size": 1}},
]


def weights_of(network):
    return [(layer, *at) for layer, shape in enumerate(network.shapes) for at in np.ndindex(shape)]


def written(line):
    return " ".join(f"{term.sign} {term.quantity.text}" for term in line).strip()


@pytest.mark.parametrize(
    ("phase", "weight", "lines"),
    [
        (0, (0, 0, 1), ["2 × −0.5 = −1"]),
        (1, (1, 0, 0), ["0.5 × 2 = 1"]),
        (3, (1, 0, 0), ["−0.125 × 0.5 = −0.0625"]),
        (4, (1, 0, 1), ["−0.125 × −1 × 0.25 = 0.03125"]),
        (5, (0, 1, 1), ["0.03125 × 2 = 0.0625", "0.5 − 1 × 0.0625 = 0.4375"]),
    ],
)
def test_an_edge_shows_the_factors_of_a_hand_calculation(phase, weight, lines):
    assert [written(line) for line in factors_at(flow_of(stepped(LESSON, 1), View(phase=phase)), weight)] == lines


@pytest.mark.parametrize("threshold", [False, True])
@pytest.mark.parametrize("setup", VARIED)
def test_every_line_at_every_edge_adds_up_as_it_is_printed(setup, threshold):
    moment = stepped(setup)
    network = moment.plan.network
    for phase, weight in product(range(2 * len(network.shapes) + 2), weights_of(network)):
        for *terms, result in factors_at(flow_of(moment, View(phase=phase, threshold=threshold)), weight):
            working = "".join(f"{term.sign}({term.quantity.text})" for term in terms)
            tolerance = {"rel": 1e-9} if result.sign == "=" else {"rel": 3e-3, "abs": 1e-3}
            assert by_hand(working) == pytest.approx(by_hand(result.quantity.text), **tolerance), (phase, weight)


@pytest.mark.parametrize("setup", [VARIED[1], VARIED[3]])
def test_each_gradient_is_what_nudging_its_weight_gives(setup):
    moment = stepped(setup)
    flow, task, before = flow_of(moment, View()), moment.plan.task, moment.trace.before
    for weight, nudge in zip(weights_of(task.network), 1e-6 * np.eye(len(before)), strict=True):
        above, below = (work_through(task, before + way * nudge, flow.work.position).loss for way in (1, -1))
        assert flow.gradient(weight).value == pytest.approx((above - below) / 2e-6, abs=1e-7)


def test_a_unit_shows_only_the_numbers_that_have_reached_it():
    def shown(phase):
        columns = columns_of(flow_of(stepped(LESSON, 1), View(phase=phase)))
        return ["".join(number.name for number in column.cards[0].numbers) for column in columns[1:]]

    assert [shown(phase) for phase in (0, 1, 3, 4)] == [["za", ""], ["za", "za"], ["za", "zaδ"], ["zaδ", "zaδ"]]


def test_next_weight_visits_them_all_and_each_is_drawn_in_a_wide_deep_network():
    moment = stepped({"data": {"name": "moons"}, "model": {"hidden": [10, 2, 9, 2]}}, 1)
    visited = [(0, 0, 0)]
    for _ in range(moment.plan.network.size):
        flow = flow_of(moment, View(phase=0, weight=visited[-1]))
        near = [column for column in columns_of(flow) if column.has_near_edges]
        assert visited[-1] in {e.at for c in near for e in c.edges} | {card.bias for c in near for card in c.cards}
        visited.append(neighbours(flow, visited[-1])[1])
        assert neighbours(flow, visited[-1])[0] == visited[-2]
    assert visited == [*weights_of(moment.plan.network), (0, 0, 0)]
