"""From a run to its diagnosis: go through the suspects, the likeliest first, until a cure works."""

from collections.abc import Iterable, Iterator
from itertools import combinations, takewhile
from typing import NamedTuple

from app.diagnosis import cures
from app.diagnosis.causes.model import conflicting_points
from app.diagnosis.causes.order import suspects_of, with_the_shape
from app.diagnosis.causes.suspect import Cause, Suspect
from app.diagnosis.cures import Changes, Cure
from app.diagnosis.symptoms import Symptoms
from app.diagnosis.trials import Grade, Trial, Trials
from app.numerals import counted, show
from app.runs.moment import Moment

# Before this many epochs, being slow is no fault.
_YOUNG = 20
# A run that will get there by itself is told only of a cure that is this many times as quick.
_MUCH_SOONER = 4


class Finding(NamedTuple):
    cause: Cause
    title: str
    evidence: str
    outcome: str  # What the cure did or, without one, that nothing helped.
    action: str = ""
    changes: Changes = {}  # noqa: RUF012
    epochs: int = 0  # When, from the start, the cure did that.

    @property
    def message(self) -> str:
        return f"{self.title}. {self.evidence} {f'{self.action}: ' if self.action else ''}{self.outcome}"


def diagnose(moment: Moment, deadline: float) -> list[Finding]:
    """The likeliest cause first. Empty if all is well, or it is too soon to tell."""
    symptoms = Symptoms(moment)
    if not symptoms.trouble:
        return []
    if proof := conflicting_points(symptoms):
        return [Finding("conflicting_points", "Points that disagree", proof, "No way of training can mend that.")]
    trials, suspects = Trials(symptoms, deadline), suspects_of(symptoms)
    to_try: Iterable[Suspect] = with_the_shape(symptoms, suspects)
    is_stuck = False
    if symptoms.trouble == "underfitting":
        later = trials.left_alone()
        is_stuck = later is not None and not trials.ran_out_of_time
        if later and trials.is_recovery(later):
            return _short_cuts(symptoms, suspects, trials)
        if later is None or (symptoms.age < _YOUNG and moment.progress.status == "running"):
            to_try = suspects = [suspect for suspect in suspects if suspect.is_evident]
    return (
        _cured(symptoms, to_try, trials)
        or _cured_together(symptoms, suspects, trials)
        or _uncured(symptoms, suspects, trials, is_stuck)
    )


def _best_trial(suspect: Suspect, trials: Trials) -> Trial | None:
    """The first cure that works, or else the one that helps most."""
    helpful = []
    for option in suspect.cures:
        trial = trials.best_of(option if isinstance(option, list) else [option], is_a_long_shot=not suspect.is_evident)
        if trial and trial.grade == Grade.CURES:
            return trial
        if trial and trial.grade:
            helpful.append(trial)
    score = "validation_loss" if suspect.cause == "overfitting" else "unexplained"
    return min(helpful, key=lambda trial: (-trial.grade, getattr(trial.fit, score)), default=None)


def _short_cuts(symptoms: Symptoms, suspects: list[Suspect], trials: Trials) -> list[Finding]:
    if symptoms.age < _YOUNG:
        return []
    trials.epochs = symptoms.age // _MUCH_SOONER
    for suspect in suspects:
        is_about_the_set_up = suspect.is_evident or suspect.cause == "unscaled_inputs"
        if is_about_the_set_up and (trial := _best_trial(suspect, trials)) and trial.grade == Grade.CURES:
            return [_finding(symptoms, suspect, trial)]
    return []


def _cured(symptoms: Symptoms, to_try: Iterable[Suspect], trials: Trials) -> list[Finding]:
    """An evident cause needs only a cure that helps. Among the others, the one whose cure does best is named."""
    helped: list[tuple[Suspect, Trial]] = []
    for suspect in (rest := iter(to_try)):
        if symptoms.was_edited:
            suspect = suspect._replace(cures=[cures.start_again(symptoms.plan), *suspect.cures])
        if trial := _best_trial(suspect, trials):
            if suspect.is_evident:
                return [_finding(symptoms, suspect, trial), *_also(symptoms, rest, trials)]
            if trial.grade >= Grade.CURES_LATE:
                return [_finding(symptoms, suspect, trial)]
            helped.append((suspect, trial))
    return [_finding(symptoms, *pair) for pair in helped[:1]]


def _also(symptoms: Symptoms, suspects: Iterable[Suspect], trials: Trials) -> Iterator[Finding]:
    """Later causes that are evident too, if their smallest cure works."""
    trials.hurry()
    for suspect in takewhile(lambda suspect: suspect.is_evident, suspects):
        if trial := _best_trial(suspect._replace(cures=suspect.cures[:1]), trials):
            yield _finding(symptoms, suspect, trial)


def _cured_together(symptoms: Symptoms, suspects: list[Suspect], trials: Trials) -> list[Finding]:
    """Two faults at once: an evident one, and another."""
    singles = [(suspect, suspect.cures[0]) for suspect in suspects if suspect.cures]
    for (one, cure), (other, second) in combinations(singles, 2):
        if one.is_evident and one.cause != other.cause and isinstance(cure, Cure) and isinstance(second, Cure):
            trial = trials.best_of([cure.along_with(second)])
            if trial and trial.grade:
                return [_finding(symptoms, suspect, trial) for suspect in (one, other)]
    return []


def _uncured(symptoms: Symptoms, suspects: list[Suspect], trials: Trials, is_stuck: bool) -> list[Finding]:
    """Evident causes are still named. Without one, only a run that is stuck far from a good fit is spoken of."""
    if trials.ran_out_of_time:
        outcome = "Time ran out before a cure was found."
    elif trials.count == 1:
        outcome = "The one change that was tried did not help."
    elif trials.count:
        outcome = f"None of the {trials.count} changes that were tried helped."
    else:
        outcome = "A run of this size is too slow to try a cure on."
    if evident := [suspect for suspect in suspects if suspect.is_evident and not suspect.needs_a_cure]:
        return [Finding(suspect.cause, suspect.title, suspect.evidence, outcome) for suspect in evident]
    fit = symptoms.fit
    if is_stuck and trials.count and fit.unexplained > symptoms.standard.noise.unexplained + 0.4:
        constant = show(symptoms.standard.constant_loss, 3)
        evidence = f"The loss is {show(fit.loss, 3)}, where one answer for every point would give {constant}."
        return [Finding("unexplained", "Stuck, and no cause was found", evidence, outcome)]
    return []


def _finding(symptoms: Symptoms, suspect: Suspect, trial: Trial) -> Finding:
    cure, fit = trial.cure.trimmed(symptoms.plan), trial.fit
    if symptoms.trouble == "overfitting":
        result = f"a held-out loss of {show(fit.validation_loss, 3)}"
    elif symptoms.plan.dataset.classes and fit.error < symptoms.fit.error:
        result = f"{round(fit.error * symptoms.plan.task.examples.training_count):,} wrong"
    else:
        result = f"a loss of {show(fit.loss, 3)}"
    outcome = f"{result} after {counted(trial.epoch, 'epoch')}."
    action = cure.action[0].upper() + cure.action[1:]
    return Finding(suspect.cause, suspect.title, suspect.evidence, outcome, action, cure.changes, trial.epoch)
