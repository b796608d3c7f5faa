"""Runs with one fault put into them, and healthy ones, drawn at random.

A case is a set-up that learns its data, and one change that breaks it. Its cause is known from that change, so the
cases are labelled by construction. A broken run counts only if it really ends far behind the healthy one.
"""

from collections.abc import Callable, Iterator
from random import Random
from typing import Any, NamedTuple

import numpy as np
from sklearn import datasets

from app.runs.moment import Moment
from app.runs.planning import plan_of
from app.runs.points import dataset_of
from app.runs.setup import Setup

Fields = dict[str, Any]


class Case(NamedTuple):
    fault: str
    causes: tuple[str, ...]  # Any of these is right. There are none for a healthy run.
    setup: Fields
    epochs: int


def trained(setup: Fields, epochs: int) -> Moment:
    read = Setup.read(setup)
    return Moment.trained(plan_of(read.settings(), dataset_of(read.data)), epochs, float("inf"))


def merged(setup: Fields, changes: Fields) -> Fields:
    whole = setup | {name: setup.get(name, {}) | new if isinstance(new, dict) else new for name, new in changes.items()}
    return {
        name: {field: value for field, value in part.items() if value is not None} if isinstance(part, dict) else part
        for name, part in whole.items()
    }


def _listed(x: np.ndarray, y: np.ndarray) -> Fields:
    x = ((x - x.mean(axis=0)) / x.std(axis=0)).round(3).tolist()
    return {"x": x, "y": y.tolist()} if y.dtype.kind == "i" else {"x": x, "targets": y[:, None].round(3).tolist()}


def _curved(random: Random) -> Fields:
    """Data that no linear model fits."""
    seed, rows = random.randrange(10**6), random.choice([60, 100, 160])
    x = np.random.default_rng(seed).uniform(-2, 2, (rows, 2))
    return random.choice([
        lambda: {"name": random.choice(["circle", "quadrants", "wave"]), "seed": seed, "points": rows},
        lambda: {"name": random.choice(["circle", "quadrants", "moons"]), "seed": seed, "validation": 0.3},
        lambda: _listed(*datasets.make_circles(rows, noise=0.07, factor=0.4, random_state=seed)),
        lambda: _listed(*datasets.make_gaussian_quantiles(n_samples=rows, n_classes=2, random_state=seed)),
        lambda: _listed(x, (np.abs(x[:, 0] - x[:, 1]) < 1.1).astype(int)),
        lambda: _listed(x[:, :1], x[:, 0] ** 2 / 2 - 1),
        lambda: _listed(x, x[:, 0] * x[:, 1] / 2),
    ])()  # fmt: skip


def _straight(random: Random) -> Fields:
    """Classes that a linear model fits, away from the origin."""
    seed, columns = random.randrange(10**6), random.choice([2, 2, 3, 6])
    generator = np.random.default_rng(seed)
    x, w = generator.normal(size=(120, columns)), generator.normal(size=columns)
    height = x @ w / np.linalg.norm(w) - 0.9
    return {
        "x": x[np.abs(height) > 0.2].round(2).tolist(),
        "y": (height[np.abs(height) > 0.2] > 0).astype(int).tolist(),
    }


def _network(random: Random) -> Fields:
    model = {"hidden": random.choice([[6], [8], [12], [6, 4], [8, 8]]), "activation": random.choice(["tanh", "relu"])}
    training = random.choice([{}, {}, {"optimizer": "adam"}, {"learning_rate": 0.03, "momentum": 0.8}])
    return {"data": _curved(random), "model": model, "training": training, "seed": random.randrange(100)}


def _plain_network(random: Random, **model: object) -> Fields:
    return merged(_network(random) | {"training": {}}, {"model": model})


def _unit(random: Random) -> Fields:
    return {"data": _straight(random), "training": {"rule": random.choice(["perceptron", "logistic"])}}


def _noisy(random: Random) -> Fields:
    """Healthy, though it leaves many points wrong."""
    seed = random.randrange(10**6)
    return random.choice([
        {"data": {"name": "overlap", "seed": seed}, "model": {"hidden": [4]}},
        {"data": {"name": "moons", "seed": seed, "noise": 0.6, "validation": 0.3}, "model": {"hidden": [5]}},
        {"data": {"name": "blobs", "seed": seed, "noise": 2, "points": 120}, "training": {"rule": "logistic"}},
        {"data": {"name": "clusters", "seed": seed, "noise": 1.2}, "training": {"rule": "logistic"}},
        {"data": {"name": "line", "seed": seed, "noise": 0.8, "points": 60}, "training": {"rule": "delta"}},
        {"data": {"name": "wine", "seed": seed, "scale": "standard", "validation": 0.3}, "model": {"hidden": [4]}},
    ])  # fmt: skip


def _in_other_units(random: Random, setup: Fields) -> Fields:
    dataset = trained(setup, 0).plan.dataset
    x = dataset.x * random.choice([10, 40, 300]) + random.choice([100, 500, 2000])
    answers = {"y": dataset.labels.tolist()} if dataset.classes else {"targets": dataset.targets.tolist()}
    return {"data": dict.fromkeys(setup["data"]) | {"x": x.round(1).tolist()} | answers}


def _regression(random: Random) -> Fields:
    x = np.random.default_rng(random.randrange(10**6)).uniform(-2, 2, (random.choice([60, 120]), 2))
    y = random.choice([x[:, 0] ** 2 / 2 - 1, x[:, 0] * x[:, 1] / 2, np.sin(x[:, 0]) + x[:, 1] / 3])
    return _network(random) | {"data": _listed(x, y)}


def _in_other_target_units(random: Random, setup: Fields) -> Fields:
    targets = np.array(setup["data"]["targets"]) * random.choice([5, 300, 1e5]) + random.choice([-900, 2000, 1e6])
    return {"data": {"targets": targets.tolist(), "target_scale": None}}


def _sorted_by_class(random: Random, rows: int, spread: float) -> Fields:
    """Three or four classes, around a circle."""
    angles = np.linspace(0, 2 * np.pi, random.choice([3, 4]), endpoint=False) + random.random()
    centres, seed = np.column_stack([np.cos(angles), np.sin(angles)]), random.randrange(10**6)
    return _listed(*datasets.make_blobs(rows, centers=centres, cluster_std=spread, shuffle=False, random_state=seed))


def _one_row_a_step(random: Random) -> Fields:
    training = {"batch_size": 1, "learning_rate": random.choice([0.3, 0.5]), "order": "shuffled"}
    return {"data": _sorted_by_class(random, 120, 0.35), "model": {"hidden": [5]}, "training": training}


def _fairly_split(random: Random) -> Fields:
    return _network(random) | {"data": _sorted_by_class(random, 120, 0.25) | {"validation": 0.3}}


def _with_a_rare_class(random: Random) -> Fields:
    """Classes that overlap, with twenty times as many of one."""
    seed, centres = random.randrange(10**6), [[0, 0], [1, 0]]
    return {"data": _listed(*datasets.make_blobs([300, 15], centers=centres, random_state=seed))}


def _few_noisy_points(random: Random) -> Fields:
    name, noise = random.choice([("overlap", 0.55), ("moons", 0.8), ("circle", 0.8), ("blobs", 2)])
    data = {"name": name, "noise": noise, "points": random.choice([60, 90]), "validation": 0.5}
    model = {"hidden": random.choice([[16, 16], [12, 8], [24]]), "activation": random.choice(["tanh", "relu"])}
    training = {"optimizer": "adam", "learning_rate": 0.02, "l2": 0.03}
    return {"data": data | {"seed": random.randrange(10**6)}, "model": model, "training": training}


def _faults(r: Random) -> dict[str, tuple[tuple[str, ...], Callable[[], Fields], Callable[[Fields], Fields]]]:
    """For each: the right causes, a healthy set-up, and the change that breaks it."""

    def model(**fields: object) -> Callable[[Fields], Fields]:
        return lambda _: {"model": fields}

    def training(**fields: object) -> Callable[[Fields], Fields]:
        return lambda _: {"training": fields}

    def one_layer(setup: Fields) -> Fields:
        rule = r.choice(["perceptron", "logistic"]) if trained(setup, 0).plan.dataset.classes else "delta"
        return {"model": {"hidden": []}, "training": dict.fromkeys(setup["training"]) | {"rule": rule}}

    def silenced(setup: Fields) -> Fields:
        layers = trained(setup, 0).layers
        layers[0][1:, -1] = -10
        return {"model": {"layers": [{"weights": W[:, :-1].tolist(), "bias": W[:, -1].tolist()} for W in layers]}}

    def within(*sizes: float) -> Callable[[Fields], Fields]:
        return model(init="uniform", init_scale=r.choice(sizes))

    def network() -> Fields:
        return _network(r)

    def plain(**fields: object) -> Callable[[], Fields]:
        return lambda: _plain_network(r, **fields)

    def either() -> Fields:
        return r.choice([_unit, _network])(r)

    def tight() -> Fields:
        data = {"name": r.choice(["xor", "xor", "circle"])}
        shape = {"hidden": [2 if data["name"] == "xor" else 3], "init": "uniform"}
        return {"data": data, "model": shape, "training": {"learning_rate": 1}, "seed": r.randrange(1000)}

    def standard_targets() -> Fields:
        return merged(_regression(r), {"data": {"target_scale": "standard"}})

    def last_rows(_: Fields) -> Fields:
        return {"data": {"validation": list(range(80, 120))}}

    def shuffled_labels(setup: Fields) -> Fields:
        return {"data": {"y": r.sample(setup["data"]["y"], len(setup["data"]["y"]))}}

    def logistic() -> Fields:
        return {"data": _straight(r), "training": {"rule": "logistic"}}

    deep = [6] * r.randint(4, 7)
    return {
        "one layer": (("not_separable", "linear_network"), network, one_layer),
        "identity": (("linear_network",), network, model(activation="identity")),
        "frozen bias": (("bias_frozen",), lambda: _unit(r), model(bias="frozen")),
        "other units": (("unscaled_inputs",), either, lambda setup: _in_other_units(r, setup)),
        "silenced": (("dead_units",), plain(activation="relu"), silenced),
        "large start": (("saturated_units",), plain(activation="tanh"), within(15, 50)),
        "deep sigmoids": (("vanishing_gradient",), plain(hidden=deep, activation="tanh"), model(activation="sigmoid")),
        "small start": (("small_start",), plain(hidden=r.choice([[6, 4], [6, 6, 6]])), within(1e-4, 0.01, 0.05)),
        "zeros": (("symmetric_start",), network, model(init="zeros")),
        "high rate": (("rate_too_high",), network, training(learning_rate=r.choice([3, 10, 100]))),
        "low rate": (("rate_too_low",), either, training(learning_rate=r.choice([1e-6, 1e-5, 1e-4, 3e-4]))),
        "penalty": (("penalty_too_strong",), network, training(**{r.choice(["l1", "l2"]): r.choice([0.1, 0.3, 1])})),
        "one unit": (("too_few_units",), plain(activation="tanh"), model(hidden=r.choice([[1], [1], [1, 4]]))),
        "other seed": (("local_minimum",), tight, lambda _: {"seed": r.randrange(1000)}),
        "target units": (("unscaled_targets",), standard_targets, lambda setup: _in_other_target_units(r, setup)),
        "table order": (("sorted_rows",), lambda: _one_row_a_step(r), training(order="given")),
        "last rows held out": (("unrepresentative_split",), lambda: _fairly_split(r), last_rows),
        "rare class": (("imbalanced_classes",), logistic, lambda _: _with_a_rare_class(r)),
        "shuffled labels": (("no_signal", "imbalanced_classes"), lambda: _unit(r), shuffled_labels),
        "no penalty": (("overfitting",), lambda: _few_noisy_points(r), training(l2=0)),
    }  # fmt: skip


def cases(seed: int, each: int) -> Iterator[Case]:
    """`each` broken runs for every fault, and as many healthy ones again."""
    random = Random(seed)
    for fault in _faults(random):
        found = 0
        while found < each:
            causes, healthy, breaking = _faults(random)[fault]
            group, epochs = int(fault in ("no penalty", "last rows held out")), random.choice([100, 200, 400])
            setup = healthy()
            broken, well = merged(setup, breaking(setup)), trained(setup, epochs)
            first, loss = well.history[0, 2], well.scores[0][group]
            has_learned = loss < (0.1 * first if not group else 0.7)
            if has_learned and trained(broken, epochs).scores[0][group] > max(2 * loss, 0.25 * min(first, 0.7)):
                found += 1
                yield Case(fault, causes, broken, epochs)
                kind = random.choice(["healthy", "healthy", "young", "noisy"]) if not group else "noisy"
                early = random.choice([2, 10, 30])
                yield Case(kind, (), _noisy(random) if kind == "noisy" else setup, early if kind == "young" else epochs)
