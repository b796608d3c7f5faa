"""Where training stands. With its task, a Progress is all that is needed to carry on exactly."""

from dataclasses import dataclass, field, replace
from typing import Literal, Protocol, Self, TypeVar

from app.engine.arrays import Floats, Indices
from app.training.memory import FullBatchMemory, Memory

Status = Literal["running", "converged", "cycling", "diverged", "stopped_early"]
Counter = Literal["step", "updates", "epoch"]
M = TypeVar("M", bound=Memory)


@dataclass(eq=False, slots=True)
class Progress:
    params: Floats
    previous: Floats  # The weights before the last step.
    epoch_params: Floats  # What `kept` was when the last epoch ended.
    last_rows: Indices | None = None  # The training rows of the last step: empty for all of them, None for no step.
    memory: Memory = field(default_factory=Memory)
    status: Status = "running"
    epoch: int = 0
    step: int = 0
    updates: int = 0
    evaluations: int = 0  # Passes over the training rows, each for the loss or its gradient at one set of weights.
    cursor: int = 0  # How far along this epoch's order the next step begins.
    updates_this_epoch: int = 0
    updates_last_epoch: int = 0
    first_whole_epoch: int = 0  # From this epoch's end on, nothing was edited, so a repeat or a clean pass is proof.
    best_epoch: int = 0  # The lowest validation loss so far, kept for `patience`.
    best_loss: float | None = None
    best_params: Floats | None = None
    kept_params: Floats | None = None  # A perceptron's average or pocket, once it has one. Read it through `kept`.
    kept_step: int = 0  # The pocket's weights are those after this step. The average is of all the steps after it.

    @classmethod
    def at_start(cls, params: Floats) -> Self:
        return cls(params.copy(), params.copy(), params.copy())

    def copy(self) -> Self:
        return replace(
            self,
            params=self.params.copy(),
            previous=self.previous.copy(),
            epoch_params=self.epoch_params.copy(),
            memory=self.memory.copy(),
            kept_params=None if self.kept_params is None else self.kept_params.copy(),
        )

    @property
    def kept(self) -> Floats:
        """The weights that are scored, predict and are exported. Without an average or a pocket they are `params`."""
        return self.params if self.kept_params is None else self.kept_params

    def memory_or(self, fresh: M) -> M:
        """A learner's memory, which is `fresh` until it has one."""
        if not isinstance(self.memory, type(fresh)):
            self.memory = fresh
        return self.memory

    def count(self, counter: Counter) -> int:
        return int(getattr(self, counter))

    @property
    def between_epochs(self) -> bool:
        return self.cursor == 0 and self.updates_this_epoch == 0

    @property
    def ends_a_clean_pass(self) -> bool:
        """Whether a whole epoch has just gone by, since the last edit, without an update."""
        return self.between_epochs and not self.updates_last_epoch and self.epoch > self.first_whole_epoch

    @property
    def is_settled(self) -> bool:
        """Whether a full-batch optimizer has found that no step helps any more."""
        return isinstance(self.memory, FullBatchMemory) and self.memory.settled

    def add_steps(self, steps: int, updates: int) -> None:
        self.step += steps
        self.updates += updates
        self.updates_this_epoch += updates


class Learner(Protocol):
    """A way of changing weights. It is made for one Progress, which it changes in place."""

    def learn(self, steps: int, updates: int) -> bool:
        """Take at least one step, and stop at either limit or at the epoch's end. Return whether the epoch ended.

        A learner may stop sooner, so that its caller can look at the clock.
        """
        ...
