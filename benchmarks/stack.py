"""Forty 2-4-2-1 networks at batch 10: one stack against a loop over scikit-learn's MLPClassifier."""

import warnings
from time import process_time

from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from threadpoolctl import threadpool_limits

from app.experiments.starts.study import many_starts
from app.runs.planning import plan_of
from app.runs.points import dataset_of
from app.runs.setup import Setup
from benchmarks._size import sized

NETWORKS, EPOCHS, REPEATS = sized((40, 200, 3), (2, 3, 1))
# A loop's time is in proportion to its length, so only this many of its turns are timed.
LOOPED = 8
SETUP = {
    "data": {"name": "circle", "points": 200},
    "model": {"hidden": [4, 2]},
    "training": {"learning_rate": 0.03, "batch_size": 10},
}


def measure() -> dict[str, float]:
    """The stack's time includes setting it up and scoring its curves."""
    setup = Setup.read(SETUP)
    dataset = dataset_of(setup.data)
    plan = plan_of(setup.settings(), dataset)
    stacked = []
    with threadpool_limits(1), warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for _ in range(REPEATS):
            started = process_time()
            many_starts(plan, NETWORKS, EPOCHS).lockstep.advance(float("inf"))
            stacked.append(process_time() - started)
        started = process_time()
        for seed in range(LOOPED):
            MLPClassifier(
                (4, 2),
                "tanh",
                solver="sgd",
                alpha=0,
                batch_size=10,
                learning_rate_init=0.03,
                momentum=0,
                max_iter=EPOCHS,
                n_iter_no_change=EPOCHS,
                random_state=seed,
            ).fit(dataset.x, dataset.labels)
        looped = (process_time() - started) * NETWORKS / LOOPED
    return {"stack_seconds": min(stacked), "scikit_learn_seconds": looped, "times_as_fast": looped / min(stacked)}


if __name__ == "__main__":
    for name, value in measure().items():
        print(f"{name}: {value:.3g}")
