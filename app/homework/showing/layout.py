"""A problem as tables: those that give its numbers, and those to fill in."""

from itertools import groupby
from typing import NamedTuple

from app.base.numerals import subscript
from app.homework.problems.problem import (
    BIAS_SYMBOLS,
    Cell,
    Problem,
    columns_in_order,
    rows_of_step,
    value_symbol,
    weight_symbol,
)
from app.plots.formulas import number, plain, vector
from app.plots.naming import is_single_unit, source_name, unit_name

TableEntry = str | Cell


class ProblemTable(NamedTuple):
    caption: str
    headings: list[str]
    rows: list[list[TableEntry]]  # The first entry of each names it.
    kind: str = ""


class Section(NamedTuple):
    title: str
    tables: list[ProblemTable]


def points_used(problem: Problem) -> range:
    plan = problem.plan
    return range(min(len(plan.dataset.x), problem.outline.steps * plan.task.batch_size))


def given_tables(problem: Problem) -> list[ProblemTable]:
    """A perceptron's trace holds its own points and starting weights."""
    plan, kind = problem.plan, problem.outline.kind
    if kind == "perceptron":
        return []
    headings = [*(f"x{subscript(column + 1)}" for column in range(plan.network.inputs)), "y"]
    rows: list[list[TableEntry]] = [
        [str(row + 1), *map(given, plan.dataset.x[row]), _target(problem, row)] for row in points_used(problem)
    ]
    end = -1 if kind == "forward" else None
    points = ProblemTable("", ["Row" if kind == "gate" else "Point", *headings][:end], [row[:end] for row in rows])
    layers = range(0 if kind == "gate" else len(plan.network.shapes))
    return [points, *(_starting_weights(problem, layer) for layer in layers)]


def given(value: float) -> str:
    return plain(number(value))


def _target(problem: Problem, row: int) -> str:
    """With several outputs, one for each."""
    if problem.plan.dataset.classes and problem.plan.network.outputs == 1:
        return given(problem.numbers.setup["data"]["y"][row])
    return plain(vector(problem.plan.task.examples.targets[row]))


def _starting_weight(problem: Problem, layer: int, unit: int, column: int) -> str:
    start = problem.numbers.setup["model"]["layers"][layer]
    return given(problem.sign(layer, column) * [*start["weights"][unit], start["bias"][unit]][column])


def _starting_weights(problem: Problem, layer: int) -> ProblemTable:
    plan, bias = problem.plan, problem.outline.bias
    columns, units = columns_in_order(plan, layer, bias), range(plan.network.shapes[layer][0])
    headings = [weight_symbol(plan, bias, layer, 0, column).partition(" ")[0] for column in columns]
    if not is_single_unit(plan):
        headings = [
            heading if source_name(plan, layer, column) == "bias" else f"from {heading}"
            for column, heading in zip(columns, headings, strict=True)
        ]
    rows: list[list[TableEntry]] = [
        [
            "Start" if is_single_unit(plan) else unit_name(plan, layer, unit),
            *(_starting_weight(problem, layer, unit, column) for column in columns),
        ]
        for unit in units
    ]
    return ProblemTable("", ["" if is_single_unit(plan) else "To", *headings], rows)


def sections(problem: Problem) -> list[Section]:
    """Read row by row, the cells come in the order in which they are worked."""
    outline = problem.outline
    if question := outline.question:
        table = ProblemTable("", [], [["Answer", *outline.cells]], "one-answer")
        return [Section("", [table])] if question.form == "number" else []
    steps = [list(cells) for _, cells in groupby(outline.cells, lambda cell: cell.step)]
    if outline.kind == "gate":
        return [
            Section(
                "", [ProblemTable("Your weights", [c.label for c in outline.cells], [list(outline.cells)], "short")]
            )
        ]
    if outline.kind == "perceptron":
        return [Section("", [_trace(problem, steps)])]
    return [Section(f"Step {cells[0].step}" * (len(steps) > 1), _descent(problem, cells)) for cells in steps]


def _trace(problem: Problem, steps: list[list[Cell]]) -> ProblemTable:
    """With several units, each step has a row for each."""
    plan, bias = problem.plan, problem.outline.bias
    columns, units = columns_in_order(plan, 0, bias), range(plan.network.outputs)
    start = [{column: _starting_weight(problem, 0, unit, column) for column in columns} for unit in units]
    names = [[] if is_single_unit(plan) else [unit_name(plan, 0, unit).removeprefix("out ")] for unit in units]
    rows: list[list[TableEntry]] = [
        ["" if unit else "0", "", *names[unit], "", "", "", *start[unit].values()] for unit in units
    ]
    for cells in steps:
        [row] = rows_of_step(cells[0].step, 1, len(plan.dataset.x))
        for unit in units:
            point = ["", ""] if unit else [str(cells[0].step), plain(vector(plan.dataset.x[row]))]
            own = [cell for cell in cells if cell.unit == unit]
            # A frozen bias has no cell, and is printed again instead.
            weights = start[unit] | {cell.column: cell for cell in own if cell.column is not None}
            rows.append(
                [*point, *names[unit], given(plan.task.examples.targets[row, unit]), *own[:2], *weights.values()]
            )
    symbols = [
        BIAS_SYMBOLS[bias] if column == plan.network.inputs else f"w{subscript(column + 1)}" for column in columns
    ]
    headings = ["Step", "x", *["Unit"] * len(names[0]), "y", "z", "ŷ", *symbols]
    is_wide = len(headings) > 8 or max(len(str(row[1])) for row in rows) > len("(−3, −3)")
    return ProblemTable("", headings, rows, "short" + " wraps" * is_wide + " by-unit" * (not is_single_unit(plan)))


def _descent(problem: Problem, cells: list[Cell]) -> list[ProblemTable]:
    forward = _of_units(problem, "Forward", cells, ("z", "a"))
    if problem.outline.kind == "forward":
        return [forward]
    if not problem.plan.network.hidden:
        return [_of_units(problem, "Output and error", cells, ("z", "a", "delta")), _update(problem, cells)]
    return [forward, _of_units(problem, "Back", cells, ("delta",)), _update(problem, cells)]


def _of_units(problem: Problem, caption: str, cells: list[Cell], quantities: tuple[str, ...]) -> ProblemTable:
    plan, rows, headings = problem.plan, dict[tuple[int, str], list[TableEntry]](), {}
    for cell in (cell for cell in cells if cell.quantity in quantities):
        point = (cell.row or 0) + 1
        name = unit_name(plan, cell.layer, cell.unit) + f", point {point}" * (plan.task.batch_size > 1)
        name = str(point) if is_single_unit(plan) else name
        rows.setdefault((point, name), [name]).append(cell)
        headings[cell.quantity] = value_symbol(plan, cell.quantity)
    by_point = [rows[key] for key in sorted(rows, key=lambda key: key[0])]
    return ProblemTable(caption, ["Point" if is_single_unit(plan) else "Unit", *headings.values()], by_point)


def _update(problem: Problem, cells: list[Cell]) -> ProblemTable:
    gradients, weights = ([cell for cell in cells if cell.quantity == wanted] for wanted in ("gradient", "weight"))
    rows: list[list[TableEntry]] = [
        [weight_symbol(problem.plan, problem.outline.bias, cell.layer, cell.unit, cell.column or 0), gradient, cell]
        for gradient, cell in zip(gradients, weights, strict=True)
    ]
    return ProblemTable("Update", ["Weight", "Gradient", "New value"], rows)
