import random
import re

import pytest

from app.data.builtin import BUILTINS
from app.playground import frames
from app.playground.controls import CONTROLS, control_for
from app.playground.scene import Scene
from tests.playground.calling import run_of
from tests.playground.visitor import ON_THE_PAGE, Visitor

NOT_A_NUMBER = re.compile(r"(?<![a-z+/=])(nan|inf)(?![a-z+/])")
IMAGES = re.compile(r'href="data:[^"]*"')
TYPED = {
    "model.hidden": ["", "1", "2", "3,2", "9,2", "12,12"],
    "training.learning_rate": ["0.1", "1e-9", "50", "1e9"],
    "training.batch_size": ["1", "3", "all"],
    "model.init_scale": ["0.01", "1000"],
}


def some_command(chance, plan):
    def spot():
        return [chance.uniform(0, 1000), chance.uniform(0, 1000)]

    def small():
        return chance.randrange(3)

    def setting():
        control = control_for(plan, chance.choice([*CONTROLS, "model.hidden", "training.rule"]))
        if control is None:
            return {"do": "reseed", "seed": small()}
        if control.kind == "number":
            return {
                "do": "set",
                "field": control.field,
                "text": chance.choice(TYPED.get(control.field, ["2", "0.5", ""])),
            }
        choice = chance.choice(control.choices)
        if control.kind == "several":
            return {"do": "toggle", "field": control.field, "item": choice.value, "value": not choice.chosen}
        return {"do": "set", "field": control.field, "value": choice.value}

    views = {
        "threshold": True,
        "shading": "regions",
        "evidence": True,
        "lines": True,
        "norm": True,
        "log_time": True,
        "unit": chance.choice([None, [small(), small()]]),
        "space": chance.choice([None, small()]),
        "weight": chance.choice([None, [small(), small(), small()]]),
        "phase": chance.randrange(6),
        "example": small(),
        "layer": small(),
        "axes": [small(), small()],
        "panel": chance.choice(["arithmetic", "steps", "weights", "scores", "layers"]),
    }
    return chance.choice(
        [
            *(setting() for _ in range(5)),
            *(
                {"do": "step", "unit": unit, "count": chance.choice([1, 3, -1])}
                for unit in ("example", "mistake", "epoch")
            ),
            *({"do": "look", "changes": dict(chance.sample(sorted(views.items()), 3))} for _ in range(3)),
            {"do": "place", "at": spot(), "label": small()},
            {"do": "move", "row": small(), "at": spot()},
            {"do": "slide", "at": spot()},
            {"do": "aim", "at": spot(), "tail": spot(), "scale": 1},
            {"do": "weight", "weight": [0, 0, small()], "text": chance.choice(["0", "1e99", "-1e-99"])},
            {"do": chance.choice(["walk", "walk", "undo", "reset", "clear", "new_class"])},
        ]
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", BUILTINS)
def test_whatever_is_done_every_panel_draws_and_its_key_tells_the_truth(client, name):
    chance, visitor, runs = random.Random(name), Visitor(client, f"preset.{name}"), client.app.state.runs
    drawn = {}
    for _ in range(30):
        command = some_command(chance, runs.load(visitor.run).plan)
        assert visitor.send(**command).status_code in (200, 409, 422), command
        scene = Scene(runs.load(visitor.run))
        for panel in ON_THE_PAGE:
            key = frames.key_of(scene, panel)
            markup = frames.draw(scene, panel, "", key)
            assert not NOT_A_NUMBER.search(IMAGES.sub("", markup)), (panel, command)
            if "too long to replay" not in markup:
                assert drawn.setdefault((panel, key), markup) == markup, (panel, command)


@pytest.mark.slow
@pytest.mark.parametrize(
    "data",
    [
        {"x": [[1e100, -1e100], [-1e100, 1e100]], "y": [0, 1]},
        {"x": [[1e-300, 0], [0, 1e-300]], "y": [0, 1]},
        {"x": [[1e15, 1e15], [1e15 + 1, 1e15]], "y": [0, 1]},
        {"x": [[1, 1], [1, 1]], "y": [0, 1]},
        {"x": [[5], [5]], "targets": [[2], [2]]},
        {"x": [[1], [2]], "targets": [[1e100, 0], [-1e100, 0]]},
    ],
)
@pytest.mark.parametrize("hidden", [[], [3]])
def test_extreme_data_still_gets_a_picture(client, data, hidden):
    visitor = Visitor(client, run_of(client, data=data, model={"hidden": hidden}))
    for command in ({"do": "step"}, {"do": "place", "at": [200, 300]}, {"do": "step", "unit": "epoch", "count": 3}):
        assert visitor.send(**command).status_code in (200, 422)
        markup = IMAGES.sub("", visitor.markup(*ON_THE_PAGE))
        assert 'class="point ' in markup
        assert not NOT_A_NUMBER.search(markup)


def test_a_control_that_does_not_apply_is_absent(client):
    visitor = Visitor(client)
    assert "Momentum" not in visitor.text("training-controls")
    visitor.do("set", field="training.rule", value="logistic")
    assert "Momentum" in visitor.text("training-controls")
    assert "At z = 0" not in visitor.text("model-controls")


@pytest.mark.parametrize(
    ("preset", "command", "note"),
    [
        ("and", {"do": "reset"}, "Every weight is 0"),
        ("and", {"do": "step"}, "w = 0 here"),
        ("blobs", {"do": "weight", "weight": [0, 0, 2], "text": "100"}, "The line is off the screen"),
        ("wine", {"do": "step"}, "A slice of 13 inputs"),
        ("blobs", {"do": "set", "field": "data.points", "text": "5000"}, "a sample of 2,000 of the 5,000"),
    ],
)
def test_the_plane_says_what_it_cannot_show(client, preset, command, note):
    visitor = Visitor(client, f"preset.{preset}")
    visitor.do(**command)
    assert note in visitor.text("plane-marks")


def test_a_click_among_many_points_resends_only_the_newest(client):
    visitor, layers = Visitor(client), ["plane-points", "plane-newest"]
    visitor.do("configure", changes={"data": {"points": 318}})
    resent_at = []
    for count in range(319, 323):
        before = frames.key_of(Scene(client.app.state.runs.load(visitor.run)), "plane-points")
        visitor.do("place", at=[count, 500])
        if before != frames.key_of(Scene(client.app.state.runs.load(visitor.run)), "plane-points"):
            resent_at.append(count)
        markup = visitor.markup(*layers)
        assert [int(row) for row in re.findall(r"\[(\d+),-?\d+,-?\d+\]", markup)] == list(range(count))
        assert "".join(re.findall(r'class="point[^"]*" d="([^"]*)"', markup)).count("M") == count
    assert resent_at == [320]


@pytest.mark.parametrize("command", ["relabel", "erase", "move"])
def test_changing_an_older_point_redraws_it(client, command):
    visitor = Visitor(client)
    visitor.do("configure", changes={"data": {"points": 300}})
    before = visitor.markup("plane-points")
    spot = [int(number) for number in re.search(r"\[7,(\d+),(\d+)\]", before).groups()]
    visitor.do(command, **({"row": 7, "at": [500, 500]} if command == "move" else {"at": spot}))
    assert visitor.markup("plane-points") != before


def test_the_first_page_has_both_curves_and_its_first_step_moves_the_line(client):
    assert "preset.welcome" in client.get("/").text
    newcomer = Visitor(client, "preset.welcome")
    assert {"train", "validation"} <= set(newcomer.text("curves").split())
    newcomer.do("step")
    assert "1 update" in newcomer.text("counters")
