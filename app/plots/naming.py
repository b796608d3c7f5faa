"""What a model's units and inputs are called, and the conventions that its arithmetic follows."""

from app.base.numerals import show, subscript
from app.runs.planning import Plan

TIES = {"fires": "fires", "silent": "stays silent", "mistake": "is a mistake"}
_LONGEST_CLASS = 12
_KEEPS = {"last": [], "average": ["the average is kept"], "best": ["the best weights are kept"]}
_ORDERS = {"given": "rows in order", "shuffled": "shuffled each epoch"}


def is_single_unit(plan: Plan) -> bool:
    return not plan.network.hidden and plan.network.outputs == 1


def unit_name(plan: Plan, layer: int, unit: int) -> str:
    """Layer −1 is the inputs."""
    if layer < 0:
        return plan.input_names[unit]
    if layer < len(plan.network.hidden):
        return (
            f"h{subscript(unit + 1)}"
            if len(plan.network.hidden) == 1
            else f"h{subscript(layer + 1)}.{subscript(unit + 1)}"
        )
    if plan.network.outputs == 1:
        return "out"
    return f"out “{_class_names(plan)[unit]}”" if plan.dataset.classes else f"out{subscript(unit + 1)}"


def _class_names(plan: Plan) -> list[str]:
    """Shortened, if that leaves them different. In a formula, a tilde would mark a rounded number."""
    names = [" ".join(str(name).split()).replace("~", "–") for name in plan.dataset.classes]
    short = [abridged(name, _LONGEST_CLASS) for name in names]
    return short if len(set(short)) == len(set(names)) else names


def abridged(name: str, length: int) -> str:
    """Cut in the middle, since “embark_town: Cherbourg” is told from its neighbours by its end."""
    return name if len(name) <= length else f"{name[: length // 3]}…{name[length // 3 + 1 - length :]}"


def source_name(plan: Plan, layer: int, column: int) -> str:
    """What a layer's column of weights reads from."""
    if column == plan.network.shapes[layer][1] - 1:
        return "bias"
    before = plan.network.hidden[layer - 1] if layer else 0
    return unit_name(plan, layer - 1, column) if column < before else plan.input_names[column - before]


def conventions(plan: Plan) -> list[str]:
    network, recipe, task = plan.network, plan.recipe, plan.task
    said = [f"z = 0 {TIES[network.tie]}"] if "step" in network.activations else []
    if network.argmax:
        said = ["the largest z wins, and the first of equals"]
    elif plan.dataset.classes:
        said.append("targets −1/+1" if network.off else "targets 0/1")
    said.append(_ORDERS.get(recipe.order, recipe.order.replace("_", " ")))
    if task.batch_size > 1:
        said.append(f"{recipe.reduction} over {task.batch_size:,} points")
    said += _KEEPS[recipe.keep]
    said += ["bias frozen"] * recipe.frozen_bias + [f"dropout {show(recipe.dropout)} in training"] * bool(
        recipe.dropout
    )
    said += ["targets standardised, so these numbers are in scaled units"] * (plan.dataset.target_scaling is not None)
    if plan.settings.data.scale == "largest":
        return [*said, f"inputs divided by {show(plan.dataset.deviation[0])}"]
    return [*said, "inputs standardised" if plan.dataset.is_scaled else "inputs unscaled"]
