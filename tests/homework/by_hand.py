"""A student who works a paper from its JSON alone, with plain Python and none of Halfplane's code."""

from math import exp, tanh

FUNCTIONS = {"identity": lambda z: z, "sigmoid": lambda z: 1 / (1 + exp(-z)), "tanh": tanh, "relu": lambda z: max(z, 0)}
SLOPES = {
    "identity": lambda a: 1,
    "sigmoid": lambda a: a * (1 - a),
    "tanh": lambda a: 1 - a * a,
    "relu": lambda a: a > 0,
}


def work(problem, write=lambda cell, value: value, habit=None):
    """From each cell's id to its number. They carry on from whatever `write` gives. `habit` is a usual slip."""
    setup, answers = problem["setup"], {}
    model, training, data = setup["model"], setup["training"], setup["data"]
    layers = [[[*w, b] for w, b in zip(layer["weights"], layer["bias"], strict=True)] for layer in model["layers"]]
    names, rate, batch = (
        [model["activation"]] * len(model["hidden"]) + [model["output"]],
        training["learning_rate"],
        training["batch_size"],
    )
    cells = {
        (cell["step"], cell["quantity"], cell["layer"], cell["unit"], cell.get("column", cell.get("row"))): cell
        for cell in problem["cells"]
    }

    def note(value, *where):
        if where not in cells:
            return value
        cell = cells[where]
        sign = -1 if problem["bias"] == "theta" and cell.get("column") == len(layers[cell["layer"]][0]) - 1 else 1
        answers[cell["id"]] = write(cell, sign * value)
        return sign * answers[cell["id"]]

    def activate(name, z, y):
        if name != "step":
            return FUNCTIONS[name](z)
        fires_at_a_tie = {"fires": True, "silent": False, "mistake": y != 1}[model["tie"]] != (habit == "other_tie")
        return 1 if z > 0 or (z == 0 and fires_at_a_tie) else data["classes"][0]

    for step in range(1, problem["steps"] + 1):
        sums = [[[0.0] * len(unit) for unit in layer] for layer in layers]
        for row in ((step - 1) * batch + position for position in range(batch)):
            row %= len(data["x"])
            reads, y = [[*data["x"][row], 1]], data["y"][row]
            for k, layer in enumerate(layers):
                zs = [sum(w * x for w, x in zip(unit, reads[k], strict=True)) for unit in layer]
                zs = [z - unit[-1] * (habit == "bias_forgotten") for z, unit in zip(zs, layer, strict=True)]
                zs = [note(round(z, 10), step, "z", k, j, row) for j, z in enumerate(zs)]
                reads.append([*(note(activate(names[k], z, y), step, "a", k, j, row) for j, z in enumerate(zs)), 1])
            a = reads[-1][0]
            if names[-1] == "step":
                deltas = [(a - y) / (1 - data["classes"][0])]
            elif training["loss"] == "cross_entropy":
                deltas = [a - max(y, 0)]
            else:
                slope = 1 if habit == "slope_left_out" else SLOPES[names[-1]](a)
                deltas = [(a - y) * slope * (2 if training["loss"] == "mse" else 1)]
            for k in reversed(range(len(layers))):
                deltas = [note(delta, step, "delta", k, j, row) for j, delta in enumerate(deltas)]
                for j, delta in enumerate(deltas):
                    sums[k][j] = [total + delta * x for total, x in zip(sums[k][j], reads[k], strict=True)]
                if k:
                    early = rate * deltas[0] * (habit == "updated_too_early")
                    pairs = zip(layers[k][0][:-1], reads[k][:-1], strict=True)
                    deltas = [SLOPES[names[k - 1]](h) * (w - early * h) * deltas[0] for w, h in pairs]
        for k, layer in enumerate(layers):
            for j, unit in enumerate(layer):
                for i, w in enumerate(unit):
                    g = note(
                        sums[k][j][i] / (batch if training["reduction"] == "mean" else 1), step, "gradient", k, j, i
                    )
                    unit[i] = note(
                        round(w + rate * g * (1 if habit == "wrong_sign" else -1), 12), step, "weight", k, j, i
                    )
    return answers


def typed(answers):
    return {cell: repr(float(value)) for cell, value in answers.items()}
