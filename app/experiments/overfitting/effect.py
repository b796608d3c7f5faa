"""What a cure did, from the assessments of the same training with it and without it."""

from typing import Literal

from app.runs.assessment.learning import Learning

Effect = Literal["too_strong", "harmful", "too_weak", "cured", "needless", "useless"]


def effect_of(cured: Learning, plain: Learning) -> Effect | None:
    """A cure is for the validation loss, so that decides. None if the two runs allow no verdict on it."""
    if cured.diverging or plain.diverging or plain.underfitting:
        return None
    # On noise, the best that a cure can do is to stop all learning.
    if cured.no_pattern and not cured.has_learned and cured.standard.looks_random:
        return None
    exceeds, with_it, without = plain.standard.exceeds, cured.fit.validation_loss, plain.fit.validation_loss
    if cured.verdict == "underfitting" and (exceeds(with_it, plain.curves.validation.min()) or not cured.has_learned):
        return "too_strong"
    if exceeds(with_it, without):
        return "harmful"
    if not exceeds(without, with_it):
        return "too_weak" if cured.overfitting else "useless" if plain.overfitting else "needless"
    return "too_weak" if cured.overfitting and not cured.overfitting.is_mild else "cured"
