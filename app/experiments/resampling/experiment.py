"""The page of many data sets. Its clock counts samples, which are trained a batch at a time."""

from contextlib import suppress
from functools import cached_property
from time import monotonic

import numpy as np

from app.base.errors import Refusal
from app.engine.arrays import Floats
from app.experiments import slices
from app.experiments.experiment import NO_STOPS, Example, Experiment
from app.experiments.figures import standings_now
from app.experiments.form import Form
from app.experiments.resampling import api, figure
from app.experiments.resampling.study import Score, Source, is_generated, resampled
from app.experiments.study import Study
from app.runs.planning import Plan, work_for_a_row
from app.runs.run import Run
from app.runs.setup import Data

_CURVE_SIZES = (5, 10, 20, 50, 100, 200)
_SAMPLES_AT_OTHER_SIZES, _MOST_IN_A_BATCH = 50, 50
_WORK_IN_A_BATCH = 2e8
_BY_MISTAKES = {"order": "random_mistake"}
_HOMEWORK = {"rule": "new", "count": "1000", "epochs": "1000"}
_EXAMPLES = {
    "line": Example(
        "One true line",
        {"data": {"name": "random_line", "points": 10}, "training": _BY_MISTAKES},
        {"epochs": "1000"},
    ),
    "ten": Example(
        "New lines, 10 points", {"data": {"name": "random_line", "points": 10}, "training": _BY_MISTAKES}, _HOMEWORK
    ),
    "hundred": Example(
        "New lines, 100 points", {"data": {"name": "random_line", "points": 100}, "training": _BY_MISTAKES}, _HOMEWORK
    ),
    "moons": Example(
        "A network on moons",
        {
            "data": {"name": "moons", "points": 20, "noise": 0.45},
            "model": {"hidden": [6]},
            "training": {"optimizer": "adam", "learning_rate": 0.05, "batch_size": "all"},
        },
        {"epochs": "300"},
    ),
    "simple": Example(
        "Too simple a model", {"data": {"name": "moons", "points": 50}, "training": {"rule": "logistic"}}, {}
    ),
}


class ManyDataSets(Experiment):
    slug, title = "resampling", "Many data sets"
    question = "Your points are one sample of many. How much does luck decide, and does more data help?"
    examples, router, clock = _EXAMPLES, api.router, "Samples"
    slice_seconds, draws_its_points = 0.25, True

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        data = run.plan.settings.data
        own = min(data.points or (data.source and data.source.points) or 20, 1000)
        self._points = form.count("points", "Points in each", sorted({*_CURVE_SIZES, 500, 1000, own}), own)
        self._count = form.count("count", "Samples", (10, 100, 1000), 100)
        self._epochs = form.count("epochs", "Epochs at most", (20, 100, 300, 1000), 100)
        lines = {"same": "The same for all", "new": "New each time"}
        self._keeps_its_rule = data.name == "random_line" and form.one("rule", "True line", lines, "same") == "same"
        self._sizes = sorted({*_CURVE_SIZES, self._points})
        if self.made_trainable:
            self.notes.append("Step units cannot be trained, so tanh units are used instead.")
        if data.source and is_generated(data):
            self.notes.append(f"Each sample is drawn afresh from “{data.source.title}”, and none of it is held out.")

    @cached_property
    def _source(self) -> Source:
        settings = self.changed(self.made_trainable, NO_STOPS).settings.merged({"data": {"validation": None}})
        return Source(settings, Data(**dict(settings.data)), self._keeps_its_rule).of_size(self._points)

    def plan_to_open(self, index: int) -> Plan:
        if index >= self._count:
            raise Refusal("index", "This experiment has no such model.", 404)
        return self._source.plan(index)

    def work(self, checkpoint: str, until: int | None, seconds: float) -> slices.Slice:
        """The checkpoint has two parts: what the finished samples gave, and the batch that is being trained."""
        finished, _, under_way = checkpoint.partition(" ")
        (results, shown), deadline = self._results_in(finished), monotonic() + seconds
        goal = min(self._count, shown + 1 + shown // 2 if until is None else until)
        while results.count < goal:
            under_way = self._train_a_batch(results, under_way, deadline)
            if under_way or monotonic() > deadline:
                break
        shown = min(goal, results.count)
        arrays = {"scores": results.scores, "weights": results.weights, "counts": np.array([results.count, shown])}
        drawn = figure.figure_of(self._source, results, shown, self.view)
        checkpoint = f"{slices.encoded(arrays, self._identity)} {under_way}"
        return slices.Slice(drawn, checkpoint, shown, self._count, shown == self._count)

    @property
    def _identity(self) -> bytes:
        return repr((self._source, self._count, self._epochs)).encode()

    def _results_in(self, checkpoint: str) -> tuple[figure.Results, int]:
        """And how many of them are on screen."""

        def blank() -> figure.Results:
            scores = np.full((len(self._sizes), self._count, len(Score._fields)), np.nan)
            weights = np.zeros((min(figure.MOST_DRAWN, self._count), self._source.plan(0).network.size))
            return figure.Results(self._sizes, scores, weights)

        with suppress(*slices.DAMAGE):
            arrays, results = slices.decoded(checkpoint, self._identity), blank()
            results.scores[...], results.weights[...] = arrays["scores"], arrays["weights"]
            results.count, shown = map(int, arrays["counts"])
            own: Floats = results.of_size(self._points, results.count)
            if 0 <= shown <= results.count <= self._count and np.isfinite(own).all():
                return results, shown
        return blank(), 0

    def _train_a_batch(self, results: figure.Results, checkpoint: str, deadline: float) -> str:
        """Adds it to the results. If time runs out first, this returns its checkpoint instead."""
        work = sum(self._sizes) * (work_for_a_row(self._source.plan(0).network) + 1000)
        # Batches start small, so that the first figure comes soon.
        size = int(np.clip(_WORK_IN_A_BATCH / work, 1, np.clip(results.count, 1, _MOST_IN_A_BATCH)))
        batch = range(results.count, min(results.count + size, self._count))
        places = [
            (row, self._source.of_size(points), index)
            for row, points in enumerate(self._sizes)
            for index in batch
            if points == self._points or index < _SAMPLES_AT_OTHER_SIZES
        ]

        def begin() -> Study:
            return resampled((source.plan(index) for _, source, index in places), self._epochs)

        started, curves = monotonic(), ("train_loss",)
        study, _ = slices.resumed(begin, checkpoint, curves, self._epochs)
        lockstep = study.lockstep
        # Setting up a batch is slow, so training gets several times as long.
        lockstep.advance(max(deadline, monotonic() + 4 * (monotonic() - started)))
        if not lockstep.is_done:
            return slices.pack(study, curves, slices.Span())
        ends = zip(
            places, study.plans, lockstep.members, standings_now(lockstep), lockstep.curve("train_loss"), strict=True
        )
        for (row, source, index), plan, member, standing, losses in ends:
            results.scores[row, index] = source.score(index, plan, member.kept, standing, losses[0], member.status)
            if self._sizes[row] == self._points and index < len(results.weights):
                results.weights[index] = member.kept
        results.count = batch.stop
        return ""
