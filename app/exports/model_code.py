"""The trained model as a short Python file that needs only numpy. Users' names enter it only through `repr`."""

from inspect import getsource

from app.base.numerals import counted
from app.data.dataset import symbols
from app.data.features import Features
from app.engine.activations import ACTIVATIONS, NEGLIGIBLE
from app.engine.network import Network
from app.exports.notebook import literals
from app.exports.predicting import example_row
from app.exports.row_reader import columns_literal, row_reader
from app.runs.moment import Moment
from app.runs.planning import Plan

_SETTLED_SUM = f'''def settled_sum(a, weights, bias):
    """The net input of step units. A sum that is 0 by hand, such as 0.1 + 0.2 - 0.3, counts as exactly 0."""
    z = a @ weights.T + bias
    return np.where(abs(z) <= {NEGLIGIBLE} * (abs(a) @ abs(weights).T + abs(bias)), 0.0, z)'''
_SETTLED_SCORES = f'''def settled_scores(a, weights, bias):
    """The net input of units that compete. Those that tie by hand come out exactly equal."""
    z = settled_sum(a, weights, bias)
    largest, terms = z.max(axis=1, keepdims=True), (abs(a) @ abs(weights).T + abs(bias)).max(axis=1, keepdims=True)
    return np.where(largest - z <= {NEGLIGIBLE} * terms, largest, z)'''
_KEPT = {"last": "", "average": ", with the averaged weights", "best": ", with the pocket's weights"}
_READ_NUMBERS = [
    "    x = np.atleast_2d(np.asarray(x, dtype=float))",
    "    if x.shape[1] != len(COLUMNS) or not np.isfinite(x).all():",
    '        raise ValueError(f"Each row needs a number for each of {COLUMNS}")',
]


def model_code(moment: Moment) -> str:
    network = moment.plan.network
    blocks = [
        _heading(moment),
        "import numpy as np",
        _constants(moment),
        *(_source_of(name) for name in dict.fromkeys(network.activations) if name != "step"),
        *([_SETTLED_SUM] if "step" in network.activations or moment.plan.is_one_line else []),
        *([_SETTLED_SCORES] if network.argmax else []),
        _inputs(moment),
        _net_input(moment.plan),
        _outputs(moment.plan),
        _predict(moment),
        *([_row_reader(moment.plan)] if _reads_cells(moment.plan) else []),
    ]
    return "\n\n\n".join(blocks) + "\n"


def _source_of(activation: str) -> str:
    """The engine's own function. There an example is a column, and here it is a row."""
    return (
        getsource(ACTIVATIONS[activation].function).replace("Floats", "np.ndarray").replace("axis=-2", "axis=1").strip()
    )


def _reads_cells(plan: Plan) -> bool:
    """Whether its file had more than plain numbers, or columns that a program would give by name."""
    data, columns = plan.settings.data, plan.dataset.columns
    return bool(data.words or data.fill or data.notation) or not (plan.image or columns == symbols(len(columns)))


def _heading(moment: Moment) -> str:
    plan, example = moment.plan, example_row(moment.plan)
    shape = "-".join(map(str, [plan.network.inputs, *plan.network.hidden, plan.network.outputs]))
    if _reads_cells(plan):
        usage = (
            "Give rows as the file had them, unscaled and with any words as words: predict([EXAMPLE])\n"
            "A row is a list in the order of FILE_COLUMNS, or a dict by their names. A pandas DataFrame works too."
        )
    else:
        call = f"predict([{example if len(example) <= 8 else 'row'}])"
        usage = f"Give rows of unscaled numbers in the order of COLUMNS: {call}"
    trained = counted(moment.progress.epoch, "epoch") + _KEPT[plan.recipe.keep]
    return f'"""A {shape} model from Halfplane, after {trained}.\n\n{usage}\n"""'


def _row_reader(plan: Plan) -> str:
    return (
        f"# The model ends here. The rest turns a row of its file into numbers.\n\n{row_reader(plan)}\n\n\n"
        f"FILE_COLUMNS = {columns_literal(plan, 'COLUMNS')}\nEXAMPLE = {example_row(plan)!r}"
    )


def _constants(moment: Moment) -> str:
    dataset = moment.plan.dataset
    lines = [f"COLUMNS = {list(dataset.columns)!r}"]
    if dataset.classes:
        lines.append(f"CLASSES = {list(dataset.classes)!r}")
    if dataset.is_scaled:
        lines += [f"MEAN = {literals.by_column(dataset.mean)}", f"DEVIATION = {literals.by_column(dataset.deviation)}"]
    if dataset.target_scaling is not None:
        mean, deviation = dataset.target_scaling.tolist()
        lines += [f"TARGET_MEAN = np.array({mean})", f"TARGET_DEVIATION = np.array({deviation})"]
    lines += ["", "# For each layer: a row of weights for each unit, then the units' biases.", "LAYERS = ["]
    for layer in moment.plan.network.layers(moment.drawn_params):
        rows = [f"            {row}," for row in (layer[:, :-1] + 0.0).tolist()]
        bias = (layer[:, -1] + 0.0).tolist()
        lines += ["    (", "        np.array([", *rows, "        ]),", f"        np.array({bias}),", "    ),"]
    return "\n".join([*lines, "]"])


def _inputs(moment: Moment) -> str:
    lines = [
        "def inputs(x):",
        '    """What the first layer reads, a row for each row of x."""',
        *(["    x = table_of(x, FILE_COLUMNS)"] if _reads_cells(moment.plan) else _READ_NUMBERS),
    ]
    if moment.plan.dataset.is_scaled:
        lines.append("    x = (x - MEAN) / DEVIATION")
    return "\n".join([*lines, *_features(moment.plan.features)])


def _features(features: Features) -> list[str]:
    if features.are_plain:
        return ["    return x"]
    sines = [f"np.sin(x[:, {features.sines}])"] if features.sines else []
    if not features.terms:
        return [f"    return {sines[0]}"]
    return [
        f"    terms = {[list(term) for term in features.terms]}  # The columns to multiply.",
        f"    return np.column_stack([{', '.join(['*(x[:, term].prod(axis=1) for term in terms)', *sines])}])",
    ]


def _sum(plan: Plan, layer: int) -> str:
    if plan.network.argmax and layer == len(plan.network.hidden):
        return f"settled_scores(a, *LAYERS[{layer}])"
    meets_ties = plan.network.activations[layer] == "step" or plan.is_one_line
    return f"settled_sum(a, *LAYERS[{layer}])" if meets_ties else f"a @ LAYERS[{layer}][0].T + LAYERS[{layer}][1]"


def _activated(network: Network, layer: int, z: str) -> str:
    if (name := network.activations[layer]) != "step":
        return f"{name}({z})"
    if network.argmax and layer == len(network.hidden):
        return f"np.where(np.arange({network.outputs}) == {z}.argmax(axis=1)[:, None], 1.0, {network.off})"
    return f"np.where({z} {'>=' if network.tie == 'fires' else '>'} 0, 1.0, {network.activation(layer).range[0]})"


def _net_input(plan: Plan) -> str:
    network = plan.network
    lines = ["def net_input(x):", '    """z of the last layer: (rows, outputs)."""']
    lines.append("    a = raw = inputs(x)" if network.skip and network.hidden else "    a = inputs(x)")
    for layer in range(len(network.hidden)):
        lines.append(f"    a = {_activated(network, layer, _sum(plan, layer))}")
        if network.skip:
            lines.append("    a = np.hstack([a, raw])  # Later layers also read the inputs.")
    return "\n".join([*lines, f"    return {_sum(plan, len(network.hidden))}"])


def _outputs(plan: Plan) -> str:
    network = plan.network
    what, outputs = (
        f"The {'argmax' if network.argmax else network.output} of z",
        _activated(network, len(network.hidden), "net_input(x)"),
    )
    if plan.dataset.target_scaling is not None:
        what, outputs = f"{what}, in the targets' own units", f"{outputs} * TARGET_DEVIATION + TARGET_MEAN"
    return f'def outputs(x):\n    """{what}: (rows, outputs)."""\n    return {outputs}'


def _predict(moment: Moment) -> str:
    network = moment.plan.network
    if not moment.plan.dataset.classes:
        return 'def predict(x):\n    """The predicted targets: (rows, outputs)."""\n    return outputs(x)'
    if network.outputs > 1 and network.output == "step" and not network.argmax:
        chosen = f"[np.argmax(z >= z.max() - {100 * NEGLIGIBLE:g} * abs(z.max())) for z in net_input(x)]"
        chosen += "  # Of units that tie, the first wins."
    elif network.outputs > 1:
        chosen = "net_input(x).argmax(axis=1)"
    elif network.output == "step" and network.tie != "fires":
        chosen = "net_input(x)[:, 0] > 0"
    else:
        chosen = f"net_input(x)[:, 0] >= {network.cut * (1 - NEGLIGIBLE) or 0}"
        chosen += "  # Halfway between the targets, less a rounding error." if network.cut else ""
    lines = ["def predict(x):", '    """The class of each row."""', f"    chosen = {chosen}"]
    return "\n".join([*lines, "    return [CLASSES[int(index)] for index in chosen]"])
