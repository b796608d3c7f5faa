"""From settings and a data set to the engine's task: every default decided, every contradiction refused."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, log10

import numpy as np

from app.base import offload, randomness
from app.base.errors import Refusal
from app.base.limits import MAX_CELLS, MAX_COLUMNS, MAX_MAGNITUDE
from app.base.numerals import counted
from app.data.dataset import Dataset, symbols
from app.data.features import Features
from app.data.rows import FileColumn
from app.engine.activations import OutputName
from app.engine.arrays import Floats, Indices
from app.engine.losses import LossName, scale
from app.engine.network import Network, Start, starting_params, with_ones
from app.runs.points import check_row_record, file_columns, image_of
from app.runs.setup import Layer, Settings
from app.training.full_batch import newton, searches
from app.training.task import Examples, Recipe, Rule, Task

# In multiplications: a few seconds' worth, and what an activation costs.
_MOST_WORK_IN_AN_ITERATION, _WORK_IN_A_UNIT = 3e10, 100


@dataclass(frozen=True, eq=False)
class Plan:
    settings: Settings
    dataset: Dataset
    features: Features
    task: Task
    image: tuple[int, int] | None = None  # The height and width, if the rows are pictures.

    @property
    def network(self) -> Network:
        return self.task.network

    @property
    def recipe(self) -> Recipe:
        return self.task.recipe

    @property
    def init(self) -> Start:
        """From zeros, hidden units would stay equal, and a ReLU would have no slope to learn by."""
        needs_chance = self.network.hidden or self.network.output == "relu"
        return self.settings.model.init or ("xavier" if needs_chance else "zeros")

    @cached_property
    def rows(self) -> Indices:
        """The data set's row for each of the task's examples."""
        return np.concatenate([self.dataset.training_rows, self.dataset.validation_rows])

    @cached_property
    def input_names(self) -> list[str]:
        return self.features.names(symbols(self.features.columns))

    @cached_property
    def input_titles(self) -> list[str]:
        """What the table calls each input, or nothing where that is only its symbol."""
        titles = self.features.names(self.dataset.columns)
        return [title if title != name else "" for title, name in zip(titles, self.input_names, strict=True)]

    @cached_property
    def file_columns(self) -> list[FileColumn]:
        return file_columns(self.dataset, self.settings.data)

    @property
    def is_one_line(self) -> bool:
        """Whether a lone unit parts two classes. A point that is on its line by hand is on it here too."""
        return bool(self.dataset.classes) and not self.network.hidden and self.network.outputs == 1

    @property
    def has_weight_pictures(self) -> bool:
        """Whether a first-layer unit has one weight for each pixel."""
        return self.image is not None and self.features.are_plain

    @property
    def pixels_by_columns(self) -> bool:
        return self.settings.data.pixel_order == "columns"

    def inputs_for(self, x: Floats) -> Floats:
        """Unscaled rows as the network reads them: (inputs + 1, rows)."""
        return with_ones(self.features(self.dataset.scaled(x))).T

    def starting_params(self) -> Floats:
        model = self.settings.model
        if model.layers is not None:
            return params_of(self.network, model.layers, "model.layers")
        draws = randomness.uniform(self.settings.seed, "weights", self.network.size)
        return starting_params(self.network, self.init, draws, model.init_scale)

    @cached_property
    def resolved(self) -> Settings:
        """The settings with their defaults filled in."""
        recipe, settings = self.recipe, self.settings
        decided = {
            "rule": recipe.rule,
            "learning_rate": recipe.learning_rate,
            "batch_size": recipe.batch_size or "all",
            "order": recipe.order,
            "loss": self.network.loss,
            "optimizer": recipe.optimizer,
        }
        model = settings.model.model_copy(update={"output": self.network.output, "init": self.init})
        return settings.model_copy(update={"model": model, "training": settings.training.model_copy(update=decided)})

    @cached_property
    def obstacle(self) -> Refusal | None:
        """Why this cannot be trained, though it can be evaluated and drawn."""
        dataset, network, rule = self.dataset, self.network, self.recipe.rule
        if not len(dataset.training_rows):
            return Refusal("data.x", "There are no training points yet. Add some.")
        needs_slopes = not self.recipe.is_search
        if needs_slopes and "step" in network.activations[:-1]:
            return Refusal("model.activation", _FLAT_STEP + " Set the weights by hand, or use a smooth activation.")
        if needs_slopes and network.output == "step" and (rule != "perceptron" or network.hidden):
            return Refusal("model.output", _FLAT_STEP + " Use backprop with a smooth output.")
        if network.hidden and rule != "backprop":
            return Refusal("training.rule", f"The {rule} rule trains a single layer. Hidden layers need backprop.")
        if self.recipe.patience and not len(dataset.validation_rows):
            return Refusal("training.patience", "Patience watches the validation loss, but no rows are held out.")
        return None


_SECONDS_TO_MULTIPLY = 2e-10
_FLAT_STEP = "A step's slope is 0 everywhere but at the jump, so no gradient gets through it and training cannot move."


def plan_of(settings: Settings, dataset: Dataset) -> Plan:
    try:
        features = Features.of(dataset.x.shape[1], settings.model.features, settings.model.degree)
    except ValueError as error:
        raise Refusal("model.features", str(error)) from None
    if features.count > MAX_COLUMNS or features.count * len(dataset.x) > MAX_CELLS:
        limits = f"{MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells"
        field = "model.degree" if features.degree > 1 else "model.features"
        raise Refusal(field, f"That makes {features.count:,} inputs for each row, and the limits are {limits}.")
    if not features.count:
        raise Refusal("model.features", "One column has no products, so that leaves no inputs.")
    rule, data = _rule(settings, dataset), settings.data
    network = _network(settings, dataset, rule, features.count)
    offload.restart_if_costly(_seconds_to_show(dataset, network))
    examples = _examples(dataset, features, network)
    task = Task(examples, network, _recipe(settings, rule, network, examples), settings.seed)
    passes = passes_in_an_epoch(task.recipe, network)
    offload.restart_if_costly(passes * len(dataset.x) * work_for_a_row(network) * _SECONDS_TO_MULTIPLY)
    check_row_record(dataset, data)
    return Plan(settings, dataset, features, task, image_of(dataset, data))


def _seconds_to_show(dataset: Dataset, network: Network) -> float:
    """Roughly, to make the examples, score them and draw them, and to look for a line between two classes."""
    for_a_cell = 8e-7 if not network.hidden and len(dataset.classes) == 2 else 1e-7
    for_a_row = 5e-6 + for_a_cell * network.inputs + 5 * _SECONDS_TO_MULTIPLY * work_for_a_row(network)
    return len(dataset.x) * for_a_row + 5e-6 * network.size


def params_of(network: Network, layers: list[Layer], field: str) -> Floats:
    if len(layers) != len(network.shapes):
        raise Refusal(field, f"The network has {counted(len(network.shapes), 'layer')}, but {len(layers)} were given.")
    params = np.zeros(network.size)
    for index, (given, layer) in enumerate(zip(layers, network.layers(params), strict=True)):
        units, inputs = layer.shape[0], layer.shape[1] - 1
        if len(given.weights) != units or any(len(row) != inputs for row in given.weights):
            shape = f"{counted(units, 'row')} of {counted(inputs, 'number')}"
            raise Refusal(f"{field}[{index}].weights", f"Wrong shape: it needs {shape}, a row for each unit.")
        if len(given.bias) != units:
            raise Refusal(f"{field}[{index}].bias", f"Wrong shape: it needs {counted(units, 'number')}, one a unit.")
        layer[:, :-1], layer[:, -1] = given.weights, given.bias
    return params


def layers_of(network: Network, params: Floats) -> list[Layer]:
    return [
        Layer.model_construct(weights=layer[:, :-1].tolist(), bias=layer[:, -1].tolist())
        for layer in network.layers(params + 0.0)
    ]


def _rule(settings: Settings, dataset: Dataset) -> Rule:
    if settings.training.rule == "perceptron" and not dataset.classes:
        raise Refusal("training.rule", "The perceptron rule needs classes. For real targets use delta or backprop.")
    is_network = settings.model.hidden or not dataset.classes or settings.training.optimizer
    return settings.training.rule or ("backprop" if is_network else "perceptron")


def _network(settings: Settings, dataset: Dataset, rule: Rule, inputs: int) -> Network:
    model, classes = settings.model, len(dataset.classes)
    chances: OutputName = "softmax" if classes > 2 else "sigmoid"
    by_rule: dict[Rule, OutputName] = {"perceptron": "step", "delta": "identity", "logistic": chances}
    output = model.output or by_rule.get(rule, chances if classes else "identity")
    gives_chances = output in ("sigmoid", "softmax")
    likelihood = gives_chances and (rule == "logistic" or (rule == "backprop" and classes))
    loss: LossName = settings.training.loss or ("cross_entropy" if likelihood else "squared")
    signed = settings.training.coding == "-1/+1" and bool(classes)
    argmax = settings.training.multiclass == "argmax"
    if argmax and rule != "perceptron":
        cause = "Only the perceptron rule corrects the winner alone. The other rules use a softmax output for that."
        raise Refusal("training.multiclass", cause)
    if rule == "perceptron" and output != "step":
        raise Refusal("model.output", f"The perceptron rule needs a step output. For {output}, name another rule.")
    if loss == "cross_entropy" and not gives_chances:
        cause = f"Cross-entropy compares probabilities, which {output} does not give. Use a sigmoid or softmax output."
        raise Refusal("training.loss", cause)
    if signed and (gives_chances or output == "relu") and loss != "cross_entropy":
        raise Refusal("training.coding", f"A {output} never goes below 0, so it cannot reach −1. Use 0/1, or tanh.")
    has_a_unit_for_each = classes > 2 or output == "softmax" or argmax
    outputs = dataset.targets.shape[1] if not classes else classes if has_a_unit_for_each else 1
    if output == "softmax" and outputs == 1:
        raise Refusal("model.output", "A softmax of one output is always 1. Use a sigmoid.")
    if loss == "cross_entropy" and dataset.target_scaling is not None:
        raise Refusal("data.target_scale", "Cross-entropy needs targets from 0 to 1, and scaled ones go below 0.")
    if loss == "cross_entropy" and not classes:
        _require_probabilities(dataset.targets, output)
    # Cross-entropy on ±1 labels, ln(1 + exp(−yz)), is the same function as on 0/1 labels.
    off = -1.0 if signed and not gives_chances else 0.0
    names = [model.activation] * len(model.hidden) if isinstance(model.activation, str) else model.activation
    if len(names) != len(model.hidden):
        raise Refusal(
            "model.activation", f"The list needs one name for each hidden layer, and there are {len(model.hidden)}."
        )
    # Units that compete have no threshold, so z = 0 is no tie for them.
    tie = "fires" if argmax else model.tie
    return Network(inputs, outputs, tuple(model.hidden), (*names, output), loss, tie, model.skip, off, argmax)


def _require_probabilities(targets: Floats, output: OutputName) -> None:
    if ((targets < 0) | (targets > 1)).any():
        raise Refusal("data.targets", "Cross-entropy needs targets from 0 to 1. Use the squared loss.")
    if output == "softmax" and not np.allclose(targets.sum(axis=1), 1, rtol=0, atol=1e-9):
        raise Refusal("data.targets", "Cross-entropy on a softmax needs each row of targets to add up to 1.")


def _examples(dataset: Dataset, features: Features, network: Network) -> Examples:
    rows = np.concatenate([dataset.training_rows, dataset.validation_rows])
    with np.errstate(all="ignore"):
        inputs = with_ones(features(dataset.scaled(dataset.x[rows])))
        targets = dataset.scaled_targets(dataset.targets[rows])
    if not (np.abs(inputs) <= MAX_MAGNITUDE).all():
        raise Refusal("model.features", f"An input comes out larger than the limit of {MAX_MAGNITUDE:g}.")
    if not (np.abs(targets) <= MAX_MAGNITUDE).all():
        raise Refusal("data.target_scale", f"A scaled target comes out larger than the limit of {MAX_MAGNITUDE:g}.")
    if dataset.classes:
        targets = np.where(targets == (np.arange(network.outputs) if network.outputs > 1 else 1), 1.0, network.off)
    return Examples(inputs, targets, len(dataset.training_rows), bool(dataset.classes))


def _recipe(settings: Settings, rule: Rule, network: Network, examples: Examples) -> Recipe:
    training = settings.training
    batch_size = training.batch_size or {"perceptron": 1, "backprop": 10}.get(rule, "all")
    recipe = Recipe(
        rule=rule,
        batch_size=batch_size if isinstance(batch_size, int) else None,
        order=training.order or ("shuffled" if rule == "backprop" else "given"),
        reduction=training.reduction,
        optimizer=training.optimizer or "sgd",
        momentum=training.momentum,
        l1=training.l1,
        l2=training.l2,
        dropout=training.dropout if network.hidden else 0.0,
        frozen_bias=settings.model.bias == "frozen",
        patience=training.patience,
        stop_epoch=training.stop_epoch,
        stop_loss=training.stop_loss,
        keep=training.keep,
    )
    _refuse_contradictions(recipe)
    if not recipe.follows_batches:
        _refuse_what_is_too_large(recipe, network, examples.training_count)
        recipe = replace(recipe, batch_size=None, order="given")
    return replace(recipe, learning_rate=training.learning_rate or _sound_rate(recipe, network, examples))


def _refuse_contradictions(recipe: Recipe) -> None:
    if recipe.order.endswith("mistake") and recipe.rule != "perceptron":
        raise Refusal("training.order", "Only the perceptron rule goes by mistakes. Use given or shuffled.")
    if recipe.order.endswith("mistake") and recipe.batch_size != 1:
        raise Refusal("training.batch_size", f"The {recipe.order} order takes one example at a time. Use a batch of 1.")
    if recipe.rule == "perceptron":
        for field in ("momentum", "l1", "l2", "optimizer"):
            if getattr(recipe, field) not in (0, "sgd"):
                raise Refusal(f"training.{field}", "The perceptron rule follows no gradient, so this does not apply.")
    elif recipe.keep != "last":
        cause = (
            "Only the perceptron rule keeps an average or a pocket. With other rules, patience keeps the best epoch."
        )
        raise Refusal("training.keep", cause)
    if recipe.dropout and not recipe.follows_batches:
        cause = f"Dropout changes the loss at every step, and {recipe.optimizer} compares losses. Use sgd or adam."
        raise Refusal("training.dropout", cause)
    if recipe.momentum and recipe.optimizer != "sgd":
        raise Refusal("training.momentum", f"Momentum goes with plain gradient descent, not with {recipe.optimizer}.")


def work_for_a_row(network: Network) -> int:
    """Roughly, in multiplications, one example's way forward."""
    return network.size + _WORK_IN_A_UNIT * (sum(network.hidden) + network.outputs)


def passes_in_an_epoch(recipe: Recipe, network: Network) -> int:
    """Generously, how often the rows go forward. A gradient counts as three."""
    if recipe.is_search:
        return 4 * searches.POPULATION
    return {"newton": 3 * network.size + 30, "lbfgs": 12}.get(recipe.optimizer, 3)


def _refuse_what_is_too_large(recipe: Recipe, network: Network, rows: int) -> None:
    """An iteration cannot be interrupted, so it has to fit in a request."""
    size, weights = network.size, f"this network has {network.size:,}"
    if recipe.optimizer == "newton" and size > newton.MOST_WEIGHTS:
        cause = f"Newton's method needs a second derivative for every pair of weights, and {weights} weights"
        raise Refusal("training.optimizer", f"{cause}; its limit is {newton.MOST_WEIGHTS}. Use L-BFGS (lbfgs).")
    if recipe.is_search and size > searches.MOST_WEIGHTS:
        cause = f"A random search gets nowhere among more than {searches.MOST_WEIGHTS:,} weights, and {weights}"
        raise Refusal("training.optimizer", f"{cause}. Use L-BFGS (lbfgs) or adam.")
    if passes_in_an_epoch(recipe, network) * rows * work_for_a_row(network) > _MOST_WORK_IN_AN_ITERATION:
        instead = "adam" if recipe.optimizer == "lbfgs" else "L-BFGS (lbfgs) or adam"
        cause = f"One iteration of {recipe.optimizer} over {rows:,} rows and {size:,} weights would take too long"
        raise Refusal("training.optimizer", f"{cause}. Use {instead}.")


def _sound_rate(recipe: Recipe, network: Network, examples: Examples) -> float:
    """A round rate that cannot overshoot on one layer, whose curvature is at most the mean ‖x‖² (a quarter with σ)."""
    if recipe.rule == "perceptron":
        return 1.0
    if recipe.optimizer == "adam":
        return 0.01
    rows = examples.training_count
    batch = min(recipe.batch_size or rows, rows)
    sizes = np.square(examples.training_inputs).sum(axis=1)
    # One layer must survive the worst batch that shuffling can deal it.
    curvature = float(np.sort(sizes)[-batch if batch == 1 or not network.hidden else 0 :].mean() if rows else 1)
    curvature *= scale(network.loss, network.outputs)
    if recipe.reduction == "sum":
        curvature *= max(batch, 1)
    if network.output in ("identity", "relu"):
        safe = min(0.03 if network.hidden else 0.1, 1 / curvature)
    else:
        safe = min(0.1 if network.hidden else 0.3, 4 / curvature)
    power = floor(log10(safe) + 1e-9)
    return max(1e-100, float(f"{3 if safe >= 2.999 * 10.0**power else 1}e{power}"))
