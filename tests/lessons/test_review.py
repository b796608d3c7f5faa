"""What would let a student down is named with its line, and the lesson is served all the same."""

import pytest

from app.lessons.own_folder import OwnFolder
from app.lessons.page_review import review_step
from tests.lessons.nor import LESSON


def review(folder, text):
    (folder / "nor.md").write_text(text, "utf-8")
    own = OwnFolder(folder, review_step)
    errors, warnings = own.read()
    assert (errors, len(own.lessons)) == ([], 1)
    return own.lessons[0], warnings


def test_a_sound_lesson_gets_no_warning(tmp_path):
    assert review(tmp_path, LESSON.replace("It fires", "`{{`, $x^{y^{2}}$ and [x](/). It fires"))[1] == []


@pytest.mark.parametrize(
    ("right", "wrong", "line", "words"),
    [
        ("controls: [bias]\n", "", 17, "Add “bias” to `controls`"),
        ("[-2, 2, 0.5]", "[-2, 0.25, 0.25]", 6, "cannot reach the solution's 0.5: it goes from −2 to 0.25"),
        ("[-2, 2, 0.5]", "[-3, 3, 2]", 6, "in steps of 2"),
        ("{slide: {bias: 0.5}}", "{epochs: 100}", 15, "Add “transport”"),
        ("{slide: {bias: 0.5}}", "{weights: {b: 0.5, w1: -2}}", 18, "no slider"),
        ("[plane, table]", "[plane, space]", 14, "“space” cannot be drawn"),
        ("[plane, table]", "[plane]\nreveal: [tree]", 15, "“tree” cannot be drawn"),
        ("[bias]", "[bias, model.activation]", 15, "“model.activation” does not apply"),
        ("[plane, table]\ncontrols: [bias]", "[plane]\ncontrols: [bias, targets]", 15, "“targets” does not apply"),
        ("is {{ b }}", "is {{ weight }}", 23, "is a function"),
        ("is {{ b }}", "is {{ start }}", 23, "several measures"),
        ("is {{ b }}", "is {{ validation_loss }}", 23, "no value"),
        ("is {{ b }}", "is {{ validation_error | percent }}", 23, "no value"),
        ("is {{ b }}", "is {{ b }", 23, "braces"),
        ("is {{ b }}", "is {{bias}}", 23, "read to the letter"),
        ("z \\ge 0", "\\begin{tabular} z & 0 \\end{tabular}", 24, "“tabular”"),
        ("$z \\ge 0$", "\\(z > 0\\)", 24, "between $ and $"),
        ("Make NOR.", "- [x] NOR", 28, "Choices go under"),
        ("Make NOR.", "```yaml\nreveal: [sum]\n```", 28, "one script"),
        ("### Answer", "#### Answer", 30, "three #s"),
    ],
)
def test_a_flaw_is_named_with_its_line(tmp_path, right, wrong, line, words):
    served, [warning, *_] = review(tmp_path, LESSON.replace(right, wrong, 1))
    assert warning.place.line == line, warning
    assert words in warning.cause
    for nonsense in ("nan", " object at ", "bound method"):
        assert nonsense not in served.stages[0].html(served.lesson.steps[0].prose)


def test_a_dial_must_reach_its_answer(tmp_path):
    script = "dial: {label: b, range: [0, 1, 0.5]}\nchecks: {answer == 2: More.}\nsolution: {answer: 2}"
    [warning] = review(tmp_path, f"{LESSON}\n## How much?\n```yaml\n{script}\n```\n### Predict\nSay.")[1]
    assert "cannot reach the solution's 2" in warning.cause
