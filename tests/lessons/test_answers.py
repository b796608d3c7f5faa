"""Present shows an answer beside a figure. The answer's first paragraph tells of that figure, and of no other run."""

import re

import pytest

from app.lessons.formulas import names_in, written
from app.lessons.lesson import Text
from app.lessons.prose import figures_in
from tests.lessons.nor import LESSON, load
from tests.lessons.test_course import LIBRARY, STEPS

WITH_A_FIGURE = [step for step in STEPS if step.script.show != ["recap"]]
# Those that a figure could contradict. Whole numbers below ten are mostly targets, counts of units and exponents.
NUMBER = re.compile(r"\d+\.\d+|\d[\d,]*\d")


def opening(step):
    return Text(step.answer.source.split("\n\n")[0], step.answer.place)


def presented(client, step):
    """The run that the step's page names for its answer, and the text of that page."""
    page = client.get(f"/lessons/{step.address}").text
    run = (re.search(r'data-solution="(.+?)"', page) or re.search(r'data-start="(.+?)"', page))[1]
    page = client.get(f"/lessons/{step.address}?run={run}").text
    return client.app.state.lessons.figure(run), re.sub(
        r"<[^>]+>", " ", re.search(r'(?s)<main.+<nav class="way-on', page)[0]
    )


@pytest.mark.slow
@pytest.mark.parametrize("step", WITH_A_FIGURE, ids=lambda step: step.address)
def test_an_answer_quotes_the_figure_beside_it(step):
    stage = LIBRARY.stage(step.address)
    figure = LIBRARY.figure(step.solution_id) if step.script.solution else stage.start
    for formula, _ in figures_in(opening(step)):
        of_the_figure = re.sub(rf"\b({'|'.join(['start', 'solved', *step.script.trials])})\.", "", formula)
        assert written(stage.evaluate(formula, stage.solved)) == written(stage.evaluate(of_the_figure, figure)), formula
        assert not names_in(of_the_figure) & {"tree", "pruned_tree", "polynomial"} or "(answer)" in formula


@pytest.mark.slow
def test_a_number_that_is_typed_into_an_answer_is_on_its_page(client):
    strays = {}
    for step in WITH_A_FIGURE:
        if typed := set(NUMBER.findall(re.sub(r"\{\{ .+? \}\}", "", opening(step).source))):
            strays[step.address] = typed - set(NUMBER.findall(presented(client, step)[1]))
    assert len(strays) > 3
    assert {address: numbers for address, numbers in strays.items() if numbers} == {}


def test_an_own_lesson_whose_answer_quotes_a_trial_is_presented_beside_that_trial(tmp_path):
    script = "## Which?\n\n```yaml\ntrials: {long: {epochs: 100}}\n```\n"
    library = load(
        tmp_path, LESSON.replace("## Which?\n", script) + "\n### Answer\n{{ long.updates }}, not {{ updates }}."
    )
    stage, figure = library.stage("nor/2"), library.figure("lesson.nor.2.solved")
    assert figure.progress.updates > 0
    assert stage.filled(stage.step.answer, stage.solved).source == f"{figure.progress.updates}, not 0."
    assert library.is_solved(figure)


def test_the_point_that_a_question_names_is_marked_on_the_plane(client):
    page = client.get("/lessons/perceptron-rule/3").text
    x, y = map(float, re.search(r'class="marked".+?<rect x="(.+?)" y="(.+?)"', page, re.DOTALL).groups())
    first_row = re.search(r'data-handles="\[\[0, ?([\d.]+), ?([\d.]+)', page).groups()
    assert [x + 27, y + 27] == pytest.approx(list(map(float, first_row)), abs=1)
