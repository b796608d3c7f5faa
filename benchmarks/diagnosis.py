"""How often diagnosis is right, and how long it takes. `python -m benchmarks.diagnosis [SEED [EACH]]`

A cure holds if, trained afresh for the run's own epochs, it cuts the loss by 40%, in the targets' own units. Where
there is nothing to learn, or no change can mend a rare class, it is right to offer none.
"""

import sys
from collections import Counter
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

from app.base.deadlines import NEVER
from app.diagnosis.search import diagnose
from app.runs.moment import Moment
from benchmarks._diagnosis_cases import cases, merged, trained
from benchmarks._size import sized


def _loss(moment: Moment, group: int) -> float:
    scaling = moment.plan.dataset.target_scaling
    return float(moment.scores[0][group] * (1 if scaling is None else scaling[1, 0] ** 2))


def measure(seed: int = 100, each: int = sized(6, 1)) -> dict[str, float]:
    tally: Counter[str] = Counter()
    seconds: dict[str, list[float]] = {"broken": [], "healthy": []}
    for case in list(cases(seed, each))[:: sized(1, 13)]:
        moment, started = trained(case.setup, case.epochs), process_time()
        findings = diagnose(moment, NEVER)
        seconds["broken" if case.causes else "healthy"].append(process_time() - started)
        is_right = findings[0].cause in case.causes if findings else not case.causes
        holds = not findings
        if findings and case.causes:
            group = int(findings[0].cause in ("overfitting", "unrepresentative_split"))
            after = trained(merged(case.setup, findings[0].changes), case.epochs)
            is_incurable = case.fault in ("rare class", "shuffled labels")
            holds = not findings[0].changes if is_incurable else _loss(after, group) <= 0.6 * _loss(moment, group)
        tally.update(right_causes=is_right and bool(case.causes), false_alarms=not is_right and not case.causes)
        tally.update(cures_that_hold=bool(findings and holds))
        if not (is_right and holds):
            setup = case.setup | {"data": {k: v for k, v in case.setup["data"].items() if not isinstance(v, list)}}
            print(f"{case.fault}, {case.epochs} epochs: {setup}\n  {findings[0].message if findings else 'Nothing.'}")
    return {
        "broken_runs": len(seconds["broken"]),
        "healthy_runs": len(seconds["healthy"]),
        **{name: int(count) for name, count in tally.items()},
        **{
            f"{kind}_seconds_{name}": float(np.percentile(times, share))
            for kind, times in seconds.items()
            for name, share in (("median", 50), ("p90", 90), ("most", 100))
        },
    }


if __name__ == "__main__":
    with threadpool_limits(1):
        for name, value in measure(*map(int, sys.argv[1:])).items():
            print(f"{name}: {value:.3g}")
