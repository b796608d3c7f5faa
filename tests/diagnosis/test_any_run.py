from contextlib import suppress
from random import Random
from time import monotonic

from app.base.errors import Refusal
from app.diagnosis.cures import cured
from app.diagnosis.search import diagnose
from tests.playground.test_any_setup import a_setup
from tests.runs.making import trained


def test_extreme_runs_get_finite_evidence_and_valid_cures():
    findings = []
    for seed in range(80):
        moment = None
        with suppress(Refusal):
            moment = trained(5, **a_setup(Random(seed), 2))
        for finding in diagnose(moment, monotonic() + 0.01) if moment else []:
            findings.append(finding)
            assert not {"nan", "inf"} & set(finding.message.replace(".", " ").replace("%", " ").split())
            cured(moment.plan, finding.changes).starting_params()
    assert len({finding.cause for finding in findings}) >= 4
