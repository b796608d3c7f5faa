"""The training loop, a step at a time. Every formula in it is the engine's."""

from collections.abc import Callable

import numpy as np

from app.base.randomness import uniform
from app.engine.activations import argmax, exact_scores, exact_sum
from app.engine.arrays import Flags, Floats, Indices
from app.engine.backprop import backward as engine_backward
from app.engine.backprop import gradient
from app.engine.losses import example_losses
from app.engine.network import forward as engine_forward
from app.engine.optimizers import adam, descend, momentum
from app.engine.perceptron import average, learn, learn_argmax, pocket, predict
from app.training.memory import DescentMemory, PerceptronMemory
from app.training.progress import Progress
from app.training.scores import classes_of, mistakes
from app.training.symmetry import first_unit_places
from app.training.task import Task

# Takes one step, given this epoch's order of rows, and returns whether the epoch is over.
TakeStep = Callable[[Task, Progress, Indices], bool]


def train(task: Task, start: Progress, steps: int, take_step: TakeStep) -> tuple[Progress, Floats]:
    """Where training stands after that many steps, and a row of `scores` for each epoch."""
    now, recipe = start.copy(), task.recipe
    order, curves = task.order(now.epoch), [scores(task, now)]
    best_epoch, best_loss, best_params = now.epoch, curves[0][2], now.kept.copy()
    if now.best_loss is not None and now.best_params is not None:
        best_epoch, best_loss, best_params = now.best_epoch, now.best_loss, now.best_params
    for _ in range(steps):
        if not take_step(task, now, order):
            continue
        now.epoch, now.cursor, now.updates_this_epoch = now.epoch + 1, 0, 0
        order = task.order(now.epoch)
        curves.append(scores(task, now))
        _, training_loss, validation_loss, _, _ = curves[-1]
        if recipe.stop_loss is not None and training_loss <= recipe.stop_loss:
            break
        if validation_loss < best_loss:
            best_epoch, best_loss, best_params = now.epoch, validation_loss, now.kept.copy()
        elif recipe.patience and now.epoch - best_epoch >= recipe.patience:
            now.kept[...] = best_params
            break
    return now, np.array(curves)


def scores(task: Task, now: Progress) -> list[float]:
    """The epoch, the training and validation losses, and the training and validation errors."""
    network, examples, y = task.network, task.examples, task.examples.targets.T
    _, z, a, _ = engine_forward(network, now.kept, examples.inputs.T)[-1]
    if network.output == "step" and network.tie == "mistake":
        a = np.where(z == 0, network.off + 1 - y, a)
    losses = example_losses(network.loss, network.output, z, a, y)
    errors = mistakes(network, z, classes_of(network, y.T)) if examples.are_classes else losses * np.nan
    groups = [*np.split(losses, [examples.training_count]), *np.split(errors, [examples.training_count])]
    return [now.epoch, *(float(group.mean()) if len(group) else np.nan for group in groups)]


def descent_step(task: Task, now: Progress, order: Indices) -> bool:
    network, recipe, w, memory = task.network, task.recipe, now.params, now.memory_or(DescentMemory())
    rows = order[now.cursor : now.cursor + task.batch_size]
    x, y = task.examples.inputs[rows].T, task.examples.targets[rows].T
    now.step, now.cursor = now.step + 1, now.cursor + len(rows)

    values = engine_forward(network, w, x, task.masks(now.step, range(len(rows))))
    deltas = engine_backward(network, w, values, y)
    g = gradient(values, deltas) * task.share(len(rows)) * task.movable
    g = task.penalty.added_to_gradient(g, w)

    m, v, velocity = (0 * w if kept is None else kept for kept in (memory.mean, memory.square, memory.velocity))
    if recipe.optimizer == "adam":
        memory.turns = (memory.turns or 0) + 1
        w, memory.mean, memory.square = adam(w, g, recipe.learning_rate, m, v, memory.turns)
    elif recipe.momentum:
        w, memory.velocity = momentum(w, g, recipe.learning_rate, recipe.momentum, velocity)
    else:
        w = descend(w, g, recipe.learning_rate)
    # Hidden units that start alike stay alike by hand, so rounding is not allowed to part them.
    places = first_unit_places(network, now.params) if memory.alike and not recipe.dropout else None
    now.params = w if places is None else w[places]
    return now.cursor >= len(order)


def perceptron_step(task: Task, now: Progress, order: Indices) -> bool:
    recipe, tie, (W,) = task.recipe, task.network.tie, task.network.layers(now.params)
    assert isinstance(now.memory, PerceptronMemory)
    counts_per_one = now.memory.counts_per_one[0]

    def batch(rows: Indices) -> tuple[Floats, Floats]:
        return task.examples.inputs[rows].T, np.where(task.examples.targets[rows].T == 1, 1.0, 0.0)

    def are_wrong(x: Floats, y: Floats) -> Flags:
        y_hat = argmax(exact_scores(W, x)) if task.network.argmax else predict(exact_sum(W, x), y, tie)
        return np.asarray((y_hat != y).any(axis=0))

    def count_mistakes(params: Floats) -> int:
        z = engine_forward(task.network, params, task.examples.training_inputs.T)[-1].z
        return int(mistakes(task.network, z, classes_of(task.network, task.examples.training_targets)).sum())

    if recipe.order == "random_mistake":
        wrong = order[are_wrong(*batch(order))]
        pick = int(uniform(task.seed, "mistake", 1, now.updates).item() * len(wrong))
        rows = wrong[pick : pick + 1]
        if not len(wrong):  # The step that finds none left ends the epoch.
            now.cursor = len(order)
    else:
        rows = order[now.cursor : now.cursor + task.batch_size]
        now.cursor += len(rows)

    x, y = batch(rows)
    is_mistake = bool(are_wrong(x, y).any())
    now.add_steps(1, is_mistake)
    if is_mistake:
        eta = recipe.learning_rate * task.share(len(rows))
        learnt = learn_argmax(W, x, y, eta) if task.network.argmax else learn(W, x, y, eta, tie)
        # By hand each weight is a whole number of some small unit. Rounding to it keeps every tie a tie.
        learnt = np.rint(learnt * counts_per_one) / counts_per_one
        now.params = np.where(task.movable, learnt.ravel(), now.params)
        if recipe.order == "first_mistake":
            now.cursor = 0

    if recipe.keep == "best" and is_mistake:
        now.kept_params = pocket(now.kept, now.params, count_mistakes).copy()
    elif recipe.keep == "average":
        t = now.step - now.kept_step
        mean = average(now.kept, now.params, t).reshape(W.shape)
        # So is the sum of t of them, unless an edit changed the unit.
        total = mean * t * counts_per_one
        now.kept_params = np.where(
            abs(total - np.rint(total)) < 1e-6, np.rint(total) / (t * counts_per_one), mean
        ).ravel()
    return max(now.cursor, now.updates_this_epoch) >= len(order)
