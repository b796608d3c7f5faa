"""Digits as someone might draw them on the pad. The shapes are model-drawn: they are nobody's handwriting."""

import numpy as np
from scipy.interpolate import make_interp_spline

# On a grid 6 wide and 10 high. A stroke is smooth between commas, and the pen lifts at a slash.
SHAPES = {
    0: ["3 0 .6 2 0 5 .6 8 3 10 5.4 8 6 5 5.4 2 3 0", "3.6 0 1 1.4 .2 6 2.4 10 5.2 8 5.8 3 4.4 .4 2.6 .8"],
    1: ["3 0 3 10", "1 2.6 3.6 0, 3.6 0 3.6 10", "1.2 2 3 0, 3 0 3 10 / .6 10 5.4 10"],
    2: ["0 2.4 1.2 .4 3.4 0 5.4 2 4.4 5 0 10, 0 10 6 10", ".6 1.6 3 0 5 2 3.6 6.4 1 9.8 0 8.8 1.6 8 4 9.4 6 9.8"],
    3: [
        ".4 1.2 3 0 5.2 2 4.4 4 2.2 4.8, 2.2 4.8 5 5.6 5.8 7.8 3 10 0 8.8",
        ".4 0 5.4 0, 5.4 0 2.2 4, 2.2 4 5.4 5.6 5.2 8.8 2.6 10 0 9",
    ],
    4: [
        "4.4 10 4.4 0, 4.4 0 0 6.8, 0 6.8 6 6.8",
        "1 0 .2 5.6, .2 5.6 6 5.6 / 4.6 0 4.6 10",
        "3 0 0 6.6, 0 6.6 6 6.4 / 4.2 3.4 3.8 10",
    ],
    5: [
        "5.6 0 1 0, 1 0 .6 4.4, .6 4.4 3.4 3.8 5.8 6.2 4.6 9.2 2.4 10 0 9",
        "1.2 0 .6 4, .6 4 4 4.2 5.4 7 3 10 .2 9.2 / 1.2 .2 6 0",
    ],
    6: ["5 .2 2.6 .6 .4 4 .4 8 3 10 5.6 8 4.8 5 2.4 4.8 .3 6.6", "3.8 0 1.2 3.4 .4 7.6 2.6 10 5.4 8.4 4.4 5.8 1 7.4"],
    7: ["0 0 6 0, 6 0 2 10", "0 .4 5.4 0, 5.4 0 2.6 10 / 1.4 5.2 6 5"],
    8: ["3 4.6 .6 2.4 3 0 5.4 2.2 3 4.6 .2 7.4 3 10 5.8 7.4 3 4.6", "5 1 2.6 0 .8 2 3 5 5 8 2.8 10 .8 8 3 4.6 5.2 1.4"],
    9: [
        "5.6 2.6 3.4 0 .4 1.6 1 4.6 3.6 5 5.6 2.6, 5.6 2.6 5.4 7 3.6 9.8 .8 9.4",
        "5.4 1 3 0 .4 2.4 2.2 4.8 5.4 2, 5.4 .8 5 10",
    ],
}


def _smooth(numbers):
    points = np.array(numbers.split(), dtype=float).reshape(-1, 2)
    along = np.r_[0, np.hypot(*np.diff(points, axis=0).T).cumsum()]
    spline = make_interp_spline(along, points, k=min(3, len(points) - 1))
    return spline(np.linspace(0, along[-1], 2 + int(2 * along[-1])))


def strokes_of(shape):
    return [np.concatenate([_smooth(part) for part in stroke.split(",")]) - [3, 5] for stroke in shape.split("/")]


def as_drawing(strokes):
    return "".join("M" + "L".join(f"{x:.0f} {y:.0f}" for x, y in stroke.clip(0, 200)) for stroke in strokes)


def plainly(digit, style=0, size=14, at=(100, 100)):
    return as_drawing([size * stroke + at for stroke in strokes_of(SHAPES[digit][style])])


def carelessly(strokes, random):
    """At any size and place, slanted, wider or slimmer, and with a wobble."""
    size, width, slant = random.uniform(7, 16), random.uniform(0.75, 1.3), random.uniform(-0.25, 0.1)
    at = 100 + random.uniform(-1, 1, 2) * (95 - 5.6 * size)
    phases = random.uniform(0, 2 * np.pi, 2)
    wobbly = [stroke + 0.25 * np.sin(0.7 * stroke[:, ::-1] + phases) for stroke in strokes]
    return as_drawing([size * stroke @ [[width, 0], [slant, 1]] + at for stroke in wobbly])


def many(each, seed=0):
    """Pairs of a digit and a drawing of it."""
    random = np.random.default_rng(seed)
    return [
        (digit, carelessly(strokes_of(shapes[turn % len(shapes)]), random))
        for digit, shapes in SHAPES.items()
        for turn in range(each)
    ]
