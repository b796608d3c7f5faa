"""What keeps a server going with nobody to watch it: tidying, warning, and pruning when storage runs short."""

import logging
import time
from itertools import count

from app.errors import Refusal
from app.numerals import counted
from app.storage import pruning
from app.storage.quota import NEARLY_FULL, Quota

SECONDS_IN_A_DAY = 86_400
_SECONDS_BETWEEN_TURNS = 60
_TURNS_BETWEEN_TIDYINGS = 60
_AFTER_PRUNING = 0.7

_log = logging.getLogger(__name__)


def make_space(quota: Quota, days: float | None) -> None:
    """Nothing is deleted until it has to be, and then only runs that have not changed for `days`."""
    if days is not None and quota.usage().is_past(NEARLY_FULL):
        cutoff = time.time() - days * SECONDS_IN_A_DAY
        if deleted := pruning.prune(quota.engine, cutoff, lambda: not quota.usage().is_past(_AFTER_PRUNING)):
            _log.warning(
                "Storage was over %.0f%% full, so --auto-prune deleted %s.", 100 * NEARLY_FULL, counted(deleted, "run")
            )
    quota.warn_if_nearly_full(quota.usage())


def for_ever(quota: Quota, days: float | None) -> None:
    for turn in count(1):
        try:
            make_space(quota, days)
            if turn % _TURNS_BETWEEN_TIDYINGS == 0:
                pruning.tidy(quota.engine)
        except Refusal:
            pass  # The database is away, which has been logged.
        except Exception:
            _log.exception("The database's upkeep failed, and will be tried again.")
        time.sleep(_SECONDS_BETWEEN_TURNS)
