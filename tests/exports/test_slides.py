import re

import pytest

from app.base.errors import Refusal
from app.exports.slides import Wanted, course_of, record, spans_of
from app.runs import commands
from tests.exports.samples import AND, CIRCLE, epochs, started


def wanted(run, counter, *at):
    return Wanted(counter=counter, at=list(at), part=["curves", "plane"], course=course_of(run))


def test_frames_are_at_the_positions_asked_for_and_never_past_the_end():
    run = started({"data": AND}, epochs(2), commands.Step(), commands.Step(count=-5))
    assert spans_of(run)[1:] == [("step", 0, 9), ("epoch", 0, 3)]
    recording = record(run, wanted(run, "epoch", 0, 2, 3))
    assert [frame.step for frame in recording.frames] == [0, 8, 9]
    assert recording.parts == ["plane", "curves"]
    assert run.timeline.now.step == 4


def test_a_run_offers_its_most_telling_unit_first():
    network = {"data": CIRCLE, "model": {"hidden": [2]}}
    assert spans_of(started(network)) == []
    assert spans_of(started(network, epochs(2)))[0].counter == "step"
    assert spans_of(started(network, epochs(20)))[0] == ("epoch", 0, 20)
    assert spans_of(started({"data": AND}, epochs(2)))[0].counter == "updates"


def test_an_animation_never_mixes_frames_from_before_and_after_an_edit():
    run = started({"data": AND}, epochs(1))
    asked = wanted(run, "step", 1)
    epochs(1).apply(run)
    assert record(run, asked).frames
    commands.ErasePoints(row=0).apply(run)
    with pytest.raises(Refusal, match="has been changed"):
        record(run, asked)


@pytest.mark.parametrize(
    "query", ["counter=step&part=plane", "counter=step&part=layers&at=1", "counter=step&part=plane" + "&at=1" * 26]
)
def test_a_bad_request_for_frames_is_refused(client, query):
    reply = client.get(f"/exports/frames/preset.and?course=x&{query}")
    assert reply.status_code == 422
    assert re.match("at|part", reply.json()["field"])
