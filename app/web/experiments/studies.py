"""The experiments that train for a while: each one's controls, its study, and its figure."""

from collections.abc import Callable, Sequence
from itertools import product
from time import monotonic, thread_time
from typing import Any, ClassVar

from app import effort
from app.errors import Refusal
from app.experiments import slices
from app.experiments.comparison import abreast
from app.experiments.cross_validation import CrossValidation
from app.experiments.examples import OPTIMIZERS, VARIANTS
from app.experiments.overfitting import watch_validation
from app.experiments.starts import many_starts, seed_matters
from app.experiments.study import Changes, Study, trainable
from app.plots.experiments import comparison, cross_validation, overfitting, starts
from app.runs.planning import Plan, plan_of
from app.runs.run import Run
from app.training.loop import UNLIMITED
from app.web.experiments.experiment import AS_IT_IS, Experiment, Slice
from app.web.experiments.form import Form, numbers

# A light slice is a frame, like Play's. A heavy one goes to a background process, and is worth a longer turn.
_LIGHT_SECONDS, _HEAVY_SECONDS = 0.05, 0.25
_MOST_CANDIDATES = 48
_NO_STOPS: Changes = {"training": {"patience": None, "stop_epoch": None, "stop_loss": None}}


def _slice(
    begin: Callable[[], Study],
    curves: Sequence[str],
    draw: Callable[[Study], Any],
    parcel: str,
    until: int | None,
    milestones_a_frame: int,
    seconds: float = _LIGHT_SECONDS,
) -> Slice:
    if seconds > _LIGHT_SECONDS:
        effort.heavy()
    started = thread_time()
    study = slices.resumed(begin, parcel, curves, UNLIMITED if until is None else until)
    lockstep = study.lockstep
    goal = (
        lockstep.marks[min(lockstep.passed + milestones_a_frame, len(lockstep.marks)) - 1] if until is None else until
    )
    # On large data, setting up takes longer than a slice. Training then gets as long, so that half the work is useful.
    lockstep.advance(monotonic() + max(effort.fair_share(seconds), thread_time() - started), goal)
    position = lockstep.position if lockstep.is_done else min(lockstep.position, goal)
    return Slice(draw(study), slices.pack(study, curves), position, lockstep.marks[-1], lockstep.is_done)


class Overfitting(Experiment):
    slug, title = "overfitting", "Overfitting"
    question = "Train for long enough, and a network learns the noise. When should it have stopped?"
    looks: ClassVar[dict[str, Any]] = {"log_time": True, "norm": True, "curve": "loss"}
    adds_units = True

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        recipe = run.plan.recipe
        units = self.ask_for_units(form, AS_IT_IS if run.plan.network.hidden or run.plan.features.degree > 1 else "10")
        share = self.ask_for_a_share(form, "Held out", {"0.3": "30%", "0.5": "50%", "0.75": "75%"}, "0.5")
        own_l2, own_patience = recipe.l2 or 0, recipe.patience or 0
        l2 = form.one("l2", "L2 penalty", numbers(sorted({0, 0.001, 0.01, 0.1, own_l2})), str(own_l2))
        waits = {str(wait): f"After {wait:,} epochs" for wait in sorted({20, 100, 1000, own_patience} - {0})}
        patience = int(form.one("patience", "Stop early", {"0": "Never"} | waits, str(own_patience)))
        self._epochs = form.count("epochs", "Epochs", (1000, 5000, 20_000, 100_000), 5000)
        self._log_time = form.one("time", "Time axis", {"log": "Logarithmic", "linear": "Linear"}, "log") == "log"
        self._changes = [units, share, _NO_STOPS, {"training": {"l2": float(l2), "patience": patience or None}}]

    def plans(self) -> list[Plan]:
        return [self.changed(self.with_a_gradient, *self._changes)]

    def work(self, parcel: str, until: int | None) -> Slice:
        return _slice(
            lambda: watch_validation(self.plans()[0], self._epochs),
            overfitting.CURVES,
            lambda study: overfitting.figure_of(study, self.view, self._log_time),
            parcel,
            until,
            milestones_a_frame=4,
        )


class CrossValidating(Experiment):
    slug, title = "cross-validation", "Cross-validation"
    question = "How large a network does this data need? Let every point take a turn at being unseen."
    adds_units = True

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        layers = form.several("layers", "Hidden layers", numbers(range(4)), "1" if run.plan.network.hidden else "0 1")
        units = form.several("units", "Units in each", numbers((1, 2, 3, 4, 8, 16)), "1 2 4 8")
        penalties = form.several("l2", "L2 penalty", numbers((0, 0.003, 0.03)), "0")
        stops = form.several("stop", "Stop at epoch", numbers((3, 10, 30, 100, 500, 2000, 10_000)), "100")
        self._folds = form.count("folds", "Folds", (2, 3, 5, 10), 5)
        self._share = self.ask_for_a_share(form, "Test share", {"0": "None", "0.2": "20%", "0.4": "40%"}, "0")
        shapes = dict.fromkeys((int(width),) * int(depth) for depth in layers for width in units)
        self._epochs = int(stops[-1])
        self._candidates: list[Changes] = [
            {"model": {"hidden": list(shape)}, "training": {"l2": float(l2), "stop_epoch": int(stop)}}
            for shape, l2, stop in product(shapes, penalties, stops)
        ]

    def _begin(self) -> Study:
        if len(self._candidates) > _MOST_CANDIDATES:
            cause = f"That makes {len(self._candidates)} candidates, and a page has room for {_MOST_CANDIDATES}."
            raise Refusal("candidates", f"{cause} Untick some choices.")
        backprop = {"training": {"rule": "backprop"}, "model": {"layers": None}}
        plan = self.changed(self.with_a_gradient, backprop, self._share, _NO_STOPS)
        self._trial = CrossValidation.of(plan.settings, plan.dataset, self._candidates, self._folds, self._epochs, True)
        return self._trial.study

    def plans(self) -> list[Plan]:
        effort.heavy()
        self._begin()
        # In the playground it is free to train on past the epoch at which it was judged.
        plans = map(self._trial.whole_plan, range(len(self._candidates)))
        return [plan_of(plan.settings.merged(_NO_STOPS), plan.dataset) for plan in plans]

    def work(self, parcel: str, until: int | None) -> Slice:
        return _slice(
            self._begin,
            (),
            lambda _: cross_validation.figure_of(self._trial, self.view),
            parcel,
            until,
            milestones_a_frame=5,
            seconds=_HEAVY_SECONDS,
        )


class Starts(Experiment):
    slug, title = "starts", "Many starts"
    question = "The same model on the same data, from many random starts. Do they all end in the same place?"

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        self._count = form.count("count", "Starts", (10, 20, 40, 100), 40)
        self._epochs = form.count("epochs", "Epochs", (20, 100, 500, 2000, 5000, 20_000), 500)
        units = self.ask_for_units(form)
        sizes = {AS_IT_IS: "Its own start"} | {size: f"Weights in ±{size}" for size in ("0.05", "1", "5")}
        size = form.one("start", "Begin with", sizes, AS_IT_IS)
        start = {} if size == AS_IT_IS else {"init": "uniform", "init_scale": float(size)}
        self._changes = [self.with_a_gradient if run.plan.network.hidden else {}, units]
        self._changes.append({"model": start | {"layers": None}})

    def _begin(self) -> Study:
        plan = self.changed(*self._changes)
        if not seed_matters(plan):
            online = plan.task.batch_size < plan.task.examples.training_count
            by_chance = {"training": {"order": "shuffled"}} if online else {"model": {"init": "uniform"}}
            plan = self.changed(*self._changes, by_chance)
        return many_starts(plan, self._count, self._epochs)

    def plans(self) -> list[Plan]:
        return self._begin().plans

    def work(self, parcel: str, until: int | None) -> Slice:
        return _slice(
            self._begin,
            starts.CURVES,
            lambda study: starts.figure_of(study, self.view),
            parcel,
            until,
            milestones_a_frame=5,
            seconds=_HEAVY_SECONDS,
        )


class SideBySide(Experiment):
    slug, title = "side-by-side", "Side by side"
    question = "Change one thing, and keep the data, the start and the order. What difference does it make?"

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        choices = {name: variant.title for name, variant in VARIANTS.items()}
        one_layer = run.plan.dataset.classes and not run.plan.network.hidden
        defaults = ("perceptron", "delta", "logistic") if one_layer else ("momentum-0", "momentum-0.9", "adam")
        names = [
            form.one(slot, slot.upper(), choices if slot in "ab" else {"none": "Nothing"} | choices, default)
            for slot, default in zip("abcd", (*defaults, "none"), strict=True)
        ]
        self._variants = [VARIANTS[name] for name in names if name != "none"]
        self._epochs = form.count("epochs", "Epochs", (20, 100, 200, 1000, 10_000), 200)

    def plans(self) -> list[Plan]:
        plans = []
        for variant in self._variants:
            try:
                gradient = {} if variant.needs == "nothing" else self.with_a_gradient
                units = {"model": {"hidden": list(self.run.plan.network.hidden) or [4]}}
                plans.append(
                    trainable(self.changed(gradient, units if variant.needs == "units" else {}, variant.changes))
                )
            except Refusal as refusal:
                raise Refusal(refusal.field, f"{variant.title}: {refusal.cause}") from None
        return plans

    def work(self, parcel: str, until: int | None) -> Slice:
        titles = [variant.title for variant in self._variants]
        return _slice(
            lambda: abreast(self.plans(), self._epochs, "epoch"),
            comparison.CURVES,
            lambda study: comparison.figure_of(study, titles, self.view),
            parcel,
            until,
            milestones_a_frame=1,
        )


class Optimisers(Experiment):
    slug, title = "optimisers", "Optimisers"
    question = "Seven ways down the same surface, each allowed the same number of looks at the data. Which is first?"
    clock = "Evaluations"

    def __init__(self, run: Run, form: Form) -> None:
        super().__init__(run, form)
        self._names = form.several("with", "Optimisers", OPTIMIZERS, " ".join(OPTIMIZERS))
        self._units = self.ask_for_units(form)
        self._budget = form.count("budget", "Evaluations", (300, 1000, 4000, 20_000), 4000)

    def plans(self) -> list[Plan]:
        plans = []
        for name in self._names:
            try:
                # None is given a stop, so that only the budget ends it.
                plans.append(
                    self.changed(self.with_a_gradient, self._units, _NO_STOPS, {"training": {"optimizer": name}})
                )
            except Refusal as refusal:
                raise Refusal(refusal.field, f"{refusal.cause} Untick {OPTIMIZERS[name]} to race the others.") from None
        return plans

    def work(self, parcel: str, until: int | None) -> Slice:
        titles = [OPTIMIZERS[name] for name in self._names]
        return _slice(
            lambda: abreast(self.plans(), self._budget, "evaluations"),
            comparison.CURVES,
            lambda study: comparison.figure_of(study, titles, self.view),
            parcel,
            until,
            milestones_a_frame=3,
        )
