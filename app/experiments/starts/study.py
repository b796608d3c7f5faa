"""Many starts: one set-up under consecutive seeds."""

from dataclasses import replace

from app.experiments.study import Study
from app.runs.planning import Plan
from app.training.lockstep import milestones

MOST_STARTS = 100
_SEEDS = 2**53 + 1


def seed_after(seed: int, offset: int) -> int:
    return (seed + offset) % _SEEDS


def many_starts(plan: Plan, count: int, epochs: int) -> Study:
    seeds = [seed_after(plan.settings.seed, offset) for offset in range(count)]
    plans = (
        replace(plan, settings=plan.settings.model_copy(update={"seed": seed}), task=replace(plan.task, seed=seed))
        for seed in seeds
    )
    return Study.of(plans, milestones(epochs, evenly=40), "count")


def seed_matters(plan: Plan) -> bool:
    random_start = plan.settings.model.layers is None and plan.init != "zeros"
    recipe = plan.recipe
    by_chance = plan.task.shuffles or recipe.order == "random_mistake" or recipe.is_search or recipe.dropout > 0
    return random_start or by_chance
