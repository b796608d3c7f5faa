import re

import pytest

from tests.lessons.nor import LESSON, load


def shown(folder, words):
    stage = load(folder, LESSON.replace("Make NOR.", words)).stage("nor/1")
    return stage.html(stage.step.question, inline=True).replace("\N{NO-BREAK SPACE}", "~")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("At (1,\n0, −1.5) or (0, 1).", "At (1,~0,~−1.5) or (0,~1)."),
        ("So a × (1 − a) = −2", "So a × (1~−~a)~=~−2"),
        ("One (a word or two) `(1, 2)`", "One (a word or two) <code>(1, 2)</code>"),
    ],
)
def test_no_line_ends_inside_a_point_or_a_short_bracket(tmp_path, words, expected):
    assert shown(tmp_path, words) == expected


def test_no_line_begins_with_a_formula_s_comma(tmp_path):
    html = re.sub(r'<span class="math inline">.*?</math></span>', "M", shown(tmp_path, "If $x$, then $y$ or *$z$?*"))
    assert html == 'If <span class="unbroken">M,</span> then M or <em><span class="unbroken">M?</span></em>'
