"""What every experiment is made of: several plans, within the limits, trained in lockstep."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from time import monotonic
from typing import Any, Literal, Self

from app.base import offload
from app.base.deadlines import has_passed
from app.base.errors import Refusal
from app.base.limits import MAX_WORK_SECONDS
from app.base.numerals import counted
from app.runs.assessment.learning import is_diverging
from app.runs.planning import Plan, passes_in_an_epoch, work_for_a_row
from app.runs.setup import Settings
from app.runs.time_budget import hindrance
from app.training.lockstep import Clock, Lockstep, Standing
from app.training.loop import UNLIMITED
from app.training.progress import Status

# A partial set-up, to be laid over a whole one.
Changes = dict[str, Any]

_MOST_CELLS = 35_000_000
# Scoring every model once cannot be interrupted. Work is counted in multiplications.
_MOST_WORK_IN_A_SCORING, WORK_IN_A_SECOND = 1.5e10, 5e9
_COPIES_OF_THE_WEIGHTS = {"genetic": 48, "lbfgs": 28}


def _cells_of(plan: Plan, has_own_rows: bool) -> int:
    examples, copies = plan.task.examples, _COPIES_OF_THE_WEIGHTS.get(plan.recipe.optimizer, 8)
    return has_own_rows * (examples.inputs.size + examples.targets.size) + copies * plan.network.size


def _work_of(plan: Plan) -> int:
    return len(plan.task.examples.inputs) * work_for_a_row(plan.network)


def _too_many(field: str, room: int) -> Refusal:
    capacity = f"there is room for {counted(room, 'model')} of this size on this data"
    return Refusal(field, f"That is too much to train at once: {capacity}. Ask for fewer, or smaller ones.")


def check_room(plan: Plan, count: int, field: str) -> None:
    """For many plans like this one, each with rows of its own, before the others are made."""
    room = int(min(_MOST_CELLS / _cells_of(plan, has_own_rows=True), _MOST_WORK_IN_A_SCORING / max(_work_of(plan), 1)))
    if count > room:
        raise _too_many(field, room)


@dataclass(frozen=True, eq=False)
class Study:
    plans: list[Plan]
    lockstep: Lockstep

    @classmethod
    def of(
        cls,
        plans: Iterable[Plan],
        marks: Sequence[int],
        field: str,
        clock: Clock = "epoch",
    ) -> Self:
        """`field` is the one to lower if they are too many. Plans are weighed as they are made, before they pile up."""
        kept: list[Plan] = []
        cells, work, deadline = 0, 0, monotonic() + MAX_WORK_SECONDS
        for plan in map(trainable, plans):
            has_own_rows = not kept or plan.task.examples is not kept[-1].task.examples
            cells, work = cells + _cells_of(plan, has_own_rows), work + _work_of(plan)
            offload.restart_if_slow()
            if cells > _MOST_CELLS or work > _MOST_WORK_IN_A_SCORING or has_passed(deadline):
                raise _too_many(field, len(kept))
            kept.append(plan)
        return cls(
            kept, Lockstep([plan.task for plan in kept], [plan.starting_params() for plan in kept], marks, clock)
        )

    def finish_by(self, deadline: float, until: int = UNLIMITED) -> None:
        """Train, but stop in time for what cannot be interrupted: a last step, or the scoring at a milestone."""
        scoring = sum(len(plan.dataset.x) * work_for_a_row(plan.network) for plan in self.plans)
        step = max(
            passes_in_an_epoch(plan.recipe, plan.network) * plan.task.batch_size * work_for_a_row(plan.network)
            for plan in self.plans
        )
        self.lockstep.advance(deadline - (scoring + step) / WORK_IN_A_SECOND, until)

    @property
    def status(self) -> Status | Literal["out_of_time"]:
        """The members' own if they all ended in one way."""
        if not self.lockstep.is_done:
            return "out_of_time"
        return self.lockstep.statuses[0] if len(set(self.lockstep.statuses)) == 1 else "running"

    @property
    def standings(self) -> list[Standing]:
        """At the last milestone that all have passed."""
        return [Standing(*row) for row in self.lockstep.curves[:, self.lockstep.passed - 1].tolist()]

    def diverging(self, now: Sequence[Standing]) -> list[bool]:
        """For each member, given where they stand."""
        starts = self.lockstep.curve("train_loss")[:, :1].ravel().tolist() or [one.train_loss for one in now]
        return [
            is_diverging(plan, member.status, first, standing.train_loss)
            for plan, member, first, standing in zip(self.plans, self.lockstep.members, starts, now, strict=True)
        ]

    @property
    def epoch(self) -> int:
        return int(self.lockstep.curve("epoch")[:, -1].max())


def varied(settings: Settings, changes: Changes) -> Settings:
    """Another set-up for the same points. Starting values do not carry over to a network of another shape."""
    new = settings.merged(changes)
    if moved := [name for name, value in new.data if name != "scale" and value != getattr(settings.data, name)]:
        raise Refusal(f"data.{moved[0]}", "All are trained on the same points. Of the data, only `scale` may vary.")
    shape = ("hidden", "skip", "features", "degree")
    reshaped = any(getattr(new.model, name) != getattr(settings.model, name) for name in shape)
    return new.merged({"model": {"layers": None}}) if reshaped and "layers" not in changes.get("model", {}) else new


def trainable(plan: Plan) -> Plan:
    if refusal := hindrance(plan):
        raise refusal
    plan.starting_params()
    return plan
