"""Three ways to learn with no gradient: try weights, and keep the good ones. So they can even train step units."""

import numpy as np

from app import randomness
from app.engine.arrays import Floats, Indices
from app.training.full_batch.iteration import Iterate, Landscape
from app.training.progress import Progress
from app.training.task import Task

MOST_WEIGHTS = 10_000
NEIGHBOURS = 20
PROPOSALS = 20
POPULATION = 40

_FIRST_STRIDE, _SHORTEST_STRIDE, _LONGEST_STRIDE = 0.3, 1e-9, 2.0
# A climb has reached its top once this many iterations have gained less than this share.
_STALE, _WORTHWHILE = 30, 0.01
_FIRST_HEAT, _COOLING = 0.03, 0.97
_ELITE, _RIVALS, _MUTATED_SHARE = 2, 3, 0.3


class _Dice:
    """This epoch's random numbers."""

    def __init__(self, task: Task, progress: Progress, landscape: Landscape) -> None:
        self._seed, self._progress, self._reach = task.seed, progress, landscape.reach * landscape.movable

    def uniform(self, purpose: str, rows: int, columns: int = 1) -> Floats:
        return randomness.uniform(self._seed, purpose, rows * columns, self._progress.epoch).reshape(rows, columns)

    def nudges(self, purpose: str, count: int) -> Floats:
        draws = randomness.normal(self._seed, purpose, count * len(self._reach), self._progress.epoch)
        return draws.reshape(count, -1) * self._reach


def hill_climbing(task: Task, progress: Progress) -> Iterate:
    """Move to the best of some random neighbours, unless it is worse. At a top, start again somewhere else.

    The run's weights are the best that any climb has reached.
    """
    landscape, best, memory = Landscape(task, progress), progress.params, progress.memory
    dice = _Dice(task, progress, landscape)
    climber = memory.setdefault("climber", np.zeros_like(best))
    height, best_height, milestone, stale, stride, restarts = (
        memory.setdefault(name, np.zeros(1))
        for name in ("height", "best_height", "milestone", "stale", "stride", "restarts")
    )

    def start_from(params: Floats) -> None:
        climber[...], stale[...], stride[...] = params, 0, _FIRST_STRIDE
        height[...] = milestone[...] = landscape.height(climber)

    def iterate() -> None:
        if not memory["age"]:
            start_from(best)
            best_height[...] = height
        elif stale >= _STALE:
            start_from(np.where(landscape.movable, dice.nudges("restart", 1)[0], best))
            restarts[...] += 1
        # Each neighbour has a stride of its own, and the winner's is the middle one next time.
        strides = np.clip(stride * 3 ** (2 * dice.uniform("stride", NEIGHBOURS) - 1), _SHORTEST_STRIDE, _LONGEST_STRIDE)
        neighbours = climber + strides * dice.nudges("neighbour", NEIGHBOURS)
        heights = landscape.height(neighbours)
        winner = heights.argmin()
        if heights[winner] <= height:
            climber[...], height[...], stride[...] = neighbours[winner], heights[winner], strides[winner]
        else:
            stride[...] /= 2
        stale[...] += 1
        if height < (1 - _WORTHWHILE) * milestone:
            milestone[...], stale[...] = height, 0
        if height < best_height:
            best[...], best_height[...] = climber, height
        memory["settled"][...] = not best_height or landscape.is_certain(best_height.item())

    return iterate


def annealing(task: Task, progress: Progress) -> Iterate:
    """Take a random step if it is better, and if it is worse by Δ, still take it with the chance exp(−Δ/T).

    The temperature T falls after each iteration, so the walk wanders at first and only descends in the end.
    """
    landscape, params, memory = Landscape(task, progress), progress.params, progress.memory
    dice = _Dice(task, progress, landscape)
    height, temperature, stride = (memory.setdefault(name, np.zeros(1)) for name in ("height", "temperature", "stride"))

    def iterate() -> None:
        if not memory["age"]:
            height[...], stride[...] = landscape.height(params), _FIRST_STRIDE
            temperature[...] = _FIRST_HEAT * np.fmin(height, 1e300)
        # A rise is taken if it is below −T·ln(u) for a uniform u, which has the chance exp(−Δ/T).
        allowances = -temperature * np.log(dice.uniform("allowance", PROPOSALS))
        taken = 0
        for nudge, allowance in zip(stride * dice.nudges("proposal", PROPOSALS), allowances, strict=True):
            if (tried := landscape.height(params + nudge)) - height <= allowance:
                params[...], height[...], taken = params + nudge, tried, taken + 1
        # Strides are kept at the length where about a quarter of the steps are taken.
        stride[...] = np.clip(stride * np.exp(taken / PROPOSALS - 0.25), _SHORTEST_STRIDE, _LONGEST_STRIDE)
        temperature[...] *= _COOLING
        memory["settled"][...] = not height or landscape.is_certain(height.item())

    return iterate


def genetic(task: Task, progress: Progress) -> Iterate:
    """Breed a population: parents win tournaments, a child blends two of them and mutates, and the best survive.

    The run's weights are the fittest member's.
    """
    landscape, best, memory = Landscape(task, progress), progress.params, progress.memory
    dice = _Dice(task, progress, landscape)
    population = memory.setdefault("population", np.zeros((POPULATION, best.size)))
    heights = memory.setdefault("heights", np.zeros(POPULATION))
    births = POPULATION - _ELITE

    def rank() -> None:
        order = heights.argsort(kind="stable")
        population[...], heights[...] = population[order], heights[order]

    def parents(purpose: str) -> Floats:
        """The population is ranked, so the lowest number drawn wins a tournament."""
        winners: Indices = (dice.uniform(purpose, births, _RIVALS) * POPULATION).astype(np.intp).min(axis=1)
        return population[winners]

    def iterate() -> None:
        if not memory["age"]:
            population[...] = best
            population[1:] += 0.5 * dice.nudges("founder", POPULATION - 1)
            heights[...] = landscape.height(population)
            rank()
        mothers, fathers = parents("mother"), parents("father")
        children = mothers + (2 * dice.uniform("blend", births) - 0.5) * (fathers - mothers)
        mutates = dice.uniform("mutates", births, best.size) < _MUTATED_SHARE
        # From a hundredth to 1, so that some children explore and others refine.
        children += mutates * 0.01 ** dice.uniform("strength", births) * dice.nudges("mutation", births)
        population[_ELITE:], heights[_ELITE:] = children, landscape.height(children)
        rank()
        best[...] = population[0]
        memory["settled"][...] = not heights[0] or landscape.is_certain(heights[0])

    return iterate
