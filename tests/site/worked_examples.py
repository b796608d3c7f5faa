"""Requests to POST /train whose answers a student may check by hand, or compare between two computers."""

GATE = [[0, 0], [0, 1], [1, 0], [1, 1]]
PERCEPTRON = {"rule": "perceptron", "learning_rate": 0.1}
TIED = {"layers": [{"weights": [[0.1, 0.2]], "bias": [-0.3]}]}

EXACT = {
    "and": {"data": {"x": GATE, "y": [0, 0, 0, 1]}, "training": PERCEPTRON, "epochs": 20},
    "xor cycles": {"data": {"x": GATE, "y": [0, 1, 1, 0]}, "training": PERCEPTRON, "epochs": 20},
    "a decimal tie": {"data": {"x": GATE, "y": [0, 1, 1, 1]}, "model": TIED, "training": PERCEPTRON, "epochs": 20},
    "iris": {"data": {"name": "iris"}, "model": {"hidden": []}, "training": PERCEPTRON, "epochs": 10},
}
TO_NINE_PLACES = {
    "delta rule": {"data": {"x": GATE, "y": [0, 0, 0, 1]}, "training": {"rule": "delta"}, "epochs": 30},
    "backpropagation": {
        "data": {"x": GATE, "y": [0, 1, 1, 0]},
        "model": {"hidden": [2], "activation": "sigmoid"},
        "epochs": 200,
    },
    "2-4-2-1": {"data": {"name": "circle"}, "model": {"hidden": [4, 2]}, "epochs": 30},
    "digits": {"data": {"name": "digits"}, "model": {"hidden": [8]}, "epochs": 1},
    "adam": {"data": {"name": "circle"}, "model": {"hidden": [4]}, "training": {"optimizer": "adam"}, "epochs": 5},
    "regression": {"data": {"name": "wave"}, "model": {"hidden": [6]}, "epochs": 30},
}


def numbers_in(value, path=""):
    """A reply's numbers by their paths, since `pytest.approx` does not look inside nested lists."""
    if not isinstance(value, dict | list):
        return {path: value} if type(value) in (int, float) else {}
    parts = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf: number for name, part in parts for leaf, number in numbers_in(part, f"{path}/{name}").items()}
