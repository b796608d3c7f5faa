"""The perceptron as a student runs it: one example at a time, in exact fractions."""

from fractions import Fraction
from itertools import groupby

import numpy as np

from app.base import randomness


def exact(value):
    return value if isinstance(value, Fraction) else Fraction(str(value))


class HandPerceptron:
    def __init__(self, x, y, start, rate, tie, frozen=False, batch=1, mean=True, argmax=False, classes=None):
        self.x = [[*map(exact, row), 1] for row in x]
        classes = sorted(classes or set(y))
        positives = classes if len(classes) > 2 or argmax else classes[-1:]
        self.signs = [[1 if label == positive else -1 for positive in positives] for label in y]
        self.units = [list(map(exact, unit)) for unit in start]
        self.rate, self.tie, self.frozen, self.batch, self.mean = exact(rate), tie, frozen, batch, mean
        self.steps = self.updates = 0
        self.argmax, self.start, self.after_each_step = argmax, [*map(tuple, self.units)], []

    def winner(self, units, row):
        scores = [sum(w * x for w, x in zip(weights, self.x[row], strict=True)) for weights in units]
        return scores.index(max(scores))

    def count_mistakes(self, units):
        if len(units) == 1:
            return sum(bool(self.wrong_units(row, units)) for row in range(len(self.x)))
        return sum(self.signs[row][self.winner(units, row)] < 0 for row in range(len(self.x)))

    def average(self):
        return np.array(self.after_each_step, dtype=object).sum(axis=0) / len(self.after_each_step)

    def pocket(self):
        """`min` gives the earliest of equals."""
        return min((units for units, _ in groupby([self.start, *self.after_each_step])), key=self.count_mistakes)

    def wrong_units(self, row, units=None):
        units, wrong = units or self.units, []
        if self.argmax:
            winner, truth = self.winner(units, row), self.signs[row].index(1)
            return [] if winner == truth else [truth, winner]
        for unit, (weights, sign) in enumerate(zip(units, self.signs[row], strict=True)):
            z = sum(w * x for w, x in zip(weights, self.x[row], strict=True))
            answer = 1 if z > 0 else -1 if z < 0 else {"fires": 1, "silent": -1, "mistake": None}[self.tie]
            if answer != sign:
                wrong.append(unit)
        return wrong

    def learn(self, rows):
        mistakes = [(row, unit) for row in rows for unit in self.wrong_units(row)]
        size = self.rate / len(rows) if self.mean else self.rate
        for row, unit in mistakes:
            for column in range(len(self.x[row]) - self.frozen):
                self.units[unit][column] += size * self.signs[row][unit] * self.x[row][column]
        self.steps += 1
        self.after_each_step.append([*map(tuple, self.units)])
        self.updates += bool(mistakes)
        return bool(mistakes)

    def epoch(self, order, number, seed=0):
        """Whether it left nothing to correct. Only the random draws come from the engine."""
        count = len(self.x)
        if order in ("given", "shuffled"):
            rows = randomness.permutation(seed, "order", count, number) if order == "shuffled" else range(count)
            made = [self.learn(rows[first : first + self.batch]) for first in range(0, count, self.batch)]
            return not any(made)
        for _ in range(count):
            if order == "first_mistake":
                if not any(self.learn([row]) for row in range(count)):
                    return True
            elif wrong := [row for row in range(count) if self.wrong_units(row)]:
                self.learn([wrong[int(randomness.uniform(seed, "mistake", 1, self.updates).item() * len(wrong))]])
            else:
                self.steps += 1
                self.after_each_step.append([*map(tuple, self.units)])
                return True
        return False
