"""Side by side: a few set-ups on the same points, from the same start, in the same order."""

from collections.abc import Iterable, Iterator, Sequence

from app.base.errors import within
from app.data.dataset import Dataset
from app.experiments.study import Changes, Study, trainable, varied
from app.runs.planning import Plan, plan_of
from app.runs.points import rescaled_for_change
from app.runs.setup import Settings
from app.training.lockstep import Clock, milestones

MOST_VARIANTS = 8


def side_by_side(
    settings: Settings, dataset: Dataset, variants: Sequence[Changes], last: int, clock: Clock = "epoch"
) -> Study:
    """They share the seed, and so the start and the order, unless a variant says otherwise."""

    def plans() -> Iterator[Plan]:
        for index, changes in enumerate(variants):
            with within(f"variants[{index}]" if changes else ""):
                own = varied(settings, changes)
                points = rescaled_for_change(dataset, settings.data, own.data)
                yield trainable(plan_of(own, points))

    return in_lockstep(plans(), last, clock)


def in_lockstep(plans: Iterable[Plan], last: int, clock: Clock) -> Study:
    return Study.of(plans, milestones(last, evenly=100, growth=0.06), "variants", clock)
