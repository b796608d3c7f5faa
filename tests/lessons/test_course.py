"""The built-in course: every task is solved, wrong answers are turned down, and every claim holds."""

import re

import pytest

from app.lessons.actions import perform
from app.lessons.library import Library
from app.lessons.page_review import review_step
from app.lessons.schema import Action
from app.lessons.stage import _ALTERED
from app.lessons.validation import rehearse
from app.training.loop import Trainer

LIBRARY = Library.load()
STEPS = [step for lesson in LIBRARY.lessons.values() for step in lesson.steps]
every_step = pytest.mark.parametrize("step", STEPS, ids=lambda step: step.address)


def answering(stage, answer):
    run = stage.start.fork()
    run.head.view = run.head.view.model_copy(update={"answer": answer})
    return stage.judge(run)


# The lessons of release 92099e1, in order, and how many steps each had. Lecturers' notes and students' ticks name them.
RELEASED = {
    "unit": 4, "half-plane": 5, "gates": 5, "xor": 5, "perceptron-rule": 5, "convergence": 6, "delta-rule": 5,
    "two-rules": 4, "sigmoid": 5, "logistic-regression": 5, "layers": 4, "backpropagation": 6, "hidden-units": 4,
    "local-optima": 5, "overfitting": 6, "restriction-bias": 5, "preference-bias": 4, "three-learners": 5,
    "when-training-goes-wrong": 7, "reading-digits": 6,
}  # fmt: skip


def test_the_released_lessons_keep_their_numbers_and_their_steps():
    assert [LIBRARY.number_of(slug) for slug in RELEASED] == list(range(1, 21))
    before_the_recap = {slug: len(one.steps) - len(one.questions) for slug, one in LIBRARY.lessons.items()}
    assert RELEASED.items() <= before_the_recap.items()


def test_every_step_asks_something():
    assert all(step.kind and step.answer.source.strip() for step in STEPS)


@pytest.mark.slow
@every_step
def test_the_solution_passes_and_the_claims_hold(step):
    stage = LIBRARY.stage(step.address)
    rehearse(stage)
    assert LIBRARY.is_solved(stage.solved) is True
    assert LIBRARY.is_solved(stage.start) is False


@every_step
def test_a_wrong_answer_is_turned_down_with_a_hint(step):
    stage = LIBRARY.stage(step.address)
    wrong = {
        "task": ["check"],
        "number": ["-77", "77", "no idea"],
        "choice": [str(number) for number, choice in enumerate(step.choices, 1) if not choice.is_right],
    }[step.kind]
    assert wrong
    for answer in wrong:
        verdict = answering(stage, answer)
        assert verdict.state == "wrong"
        assert len(verdict.hint.source) > 10
        assert "{{" not in verdict.hint.source
        assert verdict.hint.source != _ALTERED


@pytest.mark.slow
@every_step
def test_the_solution_uses_only_the_controls_on_the_page_and_the_strict_check_finds_nothing(step):
    can_drag = "line" in step.script.controls
    assert not any((action.weights and not can_drag) or action.compile for action in step.script.solution)
    assert [str(flaw) for flaw in review_step(LIBRARY.stage(step.address))] == []


@every_step
def test_a_step_that_says_play_or_step_has_those_buttons(step):
    text = " ".join([step.prose.source, step.question.source, *step.script.checks.values()])
    assert not re.search(r"[Pp]ress(ing)? (Play|Step)", text) or "transport" in step.script.controls


def test_loading_trains_nothing(monkeypatch):
    monkeypatch.setattr(Trainer, "advance", lambda *_: pytest.fail("It trained."))
    assert Library.load().lessons


def test_a_task_cannot_be_solved_by_changing_its_points():
    stage = LIBRARY.stage("gates/1")
    run = stage.start.fork()
    perform(run, [Action(flip=[1, 2])], stage.step.script)
    assert not run.moment.wrong.any()
    assert LIBRARY.is_solved(run) is False
    assert stage.judge(run).hint.source == _ALTERED


def test_a_number_can_be_typed_as_a_fraction_or_with_a_real_minus():
    stage = LIBRARY.stage("half-plane/3")
    assert [answering(stage, typed).state for typed in ("-3/4", "−0.75", "-0,75", "0.75")] == [*["solved"] * 3, "wrong"]


def test_gradients_in_the_text_match_finite_differences():
    stage = LIBRARY.stage("backpropagation/4")
    for name in ("1.1.w2", "1.2.b", "2.1.w1"):
        losses = []
        for nudge in (1e-6, -1e-6):
            run, value = stage.start.fork(), stage.evaluate(f"weight('{name}')", stage.start)
            perform(run, [Action(weights={name: value + nudge})], stage.step.script)
            losses.append(stage.evaluate("train_loss", run))
        assert stage.evaluate(f"gradient('{name}')", stage.start) == pytest.approx((losses[0] - losses[1]) / 2e-6)
