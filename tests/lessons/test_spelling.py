"""What is plainly meant is read as if it had been written strictly."""

import pytest

from tests.lessons.nor import LESSON, load

WITH_A_RATE = LESSON.replace("name: nor}", "name: nor}\n  training: {learning_rate: 0.001}").replace(
    "- separable", '- len(history("train_loss")) > 0'
)


def as_served(library):
    for step in library.lessons["nor"].steps:
        stage = library.stage(step.address)
        texts = [stage.html(text).strip() for text in (step.prose, step.question, step.answer)]
        choices = [(choice.text.source, choice.hint.source, choice.is_right) for choice in step.choices]
        verdicts = [stage.judge(run) for run in (stage.start, stage.solved)]
        hints = [(verdict.state, verdict.hint and verdict.hint.source) for verdict in verdicts]
        yield step.title, step.kind, texts, choices, hints, stage.start.plan.settings


@pytest.mark.parametrize(
    ("strict", "loose"),
    [
        ("- [ ] That", "- [] That"),
        ("- [x] This", "* [x] This"),
        ("- [x] This", "- [X] This"),
        ("### Answer", "###Answer"),
        ("### Answer", "### answer:"),
        ("## Which?", "##Which?"),
        ("{{ b }}", "{{b}}"),
        ("{{ first_wrong }}", "{{first_wrong }}"),
        ("```yaml", "```yml"),
        ("```yaml", "```"),
        ("wrong == 0", "wrong = 0"),
        ("wrong == 0", "wrong ≤ 0"),
        ('"train_loss"', '"loss"'),
        ("0.001", "1e-3"),
    ],
)
def test_a_loose_spelling_gives_the_same_lesson(tmp_path, strict, loose):
    assert strict in WITH_A_RATE
    expected = list(as_served(load(tmp_path, WITH_A_RATE)))
    assert list(as_served(load(tmp_path, WITH_A_RATE.replace(strict, loose)))) == expected


def test_a_sentence_may_stand_above_the_script(tmp_path):
    moved = LESSON.replace("The bias is {{ b }}.\n", "").replace("```yaml", "The bias is {{ b }}.\n\n```yaml")
    stage = load(tmp_path, moved).stage("nor/1")
    assert stage.step.script.controls == ["bias"]
    assert stage.html(stage.step.prose).startswith("<p>The bias is −1.</p>\n<p>It fires")


def test_a_hint_that_yaml_takes_for_false_is_text(tmp_path):
    stage = load(tmp_path, LESSON.replace("Look at {{ first_wrong }}.", "No")).stage("nor/1")
    assert stage.judge(stage.start).hint.source == "No"


def test_aligned_equations_get_a_row_each_and_latex_keeps_its_double_braces(tmp_path):
    latex = "$$\\begin{aligned} z &= x^{{2}} \\\\ a &= {{b}} \\end{aligned}$$"
    stage = load(tmp_path, LESSON.replace("It fires when $z \\ge 0$.", f"\n{latex}")).stage("nor/1")
    html = stage.html(stage.step.prose)
    assert html.count("<mtr") == 2
    assert "&amp;" not in html
    assert "<msup>" in html
    assert "<mn>1</mn>" in html
