"""The flow in practice shows what the student has got right, and nothing that is still asked for."""

import math

import pytest

from app.homework.practice.flow import flow_so_far
from app.homework.practice.pages import generated
from app.homework.problems.kinds import Conventions
from app.homework.showing.working import Working


def shown_for(flow, cell):
    if cell.column is None:
        return getattr(flow, cell.quantity)(cell.layer, cell.unit).value
    read = flow.gradient if cell.quantity == "gradient" else flow.new_weight
    return read((cell.layer, cell.unit, cell.column)).value


@pytest.mark.parametrize("level", ["easy", "standard"])
@pytest.mark.parametrize(("kind", "bias"), [("forward", "b"), ("backprop", "b"), ("backprop", "theta")])
def test_each_number_appears_only_once_its_cell_is_right(kind, bias, level):
    problem = generated(kind, 5, Conventions(bias=bias), level)
    key, cells, answers = Working(problem), problem.outline.cells, {}
    for done, cell in enumerate(cells):
        wrong = flow_so_far(problem, answers | {cell.id: "77"}, cell.id)
        assert all(math.isnan(shown_for(wrong, other)) for other in cells[done:])
        if cell.quantity == "z":
            assert not wrong.sent_forward((cell.layer, cell.unit, 0)).is_known
        if cell.quantity == "delta" and cell.layer == 0:
            assert not wrong.sent_back((1, 0, cell.unit)).is_known
        answers[cell.id] = key.answer(cell)
        assert shown_for(flow_so_far(problem, answers), cell) == float(key.answer(cell).replace("−", "-"))


@pytest.mark.parametrize("place", ["5 0 1 1", "4", "99 9 9 9", "-1", "p0-s1-delta-0-0-0", "<b>"])
def test_no_place_in_the_figure_shows_an_answer(client, place):
    problem = generated("backprop", 5, Conventions(), "standard")
    reply = client.post("/practice/backprop/5/flow", data={"at": place})
    assert "h₂" in reply.text
    key = Working(problem)
    beginnings = {answer.lstrip("−")[:5] for cell in problem.outline.cells if len(answer := key.answer(cell)) > 5}
    assert len(beginnings) > 8
    assert not [digits for digits in beginnings if digits in reply.text]


def test_a_problem_without_a_network_has_no_flow(client):
    assert client.post("/practice/delta/5/flow").status_code == 404
