"""Marking a problem with follow-through: a cell that is right given an earlier slip earns its mark."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from math import floor, log10
from typing import Literal, NamedTuple

import numpy as np

from app.base import numerals
from app.engine.arrays import Floats
from app.homework.problems.problem import Block, Cell, Problem
from app.homework.problems.questions import Question
from app.homework.problems.set_steps import is_a_solution, is_the_number
from app.homework.problems.slips import slipped
from app.homework.problems.worksheet import Worksheet

CellMark = Literal["right", "follows", "wrong", "blank"]
# Without a limit, a made-up z in every row would earn all the rest of a perceptron's trace.
MOST_UNEXPLAINED_SLIPS = 3
_EXACT = 1e-9
# How far a chain of rounded numbers may wander from the unrounded one.
_DRIFT = 0.02
# The sheet is worked three times over: by the engine alone, from the numbers as the student wrote them, and from the
# same numbers as a calculator would have kept them.
_TRUE, _WRITTEN, _KEPT = range(3)


class Precision(NamedTuple):
    decimals: int | None  # None if an answer must be exact.
    allows_three_digits: bool = True

    @classmethod
    def of(cls, problem: Problem) -> "Precision":
        return cls(problem.outline.decimals, problem.outline.allows_three_digits)

    def agrees(self, number: float, first: float, second: float) -> bool:
        """Whether it is one of the two, give or take sensible rounding. If they are close, anything between will do."""
        slack = _EXACT if self.decimals is None else 1.5 * 10.0**-self.decimals
        if self.decimals is not None and self.allows_three_digits and number == round(number, 3):
            # Three decimal places, or three significant digits, do when they are rounded correctly.
            is_short = abs(number) >= 1 and number == float(f"{number:.3g}")
            slack = max(slack, (0.005 * 10.0 ** floor(log10(abs(number))) if is_short else 0.0005) + _EXACT)
        is_between = abs(first - second) < _DRIFT and min(first, second) <= number <= max(first, second)
        return is_between or abs(number - first) <= slack or abs(number - second) <= slack


@dataclass
class Marked:
    """Only the cells that were filled in."""

    marks: dict[str, CellMark] = field(default_factory=dict)
    slips: dict[str, str] = field(default_factory=dict)

    @property
    def score(self) -> int:
        return sum(mark in ("right", "follows") for mark in self.marks.values())


@lru_cache(maxsize=16_384)  # Every save marks its whole problem again.
def read_answer(text: str, may_be_large: bool = False) -> float:
    """No generated answer is in the thousands, so there the comma of 1,234 is a decimal one."""
    return numerals.parse(text if may_be_large else numerals.in_ascii(text).replace(",", "."))


def mark(problem: Problem, answers: Mapping[str, str]) -> Marked:
    if question := problem.outline.question:
        return _mark_question(question, problem.outline.cells[0].id, answers)
    marked, typed = Marked(), {}
    for cell in problem.outline.cells:
        if text := answers.get(cell.id, "").strip():
            try:
                typed[cell.id] = problem.sign(cell.layer, cell.column) * read_answer(text, problem.outline.is_own)
            except ValueError:
                marked.marks[cell.id], marked.slips[cell.id] = "wrong", "unreadable"
    if typed:
        with np.errstate(all="ignore"):
            (_mark_gate if problem.outline.kind == "gate" else _mark_steps)(problem, typed, marked)
    return marked


def read_choice(question: Question, text: str) -> int:
    """Raises ValueError with a message for whoever sent it."""
    if (digits := numerals.in_ascii(text).strip()) not in map(str, range(1, len(question.choices) + 1)):
        raise ValueError(f"Give the number of a choice, from 1 to {len(question.choices)}.")
    return int(digits)


def _mark_question(question: Question, cell: str, answers: Mapping[str, str]) -> Marked:
    if not (text := answers.get(cell, "").strip()):
        return Marked()
    try:
        return Marked({cell: "right" if _is_right(question, text) else "wrong"})
    except ValueError:
        return Marked({cell: "wrong"}, {cell: "unreadable"})


def _is_right(question: Question, text: str) -> bool:
    if question.form == "choice":
        return read_choice(question, text) == question.answer
    if question.step and question.form == "figure":
        return is_a_solution(question.step, text)
    number = read_answer(text, may_be_large=True)
    if question.step:
        return is_the_number(question.step, number)
    answer = question.answer or 0
    return abs(number - answer) <= (question.tolerance or 0) + 1e-12 * abs(answer)


def gate_sheet(problem: Problem, weights: list[float]) -> Worksheet:
    """Every row of the table, with those weights and the given bias."""
    params = np.array([*weights, problem.plan.starting_params()[-1]])
    sheet = Worksheet(problem.plan.task, params).filled([Block(1, "z", 0)])
    sheet.values[Block(1, "a", 0)] = sheet.activated(1, 0)  # Nothing is learned, so no tie counts as a mistake.
    return sheet


def _mark_gate(problem: Problem, typed: dict[str, float], marked: Marked) -> None:
    """Its weights are right or wrong together, so until all are there none is marked."""
    if len(typed) == len(problem.outline.cells):
        sheet = gate_sheet(problem, list(typed.values()))
        is_right = (sheet.get(1, "a", 0) == sheet.targets(1)).all()
        marked.marks |= dict.fromkeys(typed, "right" if is_right else "wrong")
        marked.slips |= {} if is_right else dict.fromkeys(typed, "wrong_gate")


def _mark_steps(problem: Problem, typed: dict[str, float], marked: Marked) -> None:
    sheet = Worksheet(problem.plan.task, np.tile(problem.plan.starting_params(), (3, 1)))
    agrees = Precision.of(problem).agrees
    decimals, unmarked, unexplained = problem.outline.decimals, len(typed), 0
    slips_in, copied = Counter[int](), set[int]()
    for block, cells in problem.outline.blocks.items():
        worked = sheet.work_out(block)
        carried, wrong = worked.copy(), []
        for cell in (cell for cell in cells if cell.id in typed):
            number, (unit, place) = typed[cell.id], problem.index(cell)
            true, from_written, from_kept = worked[:, unit, place].tolist()
            if block.quantity == "a" and number == sheet.activated(block.step, block.layer)[_WRITTEN, unit, place]:
                number = from_written  # At a tie that counts as a mistake, the unit's own silence will do for ŷ.
            if agrees(number, true, true):
                verdict: CellMark = "right"
                # After a slip, they may have gone back to the true numbers.
                kept = from_kept if agrees(number, from_written, from_kept) else true
            elif not agrees(number, from_written, from_kept):
                verdict, kept = "wrong", number
                wrong.append(cell)
            elif abs(from_kept - true) < _EXACT and abs(number - true) < _DRIFT:
                verdict, kept = "right", true  # Only their own rounding has moved it.
            else:
                is_earned = block.step not in copied and unexplained <= MOST_UNEXPLAINED_SLIPS
                verdict, kept = "follows" if is_earned else "wrong", from_kept
                if not is_earned:
                    marked.slips[cell.id] = "nothing_to_follow" if block.step in copied else "too_many_slips"
            marked.marks[cell.id], carried[_WRITTEN:, unit, place] = verdict, (number, kept)
            unmarked -= 1
        explained = _explain(problem, sheet, block, worked, {cell: typed[cell.id] for cell in wrong})
        for cell, (slip, kept) in explained.items():
            marked.slips[cell.id], carried[_KEPT, *problem.index(cell)] = slip, kept
        unexplained += len(explained) < len(wrong)
        slips_in[block.step] += len(wrong) - len(explained) + len({slip for slip, _ in explained.values()})
        if slips_in[block.step] and _leaves_no_error(problem, block, carried):
            copied.add(block.step)
        sheet.values[block] = carried if decimals else carried[[_TRUE, _WRITTEN, _WRITTEN]]
        if not unmarked:
            break
    filler = _steps_of_filler(problem, typed, slips_in)
    for cell in problem.outline.cells:
        if cell.step in filler and marked.marks.get(cell.id) == "follows":
            marked.marks[cell.id], marked.slips[cell.id] = "wrong", "nothing_to_follow"


def _steps_of_filler(problem: Problem, typed: dict[str, float], slips_in: Counter[int]) -> set[int]:
    """Steps with one number throughout, or no weight but 0. Honest work can come to that too, but not by a leap."""
    filler: set[int] = set()
    for step, group in groupby((cell for cell in problem.outline.cells if cell.id in typed), lambda cell: cell.step):
        written = {cell: typed[cell.id] * problem.sign(cell.layer, cell.column) for cell in group}
        weights = [number for cell, number in written.items() if cell.quantity == "weight"]
        is_bare = (len(written) > 2 and len(set(written.values())) == 1) or (len(weights) > 2 and not any(weights))
        if is_bare and (slips_in[step] > 1 or step - 1 in filler):
            filler.add(step)
    return filler


def _leaves_no_error(problem: Problem, block: Block, carried: Floats) -> bool:
    """With an output's δ of 0, or nothing but gradients of 0, the rest of the step is mere copying."""
    is_of_the_output = block.layer == len(problem.plan.network.hidden)
    return block.quantity in ("delta", "gradient") and is_of_the_output and not carried[_WRITTEN].any()


def _explain(
    problem: Problem, sheet: Worksheet, block: Block, worked: Floats, wrong: dict[Cell, float]
) -> dict[Cell, tuple[str, float]]:
    """Each cell's slip and its unrounded result. Of several that fit, the one that fits most of the block wins."""
    if not wrong:
        return {}
    slips, fits = slipped(sheet, block, worked), defaultdict(list)
    for cell, number in wrong.items():
        for name, values in slips:
            from_written, from_kept = values[_WRITTEN:, *problem.index(cell)].tolist()
            if Precision.of(problem).agrees(number, from_written, from_kept):
                fits[cell].append((name, from_kept))
        rounded = {round(value, places) for value in worked[:, *problem.index(cell)].tolist() for places in (1, 2)}
        if number and number in rounded:
            fits[cell].append(("too_few_digits", float(worked[_KEPT, *problem.index(cell)])))
    votes = Counter(name for found in fits.values() for name in {name for name, _ in found})
    return {cell: max(found, key=lambda fit: votes[fit[0]]) for cell, found in fits.items()}
