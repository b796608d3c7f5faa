"""What a change of settings does to a run: which other settings follow it, and whether training starts again."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from app.base.errors import Refusal
from app.data.dataset import Dataset
from app.runs.patience import best_so_far
from app.runs.planning import Plan, plan_of
from app.runs.points import dataset_of, prepared, rescaled_for_change
from app.runs.run import Run
from app.runs.setup import Data, ModelOptions, Settings, Setup, Strict, TrainingOptions

Changes = dict[str, Any]

SOURCE_FIELDS = {"name", "formula", "points", "noise", "margin", "columns", "classes"}
_START_FIELDS = {"init", "init_scale", "layers"}
_FOLLOWS_THE_RULE = ("learning_rate", "batch_size", "order", "loss", "optimizer", "momentum", "coding")


def configure(run: Run, changes: Changes) -> None:
    old = run.plan
    _refuse_unknown_fields(changes)
    if brings_points(changes):
        setup = Setup.read({"data": changes["data"]})
        return load(run, setup.data, {name: change for name, change in changes.items() if name != "data"})
    asked = old.settings.merged(changes)
    settings = old.settings.merged(_knock_on(old, asked)).merged(changes)
    dataset = _dataset_for(old, settings)
    if isinstance(settings.data.validation, list):
        settings = settings.merged({"data": {"validation": None}})
    new = _with_a_start_that_fits(settings, dataset, changes)
    if dataset is old.dataset and new.settings == old.settings:
        return None
    if dataset is old.dataset and _is_the_same_model(old, new):
        return run.edit(new.settings, dataset, best=best_so_far(run, new))
    return run.restart(new.settings, dataset)


def brings_points(changes: Changes) -> bool:
    data = changes.get("data")
    return isinstance(data, dict) and bool("x" in data or "name" in data or data.get("formula"))


def _refuse_unknown_fields(changes: Changes) -> None:
    """Validation never sees a field that is set to null, so a mistyped one would pass for a change."""
    known: dict[str, type[Strict]] = {"data": Data, "model": ModelOptions, "training": TrainingOptions}
    for section, change in changes.items():
        if section not in Settings.model_fields:
            raise Refusal(section[:60], "Unknown field.")
        for name in change if section in known and isinstance(change, dict) else ():
            if name not in known[section].model_fields:
                raise Refusal(f"{section}.{name[:60]}", "Unknown field.")


def load(run: Run, data: Data, changes: Changes | None = None) -> None:
    """Other points under the same model, or under the default one where that model cannot take them."""
    old, dataset = run.plan.settings, dataset_of(data)
    kept = Setup(data=data, model=old.model, training=old.training, seed=old.seed).settings()
    kept = kept.merged({"model": {"layers": None}})
    plain = kept.model_copy(update={"model": ModelOptions(), "training": TrainingOptions()})
    if bool(dataset.classes) == bool(run.plan.dataset.classes):
        with suppress(Refusal):
            run.restart(kept.merged(changes or {}), dataset)
            return _look_afresh(run)
    run.restart(plain.merged(changes or {}), dataset)
    return _look_afresh(run)


def _look_afresh(run: Run) -> None:
    run.head.view = run.head.view.model_copy(
        update={"axes": (0, 1), "projection": "auto", "pivot": None, "arrow_scale": None, "picture": None}
    )


def _knock_on(old: Plan, asked: Settings) -> Changes:
    """Settings that made sense only under the old choice go back to their defaults, unless they were asked for."""
    model: Changes = {}
    training: Changes = {}
    was, now = old.settings.training, asked.training
    rule = now.rule if now.rule != was.rule else old.recipe.rule
    if now.rule != was.rule and rule not in ("backprop", None):
        model["hidden"] = []
    elif (asked.model.hidden and not old.network.hidden) or now.optimizer not in (was.optimizer, "sgd", None):
        rule = "backprop"
    if rule != old.recipe.rule:
        training = dict.fromkeys(_FOLLOWS_THE_RULE) | {"rule": rule}
        model["output"] = None
        if rule == "perceptron":
            training |= {"l1": None, "l2": None}
    elif old.network.hidden and not asked.model.hidden:
        training["rule"] = rule
    if asked.model.hidden and not old.network.hidden and asked.model.init == "zeros":
        model["init"] = None
    if asked.model.output != old.settings.model.output:
        training |= {"loss": None, "coding": "-1/+1" if asked.model.output == "tanh" else None}
    if (now.optimizer or "sgd") != old.recipe.optimizer:
        training |= {"learning_rate": None, "momentum": None}
        training |= {} if now.optimizer in (None, "sgd", "adam") else {"dropout": None}
    if now.order != was.order and now.order in ("first_mistake", "random_mistake"):
        training["batch_size"] = None
    if asked.data.columns != old.settings.data.columns and old.features.singles:
        model["features"] = list(old.features.kinds) or None
    if (asked.model.init, asked.model.init_scale) != (old.settings.model.init, old.settings.model.init_scale):
        model["layers"] = None
    return {"model": model, "training": training}


def _dataset_for(old: Plan, settings: Settings) -> Dataset:
    before, after = old.settings.data, settings.data
    changed = {name for name, value in after if value != getattr(before, name)}
    if changed & SOURCE_FIELDS or ("seed" in changed and after.source):
        if not after.source:
            field = min(changed & SOURCE_FIELDS)
            raise Refusal(f"data.{field}", "These points were given, not built in. Send new ones as data.x.")
        return dataset_of(Data(**dict(after)))
    if "validation" in changed or ("seed" in changed and after.validation):
        return prepared(old.dataset, after)
    return rescaled_for_change(old.dataset, before, after)


def _with_a_start_that_fits(settings: Settings, dataset: Dataset, changes: Changes) -> Plan:
    """Typed starting weights last until the network changes shape."""
    plan = plan_of(settings, dataset)
    try:
        plan.starting_params()
    except Refusal:
        if "layers" in changes.get("model", {}):
            raise
        return replace(plan, settings=settings.merged({"model": {"layers": None}}))
    return plan


def _is_the_same_model(old: Plan, new: Plan) -> bool:
    """Whether the weights so far, and the curves, still mean the same."""

    def essentials(plan: Plan) -> object:
        start = [getattr(plan.settings.model, name) for name in _START_FIELDS]
        rule = plan.recipe.rule, plan.recipe.keep
        return replace(plan.network, tie="fires"), plan.features, rule, plan.settings.seed, start

    return essentials(old) == essentials(new)
