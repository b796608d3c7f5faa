"""Arithmetic whose terms are pictures: weights times pixels, and weights plus their change."""

from typing import NamedTuple

from app.base.numerals import show
from app.engine.arrays import Floats
from app.images.ink import ink_of
from app.images.tiles import Tile, inked, largest, signed
from app.plots.formulas import number, plain
from app.runs.planning import Plan


class Term(NamedTuple):
    sign: str  # What stands before it.
    tile: Tile
    caption: str


class Sum(NamedTuple):
    terms: list[Term]
    unit: str = ""
    remark: str = ""


def _input(plan: Plan, sign: str, pixels: Floats) -> Term:
    """As ink only if that is what the weights meet: 0 for paper, and more for ink."""
    ink, x = ink_of(plan.dataset), plan.dataset.scaled(pixels)
    name = "x, scaled" if plan.dataset.is_scaled else "x"
    if ink.paper == 0 < ink.full and plan.settings.data.scale != "standard":
        return Term(sign, inked(plan, pixels), name)
    return Term(sign, signed(plan, x), name)


def products(plan: Plan, pixels: Floats, unit: Floats) -> Sum:
    """`unit` is its weights and then its bias."""
    weights = unit[:-1]
    each = weights * plan.dataset.scaled(pixels)
    return Sum(
        [
            _input(plan, "", pixels),
            Term("×", signed(plan, weights), "w"),
            Term("=", signed(plan, each), "products"),
        ]
    )


def correction(plan: Plan, before: Floats, after: Floats, times: float, pixels: Floats) -> Sum:
    """An update that added a multiple of one picture."""
    sign = f"{'+' if times > 0 else '−'}{f' {plain(number(abs(times)))} ×' * bool(abs(times) != 1)}"
    return _from_and_to(plan, before, _input(plan, sign, pixels), after)


def update(plan: Plan, before: Floats, after: Floats) -> Sum:
    """Any other. A small change would not be seen on the weights' own scale."""
    change = after - before
    size = largest(change)
    term = Term("+", signed(plan, change, size), "Δw")
    remark = f"Δw is drawn on its own scale, up to ±{show(size, 2)}." if size else "These weights did not change."
    return _from_and_to(plan, before, term, after)._replace(remark=remark)


def _from_and_to(plan: Plan, before: Floats, change: Term, after: Floats) -> Sum:
    scale = largest(before, after)
    return Sum([Term("", signed(plan, before, scale), "old w"), change, Term("=", signed(plan, after, scale), "new w")])
