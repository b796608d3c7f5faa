import re

from app.lessons.terms import LESSON_TERMS
from tests.lessons.nor import LESSON, load
from tests.lessons.test_course import LIBRARY


def marked(html):
    return re.findall(r'data-term="(.+?)".*?>(.+?)<', html)


def test_a_term_is_marked_once_and_only_in_plain_text(tmp_path):
    words = "**Epochs**, an epoch, `loss`, [a margin](/), $\\text{seed}$, gradient descent, a gradient, a gradient."
    stage = load(tmp_path, LESSON.replace("Make NOR.", words)).stage("nor/1")
    assert marked(stage.explained(stage.step.question)) == [("gradient descent",) * 2, ("gradient",) * 2]
    assert marked(stage.html(stage.step.question)) == []


def test_a_term_is_whole_wherever_the_file_s_line_ends(tmp_path):
    stage = load(tmp_path, LESSON.replace("Make NOR.", "Use gradient\ndescent, and mind the restriction\nbias.")).stage(
        "nor/1"
    )
    assert marked(stage.explained(stage.step.question)) == [("gradient descent",) * 2]


def test_every_marked_term_has_its_meaning_on_the_page(client):
    page = client.get("/lessons/convergence/3").text
    assert {name for name, _ in marked(page)} >= {"epoch", "separable", "origin"}
    assert {name for name, _ in marked(page)} <= set(re.findall(r'data-meaning="(.+?)"', page))


def test_every_term_leads_to_a_step():
    assert all(LIBRARY.stage(term.step) for term in LESSON_TERMS.values())
