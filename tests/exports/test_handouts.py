import re
from xml.etree import ElementTree

import pytest
from latex2mathml.converter import convert
from markdown_it import MarkdownIt

from app.exports.handouts import arithmetic_text, steps_text
from app.exports.latex import maths
from app.runs import commands
from tests.exports.samples import AND, SETUPS, started

BY_HAND = {"data": AND, "model": {"layers": [{"weights": [[1, -2]], "bias": [0.5]}]}, "training": {"learning_rate": 1}}


def table_in(markdown):
    page = MarkdownIt().enable("table").render(markdown)
    return [[cell.text for cell in row] for row in ElementTree.fromstring(f"<p>{page}</p>").iter("tr")]


def test_the_table_is_the_one_that_a_student_would_keep():
    run = started(BY_HAND, commands.Step(count=2), commands.ErasePoints(row=0), commands.Step())
    assert table_in(steps_text(run, "md")) == [
        ["step", "epoch", "x", "y", "z", "ŷ", "w₁", "w₂", "b"],
        ["start", "0", "–", "–", "–", "–", "1", "−2", "0.5"],
        ["1", "1", "(0, 0)", "0", "0.5", "1", "1", "−2", "−0.5"],
        ["2", "1", "(0, 1)", "0", "−2.5", "0", "1", "−2", "−0.5"],
        ["edit", "1", "–", "–", "–", "–", "1", "−2", "−0.5"],
        ["3", "1", "(1, 0)", "0", "0.5", "1", "0", "−2", "−1.5"],
    ]
    assert [row[0] for row in table_in(steps_text(run, "md", first=3, count=1))] == ["step", "start", "3"]
    assert r"$3$ & $1$ & $(1,\allowbreak\ 0)$ & $0$ & $0.5$ & $1$ & $0$ & $-2$ & $-1.5$ \\" in steps_text(run, "tex")


def test_the_arithmetic_is_the_last_steps():
    run = started(BY_HAND, commands.Step())
    assert "- z = w·x + b = 1×0 − 2×0 + 0.5 = **0.5**\n" in arithmetic_text(run, "md")
    assert r"= w\cdot x + b = 1\times 0 - 2\times 0 + 0.5 = 0.5$" in arithmetic_text(run, "tex")


def test_a_network_has_every_phase_and_the_chosen_weight():
    run = started(SETUPS["momentum"], commands.Step(), commands.Look(changes={"weight": [0, 1, 0]}))
    assert re.findall("### (.*)", arithmetic_text(run, "md")) == [
        "Forward through layer 1",
        "Forward through layer 2",
        "The loss",
        "Error sent to layer 2",
        "Error sent to layer 1",
        "The update",
        "The chain rule for x₁ → h₂",
    ]


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ("since z = 0, which is a mistake", r"\text{since }z = 0,\allowbreak\ \text{which is a mistake}"),
        ("ln Σexp(z) − Σyz", r"\operatorname{ln} \sum \operatorname{exp}(z) - \sum yz"),
        ("sin x₁²", r"\operatorname{sin} x_{1}^{2}"),
        ("h₁.₁₀", "h_{1.10}"),
        ("1 − 4.2e−6²", r"1 - (4.2\cdot 10^{-6})^{2}"),
        ("mean over 1,258 points", r"\text{mean over }1{,}258\text{ points}"),
        (r"5% \x{", r"5\% \backslash x\{"),
    ],
)
def test_a_formula_becomes_latex(formula, latex):
    assert maths(formula) == latex


@pytest.mark.parametrize("name", [name for name in SETUPS if name != "diverges"])
def test_the_latex_is_ascii_and_another_reader_knows_every_command(name):
    run = started(SETUPS[name], commands.Step(count=2))
    for text in (steps_text(run, "tex"), arithmetic_text(run, "tex")):
        assert text.isascii()
        assert text.count("{") == text.count("}")
        formulas = re.findall(r"\$(.*?)\$", text.replace(r"\allowbreak", ""))
        assert len(formulas) > 5
        assert not [formula for formula in formulas if "\\" in convert(formula)]


def test_the_routes_hold_no_text_of_the_users_and_refuse_plainly(client):
    data = {"x": AND["x"], "y": ["a", "a", "a", r"\input{x}"], "columns": ["$one|", "%two"]}
    run = client.post("/api/v1/runs", json={"data": data}).json()
    path = f"/api/v1/runs/{run['id']}"
    assert client.get(f"{path}/arithmetic.tex").status_code == 409
    client.post(f"{path}/step", json={}, headers={"Authorization": f"Bearer {run['key']}"})
    for name in ("steps.tex", "steps.md", "arithmetic.tex", "arithmetic.md"):
        reply = client.get(f"{path}/{name}")
        assert reply.headers["content-disposition"] == f'attachment; filename="halfplane-{name}"'
        assert not re.search(r"\\input|one\||%two", reply.text)
    assert client.get(f"{path}/steps.md?count=1001").json()["field"] == "count"
    assert client.get(f"{path}/steps.md?first=9").json()["field"] == "first"


def test_output_units_are_named_by_their_class_and_the_name_stays_text():
    classes = ["8", "a|*b*_$", "α{x}"]
    setup = {"data": {"x": [[1, 2], [2, -1], [-1, -1]], "y": classes}, "training": {"multiclass": "argmax"}}
    run = started(setup, commands.Step(count=2))
    assert table_in(steps_text(run, "md"))[0][-3:] == [f"out “{name}” (w, b)" for name in classes]
    latex = arithmetic_text(run, "tex")
    assert r"\text{``a|*b*\_\$''}" in latex
    assert latex.isascii()
