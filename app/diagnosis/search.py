"""From a run to its diagnosis: go through the suspects, the likeliest first, until a cure works."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from app.base.numerals import counted, percent, show
from app.diagnosis import cures
from app.diagnosis.causes.order import suspects_of, with_the_shape
from app.diagnosis.causes.rate import lower_rates
from app.diagnosis.causes.rows import conflicting_points, is_held_back_by_sorted_rows, no_signal
from app.diagnosis.causes.suspect import Cause, Suspect
from app.diagnosis.cures import Changes, Cure
from app.diagnosis.grades import Grade, has_other_units
from app.diagnosis.symptoms import Symptoms
from app.diagnosis.trials import Trial, Trials
from app.runs.moment import Moment

# Before this many epochs, being slow is no fault.
_YOUNG = 20
# A run that will get there by itself is told only of a cure that is this many times as quick.
_MUCH_SOONER = 4


class FoundCause(NamedTuple):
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


def is_worth_a_look(symptoms: Symptoms) -> bool:
    """Overfitting that is mild, or a perceptron's, needs no cure, but an unfair split or noise can lie behind it."""
    if symptoms.trouble or (symptoms.learning.overfitting and not symptoms.plan.obstacle):
        return True
    return symptoms.curves.age >= _YOUNG and is_held_back_by_sorted_rows(symptoms)


def diagnose(moment: Moment, deadline: float) -> list[FoundCause]:
    """The likeliest cause first. Empty if all is well, or it is too soon to tell."""
    symptoms = Symptoms(moment)
    if not is_worth_a_look(symptoms):
        return []
    if proof := conflicting_points(symptoms):
        return [FoundCause("conflicting_points", "Points that disagree", proof, "No way of training can change that.")]
    trials, suspects = Trials(symptoms, deadline), suspects_of(symptoms)
    if symptoms.learning.overfitting and (findings := _nothing_to_overfit(symptoms, suspects)):
        return findings
    is_stuck, is_too_soon = False, False
    if symptoms.trouble == "underfitting":
        later = trials.left_alone()
        is_stuck = later is not None and not trials.ran_out_of_time
        if later and trials.is_recovery(later):
            return _short_cuts(symptoms, suspects, trials)
        is_too_soon = later is None or (symptoms.curves.age < _YOUNG and moment.progress.status == "running")
    evident = [suspect for suspect in suspects if suspect.is_evident]
    suspects = evident if is_too_soon else suspects
    return (
        _evident_and_cured(symptoms, evident, trials)
        or ([] if is_too_soon else _convicted_by_a_cure(symptoms, suspects, trials))
        or _cured_together(symptoms, suspects, trials)
        or _steadied(symptoms, suspects, trials)
        or _uncured(symptoms, evident, trials, is_stuck)
    )


def _nothing_to_overfit(symptoms: Symptoms, suspects: list[Suspect]) -> list[FoundCause]:
    """Where no epoch beat one fixed answer on the held-out rows, a penalty could only hide that nothing was learned."""
    has_learned = symptoms.curves.validation.min() < 0.9 * symptoms.standard.constant_loss
    is_unfair = any(suspect.cause == "unrepresentative_split" for suspect in suspects)
    if has_learned or is_unfair or not (suspect := no_signal(symptoms)):
        return []
    outcome = "No epoch's held-out loss was clearly below that of one answer for every point."
    return [FoundCause(suspect.cause, suspect.title, suspect.evidence, outcome)]


def _best_trial(suspect: Suspect, trials: Trials) -> Trial | None:
    """The first cure that works, or else the one that helps most."""
    helpful = []
    for option in suspect.cures:
        stack = option if isinstance(option, list) else [option]
        trial = trials.best_of(stack, suspect.aim, is_a_long_shot=not suspect.is_evident)
        if trial and trial.grade == Grade.CURES:
            return trial
        if trial and trial.grade:
            helpful.append(trial)
    score = "unexplained" if suspect.aim == "fit" else "validation_loss"
    return min(helpful, key=lambda trial: (-trial.grade, getattr(trial.fit, score)), default=None)


def _short_cuts(symptoms: Symptoms, suspects: list[Suspect], trials: Trials) -> list[FoundCause]:
    if symptoms.curves.age < _YOUNG:
        return []
    trials.epochs = symptoms.curves.age // _MUCH_SOONER
    for suspect in suspects:
        is_about_the_set_up = suspect.is_evident or suspect.cause in ("unscaled_inputs", "unscaled_targets")
        if is_about_the_set_up and (trial := _best_trial(suspect, trials)) and trial.grade == Grade.CURES:
            return [_finding(symptoms, suspect, trial)]
    return []


def _from_the_start_too(symptoms: Symptoms, suspect: Suspect) -> Suspect:
    """The damage may have been done under settings that have since been changed."""
    if not symptoms.was_edited or suspect.aim == "fair_split":
        return suspect
    return suspect._replace(cures=[cures.start_again(symptoms.plan), *suspect.cures])


def _evident_and_cured(symptoms: Symptoms, evident: list[Suspect], trials: Trials) -> list[FoundCause]:
    """An evident cause needs only a cure that helps, unless two such cures together do the whole job."""
    for place, suspect in enumerate(evident):
        if trial := _best_trial(_from_the_start_too(symptoms, suspect), trials):
            if trial.grade == Grade.HELPS and (both := _cured_together(symptoms, evident, trials, Grade.CURES_LATE)):
                return both
            return [_finding(symptoms, suspect, trial), *_also(symptoms, evident[place + 1 :], trials)]
    return _cured_together(symptoms, evident, trials)


def _also(symptoms: Symptoms, evident: list[Suspect], trials: Trials) -> Iterator[FoundCause]:
    """Later causes that are evident too, if their smallest cure works."""
    trials.hurry()
    for suspect in evident:
        trial = _best_trial(suspect._replace(cures=suspect.cures[:1]), trials)
        if trial and trial.grade >= Grade.CURES_LATE:
            yield _finding(symptoms, suspect, trial)


def _convicted_by_a_cure(symptoms: Symptoms, suspects: list[Suspect], trials: Trials) -> list[FoundCause]:
    """The first whose cure works, or else the first whose cure helps."""
    helped = list[FoundCause]()
    for suspect in with_the_shape(symptoms, [suspect for suspect in suspects if not suspect.is_evident]):
        if trial := _best_trial(_from_the_start_too(symptoms, suspect), trials):
            if trial.grade >= Grade.CURES_LATE:
                return [_finding(symptoms, suspect, trial)]
            helped.append(_finding(symptoms, suspect, trial))
    return helped[:1]


def _cured_together(
    symptoms: Symptoms, suspects: list[Suspect], trials: Trials, least: Grade = Grade.HELPS
) -> list[FoundCause]:
    """Two faults at once: an evident one, and another."""
    singles = [(suspect, suspect.cures[0]) for suspect in suspects if suspect.cures and suspect.aim == "fit"]
    for (one, cure), (other, second) in combinations(singles, 2):
        if one.is_evident and one.cause != other.cause and isinstance(cure, Cure) and isinstance(second, Cure):
            # A second cure that overrides the first says nothing about the run's own settings.
            if not cure.along_with(second).includes(cure):
                continue
            trial = trials.best_of([cure.along_with(second)])
            if trial and trial.grade >= least:
                alone = trials.best_of([second])
                if alone and alone.grade >= trial.grade:
                    return [_finding(symptoms, other, alone)]
                return [_finding(symptoms, suspect, trial) for suspect in (one, other)]
    return []


def _steadied(symptoms: Symptoms, suspects: list[Suspect], trials: Trials) -> list[FoundCause]:
    """Some rate always stops a divergence, even where the model then fits poorly for another reason."""
    suspect = next((suspect for suspect in suspects if suspect.cause == "rate_too_high"), None)
    trial = trials.steadiest(lower_rates(symptoms)) if suspect and symptoms.trouble == "diverging" else None
    return [_finding(symptoms, suspect, trial)] if suspect and trial else []


def _uncured(symptoms: Symptoms, evident: list[Suspect], trials: Trials, is_stuck: bool) -> list[FoundCause]:
    """Evident causes are still named. Without one, only a run that is stuck far from a good fit is spoken of."""
    named = [suspect for suspect in evident if not suspect.needs_a_cure]
    has_searched = is_stuck and trials.count
    if has_searched and not trials.ran_out_of_time and (nothing := no_signal(symptoms)):
        # With nothing to learn, no fault of the model's is the cause.
        named = [*(suspect for suspect in named if suspect.cause == "imbalanced_classes"), nothing]
    named.sort(key=lambda suspect: suspect.cause != "imbalanced_classes")
    outcome, fit = _why_no_cure(trials), symptoms.fit
    if named:
        return [FoundCause(suspect.cause, suspect.title, suspect.evidence, outcome) for suspect in named]
    has_found_a_pattern = (
        symptoms.learning.no_pattern and not symptoms.standard.looks_random and trials.learned_by_heart
    )
    if has_searched and not has_found_a_pattern and fit.unexplained > symptoms.standard.noise.unexplained + 0.4:
        constant = show(symptoms.standard.constant_loss, 3)
        evidence = f"The loss is {show(fit.loss, 3)}, where one answer for every point would give {constant}."
        return [FoundCause("unexplained", "Stuck, and no cause was found", evidence, outcome)]
    return []


def _why_no_cure(trials: Trials) -> str:
    if trials.ran_out_of_time:
        return "Time ran out before a cure was found."
    if trials.learned_by_heart:
        return "What fitted the training rows better did not clearly help on unseen rows."
    if trials.count > 1:
        return f"None of the {trials.count} changes that were tried helped."
    if trials.count:
        return "The one change that was tried did not help."
    return "A run of this size is too slow to try a cure on." if trials.found_one_too_slow else "No change was tried."


def _finding(symptoms: Symptoms, suspect: Suspect, trial: Trial) -> FoundCause:
    cure, fit = trial.cure.trimmed(symptoms.plan), trial.fit
    if suspect.aim != "fit":
        result = f"a held-out loss of {show(fit.validation_loss, 3)}"
    elif symptoms.plan.dataset.classes and fit.error < symptoms.fit.error:
        result = f"{round(fit.error * symptoms.plan.task.examples.training_count):,} wrong"
    elif has_other_units(symptoms, trial.plan):
        result = f"{percent(1 - fit.unexplained)} of the variance explained"
    else:
        result = f"a loss of {show(fit.loss, 3)}"
    outcome = f"{result} after {counted(trial.epoch, 'epoch')}"
    if trial.unseen and symptoms.plan.dataset.classes:
        outcome += f", and {percent(1 - trial.unseen.error)} right on unseen rows"
    action = cure.action[0].upper() + cure.action[1:]
    return FoundCause(suspect.cause, suspect.title, suspect.evidence, f"{outcome}.", action, cure.changes, trial.epoch)
