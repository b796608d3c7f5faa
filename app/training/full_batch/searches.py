"""Three ways to learn with no gradient: try weights, and keep the good ones. So they can even train step units."""

from functools import cached_property, partial

import numpy as np

from app.base import randomness
from app.engine.arrays import Floats, Indices
from app.training.draws_ahead import DrawsAhead
from app.training.full_batch.landscape import FullBatch, M
from app.training.memory import AnnealingMemory, ClimbingMemory, GeneticMemory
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
_BIRTHS = POPULATION - _ELITE


class _Search(FullBatch[M]):
    @cached_property
    def _normals(self) -> dict[str, DrawsAhead[Floats]]:
        return {}

    def uniform(self, purpose: str, rows: int, columns: int = 1) -> Floats:
        """This epoch's random numbers."""
        return randomness.uniform(self.task.seed, purpose, rows * columns, self.progress.epoch).reshape(rows, columns)

    def nudges(self, purpose: str, count: int) -> Floats:
        if purpose not in self._normals:
            size = count * self.params.size
            self._normals[purpose] = DrawsAhead(partial(randomness.normal, self.task.seed, purpose, size))
        draws = self._normals[purpose].at(self.progress.epoch)
        return draws.reshape(count, -1) * (self.landscape.reach * self.landscape.movable)

    def could_improve(self, loss: float) -> bool:
        return bool(loss) and not self.landscape.is_certain(loss)


class HillClimbing(_Search[ClimbingMemory]):
    """Move to the best of some random neighbours, unless it is worse. At a top, start again somewhere else.

    The run's weights are the best that any climb has reached.
    """

    def __init__(self, task: Task, progress: Progress) -> None:
        super().__init__(task, progress, ClimbingMemory(climber=np.zeros(task.network.size)))

    def iterate(self) -> bool:
        best, memory = self.params, self.memory
        if not memory.age:
            self._start_from(best.copy())
            memory.best_loss = memory.loss
        elif memory.stale >= _STALE:
            self._start_from(np.where(self.landscape.movable, self.nudges("restart", 1)[0], best))
            memory.restarts += 1
        # Each neighbour has a stride of its own, and the winner's is the middle one next time.
        strides = memory.stride * 3 ** (2 * self.uniform("stride", NEIGHBOURS) - 1)
        strides = np.clip(strides, _SHORTEST_STRIDE, _LONGEST_STRIDE)
        neighbours = memory.climber + strides * self.nudges("neighbour", NEIGHBOURS)
        losses = self.landscape.loss(neighbours)
        winner = losses.argmin()
        if losses[winner] <= memory.loss:
            memory.climber, memory.loss, memory.stride = neighbours[winner].copy(), losses[winner], strides[winner, 0]
        else:
            memory.stride /= 2
        memory.stale += 1
        if memory.loss < (1 - _WORTHWHILE) * memory.milestone:
            memory.milestone, memory.stale = memory.loss, 0
        if memory.loss < memory.best_loss:
            best[...], memory.best_loss = memory.climber, memory.loss
        return self.could_improve(memory.best_loss)

    def _start_from(self, params: Floats) -> None:
        memory = self.memory
        memory.climber, memory.stale, memory.stride = params, 0, _FIRST_STRIDE
        memory.loss = memory.milestone = float(self.landscape.loss(params))


class Annealing(_Search[AnnealingMemory]):
    """Take a random step if it is better, and if it is worse by Δ, still take it with the chance exp(−Δ/T).

    The temperature T falls after each iteration, so the walk wanders at first and only descends in the end.
    """

    def __init__(self, task: Task, progress: Progress) -> None:
        super().__init__(task, progress, AnnealingMemory())

    def iterate(self) -> bool:
        params, memory = self.params, self.memory
        if not memory.age:
            memory.loss, memory.stride = float(self.landscape.loss(params)), _FIRST_STRIDE
            memory.temperature = _FIRST_HEAT * min(memory.loss, 1e300)
        # A rise is taken if it is below −T·ln(u) for a uniform u, which has the chance exp(−Δ/T).
        largest_rises = -memory.temperature * np.log(self.uniform("allowance", PROPOSALS))
        taken = 0
        for nudge, largest_rise in zip(memory.stride * self.nudges("proposal", PROPOSALS), largest_rises, strict=True):
            if (loss := float(self.landscape.loss(params + nudge))) - memory.loss <= largest_rise:
                params[...], memory.loss, taken = params + nudge, loss, taken + 1
        # Strides are kept at the length where about a quarter of the steps are taken.
        memory.stride = np.clip(memory.stride * np.exp(taken / PROPOSALS - 0.25), _SHORTEST_STRIDE, _LONGEST_STRIDE)
        memory.temperature *= _COOLING
        return self.could_improve(memory.loss)


class Genetic(_Search[GeneticMemory]):
    """Breed a population: parents win tournaments, a child blends two of them and mutates, and the best survive.

    The run's weights are the fittest member's.
    """

    def __init__(self, task: Task, progress: Progress) -> None:
        nobody = GeneticMemory(population=np.zeros((POPULATION, task.network.size)), losses=np.zeros(POPULATION))
        super().__init__(task, progress, nobody)

    def iterate(self) -> bool:
        best, memory = self.params, self.memory
        if not memory.age:
            founders = np.vstack([best, best + 0.5 * self.nudges("founder", POPULATION - 1)])
            self._rank(founders, self.landscape.loss(founders))
        mothers, fathers = self._parents("mother"), self._parents("father")
        children = mothers + (2 * self.uniform("blend", _BIRTHS) - 0.5) * (fathers - mothers)
        mutates = self.uniform("mutates", _BIRTHS, best.size) < _MUTATED_SHARE
        # From a hundredth to 1, so that some children explore and others refine.
        children += mutates * 0.01 ** self.uniform("strength", _BIRTHS) * self.nudges("mutation", _BIRTHS)
        losses = np.append(memory.losses[:_ELITE], self.landscape.loss(children))
        self._rank(np.vstack([memory.population[:_ELITE], children]), losses)
        best[...] = memory.population[0]
        return self.could_improve(memory.losses[0])

    def _rank(self, population: Floats, losses: Floats) -> None:
        order = losses.argsort(kind="stable")
        self.memory.population, self.memory.losses = population[order], losses[order]

    def _parents(self, purpose: str) -> Floats:
        """The population is ranked, so the lowest number drawn wins a tournament."""
        winners: Indices = (self.uniform(purpose, _BIRTHS, _RIVALS) * POPULATION).astype(np.intp).min(axis=1)
        return self.memory.population[winners]
