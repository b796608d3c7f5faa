"""What a student is told about their answers."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel, Field

from app.homework.problems.marking import CellMark, Marked, gate_sheet, read_answer, read_choice
from app.homework.problems.problem import Problem
from app.homework.problems.slips import SLIPS
from app.plots.formulas import plain, vector


class Result(BaseModel):
    """Until feedback is due, it has only `notes`, on what cannot be read as a number."""

    score: int | float | None = None
    out_of: int | float | None = None
    marks: dict[str, CellMark] | None = None
    slips: dict[str, str] | None = Field(None, description="For a wrong cell, the usual slip that gives its number.")
    notes: dict[str, str] = Field(description="For a wrong cell, a sentence that may help.")


def result_of(
    problems: Sequence[Problem], answers: Mapping[str, str], marked: Sequence[Marked], shows_marks: bool
) -> Result:
    notes = {
        cell: _note(problem, answers, cell, slip)
        for problem, its in zip(problems, marked, strict=True)
        for cell, slip in its.slips.items()
        if shows_marks or slip == "unreadable"
    }
    if not shows_marks:
        return Result(notes=notes)
    marks: dict[str, CellMark] = {
        cell.id: its.marks.get(cell.id, "blank")
        for problem, its in zip(problems, marked, strict=True)
        for cell in problem.outline.cells
    }
    slips = {cell: slip for its in marked for cell, slip in its.slips.items()}
    return Result(score=sum(its.score for its in marked), out_of=len(marks), marks=marks, slips=slips, notes=notes)


def _note(problem: Problem, answers: Mapping[str, str], cell: str, slip: str) -> str:
    try:
        if (question := problem.outline.question) and question.choices:
            read_choice(question, answers[cell])
        read_answer(answers[cell], problem.outline.is_own)
    except ValueError as error:
        return str(error)
    if slip != "wrong_gate":
        return SLIPS[slip].advice
    sheet = gate_sheet(problem, [read_answer(answers[weight.id]) for weight in problem.outline.cells])
    row = int((sheet.get(1, "a", 0) != sheet.targets(1)).argmax())
    return f"These weights get the row x = {plain(vector(problem.plan.dataset.x[row]))} wrong."
