"""A run at one position: all that a reply or a picture is made from."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from app.engine.activations import exact_sum
from app.engine.arrays import Flags, Floats, Indices
from app.runs.planning import Plan
from app.runs.time_budget import hindrance
from app.training.fast.backprop import Model
from app.training.loop import Goal, Trainer, record_of
from app.training.progress import Progress
from app.training.scores import Scorer, classes_of, mistakes, predictions
from app.training.trace import Trace


@dataclass(frozen=True, eq=False)
class Moment:
    plan: Plan
    progress: Progress
    recorded: Floats  # The history's stored rows up to this epoch.
    origin: Progress  # Where the run stood after its last edit, or at its start.

    @classmethod
    def trained(cls, plan: Plan, epochs: int, deadline: float) -> Self:
        """Train from the start, keeping nothing."""
        origin = Progress.at_start(plan.starting_params())
        progress, records = origin.copy(), [record_of(plan.task, origin)]
        if (refusal := hindrance(plan)) and (epochs or refusal.field.startswith("data")):
            raise refusal
        if epochs:
            trainer = Trainer(plan.task, progress)
            trainer.advance(Goal("epoch", epochs), deadline)
            records += trainer.records
        return cls(plan, progress, np.array(records), origin)

    @cached_property
    def history(self) -> Floats:
        """A `Record` a row, ending at the present epoch even where that one is not kept."""
        if self.recorded[-1, 0] == self.progress.epoch:
            return self.recorded
        return np.concatenate([self.recorded, [record_of(self.plan.task, self.progress)]])

    @cached_property
    def layers(self) -> list[Floats]:
        """The working weights, which the rule changes."""
        return self.plan.network.layers(self.progress.params)

    @cached_property
    def kept_layers(self) -> list[Floats]:
        """The weights behind every score and answer below."""
        return self.plan.network.layers(self.progress.kept)

    @cached_property
    def working(self) -> "Moment":
        """The same position, with the working weights scored in place of an average or a pocket."""
        if self.progress.kept_params is None:
            return self
        return replace(self, progress=replace(self.progress, kept_params=None))

    @cached_property
    def drawn_params(self) -> Floats:
        """The kept weights, without a lone unit's if they are only round-off, which has no direction worth drawing."""
        unit, params = None if self.plan.network.hidden else self._scorer.unit, self.progress.kept
        return params * (1 - self.plan.network.is_weight) if unit and unit.is_flat() else params

    @cached_property
    def scores(self) -> tuple[Floats, Floats]:
        """The (training, validation) losses and errors of the present weights, even in the middle of an epoch."""
        with np.errstate(all="ignore"):
            return self._scorer.of(*self._raw_answers)

    @cached_property
    def _answers(self) -> tuple[Floats, Floats]:
        z, a = self._raw_answers
        return np.nan_to_num(z), np.nan_to_num(a)

    @cached_property
    def _raw_answers(self) -> tuple[Floats, Floats]:
        with np.errstate(all="ignore"):
            return self._scorer.forward()

    @cached_property
    def _scorer(self) -> Scorer:
        return Scorer(self.plan.network, self.progress.kept, self.plan.task.examples)

    def answers_to(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The net inputs, and the outputs in the targets' units, each (outputs, rows), for `Plan.inputs_for`."""
        with np.errstate(all="ignore"):
            z, a = Model(self.plan.network, self.progress.kept).forward(inputs)
            if self.plan.is_one_line:
                z = exact_sum(self.drawn_params[None], inputs)
            a = self.plan.dataset.in_target_units(a.T).T
        return np.nan_to_num(z, copy=False), np.nan_to_num(a, copy=False)

    @cached_property
    def _by_row(self) -> Indices:
        return self.plan.rows.argsort(kind="stable")

    @property
    def outputs(self) -> Floats:
        """(rows, outputs), in the targets' own units, and in the data set's order like the two below."""
        with np.errstate(over="ignore"):
            return np.nan_to_num(self.plan.dataset.in_target_units(self._answers[1].T[self._by_row]))

    @cached_property
    def predicted(self) -> Indices:
        return predictions(self.plan.network, self._answers[0])[self._by_row]

    @cached_property
    def wrong(self) -> Flags:
        network, examples = self.plan.network, self.plan.task.examples
        if not examples.are_classes:
            return np.zeros(len(self._by_row), dtype=bool)
        return mistakes(network, self._answers[0], classes_of(network, examples.targets))[self._by_row]

    @property
    def wrong_count(self) -> int:
        """Of the training points alone."""
        return int(self.wrong[self.plan.dataset.training_rows].sum())

    @property
    def held_out_wrong_count(self) -> int:
        return int(self.wrong[self.plan.dataset.validation_rows].sum())

    @cached_property
    def trace(self) -> Trace | None:
        return None if self.progress.last_rows is None else Trace(self.plan.task, self.progress)
