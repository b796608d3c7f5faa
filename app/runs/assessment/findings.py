"""What can be found of a run. A finding holds its evidence, and no words."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from app.data.dataset import Label

# What the loss curves show.

Verdict = Literal["diverging", "overfitting", "unsteady", "underfitting", "no_pattern", "sound", "untrained"]


@dataclass(frozen=True)
class Diverging:
    """The training loss is far above both its start and the loss of one fixed answer."""

    loss: float
    is_growing: bool  # Whether it has never been higher.


class Turn(NamedTuple):
    """Where the validation loss was lowest."""

    epoch: int
    loss: float
    validation_loss: float


@dataclass(frozen=True)
class Overfitting:
    """The validation loss has turned upwards while the training loss fell, or it is far above a low training loss."""

    loss: float
    validation_loss: float
    turn: Turn | None
    is_mild: bool  # Whether a cure has little to gain.


@dataclass(frozen=True)
class Underfitting:
    """The training points are fitted worse than their noise explains. The run may only be young."""

    loss: float
    constant_loss: float


@dataclass(frozen=True)
class NoPattern:
    """The fit is poor, but the points show little to fit. They are noise, or their pattern is too fine for them."""

    loss: float
    constant_loss: float


@dataclass(frozen=True)
class Unsteady:
    """The training loss jumps about, and is well above its lowest."""

    loss: float
    lowest: float


# How the run ended.


@dataclass(frozen=True)
class Converged:
    updates: int
    bound: int | None
    errs_on_held_out: bool


@dataclass(frozen=True)
class Cycling:
    epoch: int


@dataclass(frozen=True)
class Diverged:
    epoch: int


@dataclass(frozen=True)
class Restored:
    """Patience ran out, and the best weights were put back."""

    epoch: int
    best_epoch: int
    validation_loss: float


@dataclass(frozen=True)
class Stopped:
    """At the epoch that was asked for, or else at the loss."""

    epoch: int
    loss_reached: float | None


@dataclass(frozen=True)
class Settled:
    """A full-batch optimizer finds no step that helps."""


Ending = Converged | Cycling | Diverged | Restored | Stopped

# How the model does now.


@dataclass(frozen=True)
class Mistakes:
    wrong: int
    rows: int
    held_out_wrong: int
    held_out_rows: int

    @property
    def are_all_held_out(self) -> bool:
        return self.held_out_wrong > 0 and not self.wrong


@dataclass(frozen=True)
class Losses:
    """For real targets."""

    training: float
    validation: float | None


@dataclass(frozen=True)
class OneClassPredicted:
    """Every point, held out or not, is given the same class, though the training points have several."""

    label: Label
    is_majority: bool  # Whether it has more training points than any other.


# What is proved, of the training points alone.


@dataclass(frozen=True)
class OneClassInTraining:
    label: Label


@dataclass(frozen=True)
class NotSeparable:
    """The two classes' convex hulls overlap."""


@dataclass(frozen=True)
class FrozenOut:
    """The classes are separable, but not with the bias where it is frozen."""


@dataclass(frozen=True)
class Separable:
    """The working weights will get there, within `bound` updates where the theorem applies."""

    updates: int
    bound: int | None


@dataclass(frozen=True)
class AwaitsCleanPass:
    """The perceptron has no mistake left to make, and has yet to find that out."""


@dataclass(frozen=True)
class WorkingWeightsAreRight:
    """An averaged perceptron will make no more updates, and its average is still drawn towards those weights."""


@dataclass(frozen=True)
class Overshoot:
    """Why a loss runs away. Each field is None where it plays no part."""

    rate_times_l2: float | None  # Above 2(1 + momentum), the penalty is enough.
    stable_rate: float | None  # The exact limit, where the loss is a bowl.
    largest_input: float | None


@dataclass(frozen=True)
class PullsCancel:
    """The gradient is 0 at w = 0, and that is where w is."""

    output: float
    is_exact: bool  # Otherwise w is tiny, and still has a direction.
    splits_the_points: bool


@dataclass(frozen=True)
class EqualUnits:
    """The first layer's units started equal, and still are."""


@dataclass(frozen=True)
class LinearNetwork:
    """Every hidden layer is the identity."""


@dataclass(frozen=True)
class EndlessGrowth:
    """Cross-entropy has no minimum once every point is right."""


@dataclass(frozen=True)
class LeastSquaresErrs:
    """The classes are separable, but the least-squares fit does not separate them."""

    wrong: int


Reason = (
    OneClassInTraining
    | NotSeparable
    | FrozenOut
    | Separable
    | AwaitsCleanPass
    | WorkingWeightsAreRight
    | PullsCancel
    | EqualUnits
    | LinearNetwork
    | EndlessGrowth
    | LeastSquaresErrs
    | Settled
)
Finding = Ending | Mistakes | Losses | OneClassPredicted | Diverging | Overshoot | Reason
