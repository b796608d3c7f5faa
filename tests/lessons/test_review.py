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
    sound = "`{{`, `$`, \\$5, $x^{y^{2}}$, $\\{ \\text{for all rows}$, ${{ b }}$, [x](/) and [y](../xor/2). It fires"
    hint = '"Look at row #2."  # A comment.'
    assert review(tmp_path, LESSON.replace("It fires", sound).replace("Look at {{ first_wrong }}.", hint))[1] == []


def test_a_reference_that_is_defined_and_brackets_that_are_none_get_no_warning(tmp_path):
    (tmp_path / "gate.svg").write_text("<svg/>")
    sound = "![A gate][g], [all lessons][l], w[1][2], rows[one][two], [0, 1][0], n![1 + x], !\\[a] and `![a][b]`."
    served, warnings = review(tmp_path, LESSON.replace("Make NOR.", f"{sound}\n\n[g]: gate.svg\n[l]: /lessons"))
    assert warnings == []
    assert 'src="data:image/svg+xml' in served.stages[0].html(served.lesson.steps[0].question)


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
        ("$z \\ge 0$", "$z > 0", 24, "$ here has no partner"),
        ("$z \\ge 0$", "$$z > 0$$", 24, "paragraph of its own"),
        ("$z \\ge 0$", "it costs $5 or $6", 24, "Is a $ missing"),
        ("$z \\ge 0$", "$z is large and so is a$", 24, "Is a $ missing"),
        ("z \\ge 0", "z^{2", 24, "{ is never closed"),
        ("z \\ge 0", "z = {{ b }", 24, "{ is never closed"),
        ("z \\ge 0", "z}", 24, "} closes nothing"),
        ("$z \\ge 0$", "\\theta is low", 24, "between $ and $"),
        ("is {{ b }}", "is {b}", 23, "braces"),
        ("is {{ b }}", "is {{ unit(1, 1) }}", 23, "several measures"),
        ("is {{ b }}", "is {{ w | map('abs') }}", 23, "| list"),
        ("Make NOR.", "Make **NOR.", 28, "** here has no partner"),
        ("Make NOR.", "Make `NOR.", 28, "` here has no partner"),
        ("Make NOR.", "See ![it](my picture.png).", 28, "%20"),
        ("Make NOR.", "See ![a][undefined].", 28, "picture is shown as text, because its reference"),
        ("Make NOR.", "See ![a gate][].", 28, "picture is shown as text, because its reference"),
        ("Make NOR.", "See ![the $z$ of a gate].", 28, "picture is shown as text, because its reference"),
        ("Make NOR.", "See [my notes][undefined].", 28, "link is shown as text, because its reference"),
        ("Make NOR.", "See <img src='a.png'>.", 28, "HTML"),
        ("Make NOR.", "See [my notes](notes.pdf).", 28, "leads nowhere"),
        ("Make NOR.", "# Recap", 28, "# Recap and questions"),
        ("Look at {{ first_wrong }}.", "Look at row #2.", 17, "“#2.” is left out"),
        ("title: NOR", "title: Gate #5", 2, "“#5” is left out"),
        ("## Neither", "## Find $b$", 9, "takes no formula"),
        ("label: Bias", "label: $b$", 6, "takes no formula"),
        ("- [x] This", "- [x] This\n  Well done.", 39, "never shown"),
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
