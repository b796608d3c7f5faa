"""Many models kept abreast: each reaches a milestone, and is scored there, before any goes on to the next.

So whenever time runs out they can still be compared fairly. Those that can share a `Stack` do; the rest train alone.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from app.base import offload
from app.base.deadlines import has_passed
from app.engine.arrays import Floats
from app.training.descent import is_symmetric
from app.training.loop import UNLIMITED, Goal, Trainer
from app.training.progress import Progress, Status
from app.training.scores import Scorer, weight_norm
from app.training.stack import Stack
from app.training.task import Task

# By evaluations, a member ends the epoch that reaches a milestone. On a budget, it takes no epoch that would pass it.
Clock = Literal["epoch", "evaluations", "budget"]

# Past this much a stack is no faster than a loop; and past this much in all, no buffers are kept between turns.
_CELLS_IN_A_STACK, _CELLS_KEPT = 1_000_000, 4_000_000


class Standing(NamedTuple):
    """One member at one milestone. NaN stands for a score that does not exist."""

    epoch: float
    evaluations: float
    train_loss: float
    validation_loss: float
    train_error: float
    validation_error: float
    weight_norm: float
    updates: float


def milestones(last: int, evenly: int = 60, growth: float = 0.12) -> list[int]:
    """From 0 to `last`, close enough together for a curve on a linear or a logarithmic axis."""
    marks = [0]
    while marks[-1] < last:
        marks.append(min(last, marks[-1] + max(1, int(min(last / evenly, marks[-1] * growth)))))
    return marks


def _cells(task: Task) -> int:
    """Roughly the numbers that training it keeps at hand."""
    network = task.network
    return len(task.examples.inputs) * (network.inputs + sum(network.hidden) + network.outputs + 1) + 4 * network.size


class Lockstep:
    def __init__(
        self, tasks: Sequence[Task], starts: Sequence[Floats], marks: Sequence[int], clock: Clock = "epoch"
    ) -> None:
        self.tasks, self.marks, self.clock = tasks, marks, clock
        self.members = [Progress.at_start(start) for start in starts]
        # Making a trainer lays out a member's memory, and notes its starting loss if it has patience.
        self.seen = [Trainer(task, member).seen for task, member in zip(tasks, self.members, strict=True)]
        self.curves = np.full((len(tasks), len(marks), len(Standing._fields)), np.nan)
        self.passed = 0  # How many milestones all have been scored at.
        self.statuses: list[Status] = []  # At the last of those.
        self._keeps_buffers = sum(map(_cells, tasks)) <= _CELLS_KEPT
        self._stacks: dict[tuple[int, ...], Stack] = {}
        self._trainers: dict[int, Trainer] = {}
        self._final: dict[int, Floats] = {}
        self.next_epoch_ends: dict[Progress, int] = {}  # Known once that epoch was tried, and taken back.

    @property
    def has_ended(self) -> bool:
        """Whether no member has anything left to do."""
        return not any(self._is_short_of(member, self.marks[-1]) for member in self.members)

    @property
    def is_done(self) -> bool:
        return self.passed == len(self.marks)

    @property
    def position(self) -> int:
        """How far the hindmost has got, or once all have ended, the last."""
        going = [self._time(member) for member in self.members if self._is_short_of(member, self.marks[-1])]
        return min(going, default=min(self.marks[-1], max(map(self._time, self.members))))

    def has_reached(self, time: int) -> bool:
        """Whether all have got that far, and been scored at the milestones on the way."""
        is_scored = self.is_done or self.marks[self.passed] > time
        return is_scored and not any(self._is_short_of(member, time) for member in self.members)

    def curve(self, name: str) -> Floats:
        """(members, milestones passed)"""
        return self.curves[:, : self.passed, Standing._fields.index(name)]

    def advance(self, deadline: float, until: int = UNLIMITED) -> None:
        """Train to the last milestone, `until` or the deadline. Even a past deadline allows some work."""
        while not self.is_done:
            mark = self.marks[self.passed]
            if not self._bring_all_to(min(mark, until), deadline) or mark > until:
                return
            passed = len(self.marks) if self.has_ended else self.passed + 1
            self.curves[:, self.passed : passed] = self.standings()[:, None]
            self.passed, self.statuses = passed, [member.status for member in self.members]
            offload.restart_if_slow()
            if mark and has_passed(deadline):
                return

    def standings(self) -> Floats:
        """A `Standing` a row, for the weights as they are now."""
        table = np.empty((len(self.members), len(Standing._fields)))
        for team in self._teams():
            member, task = self.members[team[0]], self.tasks[team[0]]
            if team[0] in self._final:
                table[team[0]] = self._final[team[0]]
                continue
            rows = list(team)
            with np.errstate(all="ignore"):
                alone = len(team) == 1
                scores = (
                    Scorer(task.network, member.kept, task.examples)() if alone else self._stack(team).trainer.score()
                )
                table[rows, 6] = weight_norm(task.network, np.array([self.members[i].kept for i in team]))
            table[rows, :2], table[rows, 2:4], table[rows, 4:6] = (member.epoch, member.evaluations), *scores
            table[rows, 7] = member.updates
            if member.status != "running":
                self._final[team[0]] = table[team[0]].copy()
        return table

    def _time(self, member: Progress) -> int:
        return member.epoch if self.clock == "epoch" else member.evaluations

    def _is_short_of(self, member: Progress, mark: int) -> bool:
        stalled = (self.clock != "epoch" and member.is_settled) or self.next_epoch_ends.get(member, 0) > mark
        return member.status == "running" and self._time(member) < mark and not stalled

    def _bring_all_to(self, mark: int, deadline: float) -> bool:
        has_worked = False
        while behind := [team for team in self._teams() if self._is_short_of(self.members[team[0]], mark)]:
            for team in behind:
                if has_worked and has_passed(deadline):
                    return False
                has_worked = True
                if len(team) > 1:
                    self._stack(team).advance(mark, deadline)
                else:
                    self._train_alone(team[0], mark, deadline)
        return True

    def _train_alone(self, index: int, mark: int, deadline: float) -> None:
        task, member = self.tasks[index], self.members[index]
        trainer = self._trainers.get(index) or Trainer(task, member, self.seen[index], keeps_history=False)
        self.seen[index] = trainer.seen
        self._disband((index,))
        if self._keeps_buffers:
            self._trainers[index] = trainer
        an_epoch_is_a_pass = task.recipe.follows_batches and not task.recipe.order.endswith("mistake")
        while self._is_short_of(member, mark):
            before = member.copy() if self.clock == "budget" else None
            trainer.advance(
                Goal("epoch", mark if self.clock == "epoch" or an_epoch_is_a_pass else member.epoch + 1), deadline
            )
            if before and member.evaluations > mark:
                self.members[index], self.next_epoch_ends[before] = before, member.evaluations
                self._disband((index,))
                return
            if has_passed(deadline):
                return

    def _teams(self) -> Iterator[tuple[int, ...]]:
        """Members that can take their next step together. Folds differ in size by a row, which makes two teams."""
        alike: dict[Hashable, list[int]] = defaultdict(list)
        for index, (task, member) in enumerate(zip(self.tasks, self.members, strict=True)):
            recipe, examples = task.recipe, task.examples
            if member.status == "running" and recipe.follows_batches and recipe.rule != "perceptron":
                shape = examples.inputs.shape, examples.training_count
                alike[task.network, recipe, shape, member.step, is_symmetric(member)].append(index)
            else:
                yield (index,)
        for indices in alike.values():
            most = max(1, _CELLS_IN_A_STACK // _cells(self.tasks[indices[0]]))
            yield from (tuple(indices[start : start + most]) for start in range(0, len(indices), most))

    def _stack(self, team: tuple[int, ...]) -> Stack:
        stack = self._stacks.get(team)
        if stack is None or stack.is_spent:
            stack = Stack([self.tasks[i] for i in team], [self.members[i] for i in team])
            self._disband(team)
            if self._keeps_buffers:
                self._stacks[team] = stack
        return stack

    def _disband(self, team: tuple[int, ...]) -> None:
        """A member that changes teams leaves its old stack or trainer out of date."""
        for index in team:
            self._trainers.pop(index, None)
        self._stacks = {other: kept for other, kept in self._stacks.items() if set(team).isdisjoint(other)}
