import copy
import json
import random
from contextlib import suppress
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.base.errors import Refusal
from app.exports import writing
from app.exports.reading import read_run
from app.exports.spreadsheets import curves_csv, steps_csv
from app.playground.api import setup_fields
from app.playground.state import State, state_of
from app.playground.trace import step_trace
from app.runs import commands
from app.runs.commands import ErasePoints
from app.runs.parts import size_of
from app.training.task import Optimizer
from tests.exports.samples import ACTIONS, AND, SETUPS, document, epochs, opened, started

SAMPLE = Path(__file__).with_name("format-1.json")
EDITED = [
    commands.Step(count=5),
    commands.ErasePoints(row=1),
    commands.Step(count=2),
    commands.Configure(changes={"training": {"stop_epoch": 50}}),
    epochs(2),
    commands.Step(count=-1),
]


def seen(run):
    state = State(**state_of(run.moment)).model_dump_json()
    return state, setup_fields(run), step_trace(run.moment), run.head.view, run.plan.dataset.extent.tolist()


def attempt(run, action):
    try:
        action.apply(run)
    except Refusal as refusal:
        return str(refusal)
    return seen(run)


@pytest.mark.slow
@pytest.mark.parametrize("name", SETUPS)
@settings(max_examples=12)
@given(before=ACTIONS, after=ACTIONS)
def test_an_imported_run_cannot_be_told_from_the_original(name, before, after):
    run = started(SETUPS[name])
    for action in before:
        attempt(run, action)
    twin = opened(document(run))
    assert seen(twin) == seen(run)
    assert document(twin) == document(run)
    for action in [*after, epochs(3), commands.Seek(step=1), epochs(4), commands.Reset()]:
        assert attempt(twin, action) == attempt(run, action)


@pytest.mark.slow
@settings(max_examples=120)
@given(
    size=st.sampled_from([1e-300, 1e-100, 1e-9, 1 / 3, 0.1, 1e12, 1e50, 1e100]),
    rate=st.sampled_from([None, 1e-100, 1 / 7, 1e12]),
    scale=st.sampled_from(["none", "standard"]),
    name=st.sampled_from(["and", "diverges", "patience", *get_args(Optimizer)]),
)
def test_a_run_at_the_edge_of_every_range_can_be_imported(size, rate, scale, name):
    x = [[-size, 0], [size, 1], [0, size], [size / 3, -size], [0, 0]]
    data = {"x": x, "y": [0, 1, 0, 1, 1], "scale": scale, "validation": [4]}
    run = started(SETUPS[name] | {"data": data})
    for action in [
        commands.Configure(changes={"training": {"learning_rate": rate}}),
        epochs(3),
        commands.AddPoint(x=[1e100, -1e100], y=0),
        epochs(2),
    ]:
        with suppress(Refusal):
            action.apply(run)
        assert document(opened(document(run))) == document(run)


def test_a_built_in_set_can_still_be_regenerated_and_defaults_still_follow():
    twin = opened(document(started(SETUPS["sgd"], epochs(1))))
    commands.Configure(changes={"data": {"points": 40}}).apply(twin)
    assert (len(twin.plan.dataset.x), len(twin.plan.dataset.validation_rows)) == (40, 10)
    assert twin.plan.settings.training.learning_rate is None


def test_the_kept_sample_of_format_1_still_opens_and_carries_on():
    """AND, with the point (2, 2) added after two epochs and the rate halved after three. Worked by hand."""
    run = read_run(SAMPLE.read_bytes())
    assert (run.progress.epoch, run.progress.step, run.progress.params.tolist()) == (3, 15, [2, 1, -2])
    assert run.head.view.threshold
    commands.Step(count=2).apply(run)
    assert run.progress.params.tolist() == [1.5, 1, -2.5]
    commands.Seek(epoch=1).apply(run)
    assert (len(run.plan.dataset.x), run.plan.recipe.learning_rate) == (4, 1)
    assert run.progress.params.tolist() == [1, 1, 0]


def test_a_set_up_alone_is_a_run_at_its_start():
    run = opened({"format": 1, "setup": {"data": AND}})
    epochs(99).apply(run)
    assert run.progress.params.tolist() == [2, 1, -3]


def test_a_setting_changed_by_hand_is_used():
    fields = document(started(SETUPS["sgd"], epochs(2)))
    fields["setup"]["training"]["learning_rate"] = 0.125
    assert opened(fields).plan.recipe.learning_rate == 0.125


def test_a_document_too_large_to_import_gives_up_its_oldest_edits(monkeypatch):
    run = started(SETUPS["adam"], *EDITED)
    monkeypatch.setattr(writing, "MOST_EDIT_BYTES", len(writing.compact(document(run)["edits"])) * 0.7)
    assert len(writing.compact(document(run)["edits"])) <= writing.MOST_EDIT_BYTES
    twin = opened(document(run))
    assert twin.timeline.marks[0].step > 0
    assert attempt(twin, epochs(3)) == attempt(run, epochs(3))


def test_a_run_that_keeps_more_tables_than_can_be_opened_exports_the_latest(monkeypatch):
    run = started(SETUPS["sgd"], *[command for row in range(12) for command in (epochs(1), ErasePoints(row=row))])
    table = size_of(run.timeline.now.dataset)
    with pytest.raises(Refusal, match="Unpacked"):
        read_run(writing.document_text(run).encode(), most_bytes=8 * table)
    monkeypatch.setattr(writing, "MOST_TABLE_BYTES", 4 * table)
    twin = read_run(writing.document_text(run).encode(), most_bytes=8 * table)
    assert sum(mark.is_edit for mark in twin.timeline.marks) > 1
    assert attempt(twin, epochs(3)) == attempt(run, epochs(3))


@pytest.mark.parametrize(
    ("name", "path", "value", "words"),
    [
        ("and", ["format"], 2, "format 2, from a newer Halfplane"),
        ("and", ["format"], True, "not a run document"),
        ("and", ["key"], "secret", "key: Unknown field"),
        ("and", ["setup", "training", "learning_rate"], 0.3, "counts_per_one: It does not fit"),
        ("and", ["setup", "model", "hidden"], [2], r"position\.layers: The network has 2 layers"),
        ("and", ["position", "this_epoch", "rows_done"], 4, "rows_done"),
        ("and", ["position", "last_step", "rows"], [9], "training rows"),
        ("and", ["history", "updates"], [0], r"history\.updates"),
        ("and", ["edits", 0, "points", "at"], 50, "past the last"),
        ("adam", ["position", "memory", "turns"], [-1], "turns: Should be from 0"),
        ("adam", ["position", "memory", "mean"], [0], "mean: Wrong shape"),
        ("lbfgs", ["setup", "training", "optimizer"], "genetic", "lacks"),
    ],
)
def test_damage_is_refused_by_name(name, path, value, words):
    fields = document(started(SETUPS[name], *EDITED))
    holder(fields, path)[path[-1]] = value
    with pytest.raises(Refusal, match=words):
        opened(fields)


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff\xfe\x00", b"{" * 9000, b'{"format": 1', b"a,b\n1,2\n"])
def test_what_is_no_document_is_refused(content):
    with pytest.raises(Refusal):
        read_run(content)


def holder(fields, path):
    for key in path[:-1]:
        fields = fields[key]
    return fields


def paths(value, path=()):
    items = value.items() if isinstance(value, dict) else enumerate(value[:2]) if isinstance(value, list) else ()
    for key, item in items:
        yield (*path, key)
        yield from paths(item, (*path, key))


ROUNDS = 120
ODD = [None, True, -1, 0, 1, 2, 7, 0.5, -0.5, 1e99, 1e139, 1e308, 1e-320, 2**53, 10**400, float("nan"), "NaN"]
ODD += ["Infinity", "", "\ud800", "diverged", "stopped_early", "converged", "step", [], [[]], [0], {}, {"a": 1}]


@pytest.mark.slow
@pytest.mark.parametrize("name", SETUPS)
def test_a_damaged_document_is_refused_at_once_or_else_works(name):
    whole, dice, accepted = document(started(SETUPS[name], *EDITED)), random.Random(name), 0
    places = list(paths(whole))
    for _ in range(ROUNDS):
        fields, path = copy.deepcopy(whole), dice.choice(places)
        if dice.random() < 0.2:
            del holder(fields, path)[path[-1]]
        else:
            holder(fields, path)[path[-1]] = dice.choice(ODD)
        try:
            run = opened(fields)
        except Refusal as refusal:
            str(refusal).encode()
            continue
        accepted += 1
        for count in (0, 2, -5, -50, 12):
            with suppress(Refusal):
                commands.Step(count=count, seconds=0.05).apply(run)
            json.dumps(State(**state_of(run.moment)).model_dump(), allow_nan=False)
            step_trace(run.moment)
        with suppress(Refusal):
            steps_csv(run, first=1, count=3)
        curves_csv(run)
        writing.document_text(run)
    assert 0 < accepted < ROUNDS
