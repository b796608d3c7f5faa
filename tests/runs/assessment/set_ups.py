"""Seeded set-ups of the kinds that students make, healthy or not."""

import numpy as np


def _points(rng, kind):
    rows = int(rng.integers(3, 9) if kind == "tiny" else rng.integers(24, 70))
    x = rng.normal(size=(rows, 2)).round(0 if kind == "tiny" else 2)
    noise = rng.normal(size=rows) * rng.choice([1, 2, 20] if kind == "noisy" else [0, 0.3])
    signal = [x[:, 0] + x[:, 1], x[:, 0] * x[:, 1], x[:, 0] - 1.2][rng.integers(3)] + noise
    data = {"x": (x * 100 + 500 if kind == "unscaled" else x).tolist()}
    if kind == "stopped" or rng.random() < 0.7:
        data["validation"] = list(range(3, rows, 2)) or [2]
    if rng.random() < 0.25:
        size = rng.choice([1e-3, 1, 1e3] if kind == "unscaled" else [1])
        return data | {"targets": (size * signal[:, None]).tolist(), "target_scale": rng.choice(["none", "standard"])}
    y = np.digitize(signal, [-0.5, 0.5] if rng.random() < 0.2 and kind != "tiny" else [0])
    y[:2] = 0, 1
    return data | {"y": y.tolist()}


KINDS = ("tiny", "noisy", "unscaled", "diverging", "stopped", "perceptron", "perceptron")


def set_up(seed):
    """Its fields, and how many epochs to train it for."""
    rng, kind = np.random.default_rng(seed), KINDS[seed % len(KINDS)]

    def one_of(*options):
        return options[rng.integers(len(options))]

    data = _points(rng, one_of("tiny", "clean", "clean", "noisy") if kind == "perceptron" else kind)
    if "y" in data and (kind == "perceptron" or (kind == "tiny" and rng.random() < 0.4)):
        model = {"bias": one_of("learned", "learned", "frozen"), "tie": one_of("fires", "silent")}
        training = {"keep": one_of("last", "average", "best"), "multiclass": one_of("one_vs_rest", "argmax")}
        if rng.random() < 0.1:
            data |= {"y": [1] * len(data["y"]), "classes": [0, 1]}
        return {"data": data, "model": model, "training": training, "seed": seed}, one_of(1, 3, 40)
    model = {"hidden": one_of([], [1], [8], [8]), "activation": one_of("tanh", "relu")}
    training = {"optimizer": "adam", "learning_rate": one_of(0.003, 0.1, 0.1), "batch_size": "all"}
    if kind == "diverging":
        training = {"learning_rate": one_of(1, 3, 30), "batch_size": one_of(8, "all")}
    elif kind == "unscaled":
        training = {"learning_rate": one_of(1e-6, 0.01), "batch_size": "all"}
    elif kind == "stopped":
        training |= one_of({"patience": 5}, {"patience": 30}, {"stop_epoch": 20}, {"stop_loss": 0.3})
    if not model["hidden"]:
        model, training["rule"] = {}, one_of("delta", "logistic") if "y" in data else "delta"
    elif "targets" in data and rng.random() < 0.3:
        model["output"] = "relu"
    training["l2"] = one_of(0, 0, 0, 0.01, 0.3)
    return {"data": data, "model": model, "training": training, "seed": seed}, one_of(3, 60, 150)
