"""POST /resample's work for 1,000 perceptrons on random lines, at 10 and at 100 points."""

from statistics import mean
from time import perf_counter

from threadpoolctl import threadpool_limits

from app.experiments.resampling.api import Resampling, resample
from benchmarks._size import sized

SETUP = {"training": {"order": "random_mistake"}, "epochs": 10_000, "count": sized(1000, 3)}


def measure(points: int) -> dict[str, float]:
    question = Resampling.read(SETUP | {"data": {"name": "random_line", "points": points}})
    with threadpool_limits(1):
        started = perf_counter()
        results = resample(question).results
        seconds = perf_counter() - started
    return {
        "seconds": seconds,
        "share_converged": mean(one.status == "converged" for one in results),
        "mean_updates": mean(one.updates for one in results),
        "mean_true_error": mean(one.true_error for one in results),
    }


if __name__ == "__main__":
    for points in (10, 100):
        for name, value in measure(points).items():
            print(f"{name}_at_{points}_points: {value:.3g}")
