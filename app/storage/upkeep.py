"""What keeps a server going with nobody to watch it: tidying, warning, and pruning when storage runs short."""

import logging
import time
from collections.abc import Sequence
from itertools import count

from app.base.errors import Refusal
from app.storage import pruning, sqlite_file, uploads
from app.storage.pruning import RUNS, Kind
from app.storage.quota import NEARLY_FULL, Quota

SECONDS_IN_A_DAY = 86_400
_SECONDS_BETWEEN_TURNS = 60
_TURNS_BETWEEN_TIDYINGS = 60
_AFTER_PRUNING = 0.7

_log = logging.getLogger(__name__)


def make_space(quota: Quota, days: float | None, kinds: Sequence[Kind] = (RUNS,)) -> None:
    """Nothing is deleted until it has to be, and then only things of those kinds that have not changed for `days`."""
    if days is not None and quota.usage().is_past(NEARLY_FULL):
        cutoff = time.time() - days * SECONDS_IN_A_DAY
        deleted = pruning.prune(quota.engine, cutoff, kinds, lambda: not quota.usage().is_past(_AFTER_PRUNING))
        if any(deleted.values()):
            news = "Storage was over %.0f%% full, so --auto-prune deleted %s."
            _log.warning(news, 100 * NEARLY_FULL, pruning.in_words(deleted))
    quota.warn_if_nearly_full(quota.usage())


def for_ever(quota: Quota, days: float | None, kinds: Sequence[Kind]) -> None:
    for turn in count(1):
        try:
            uploads.sweep()
            make_space(quota, days, kinds)
            if turn % _TURNS_BETWEEN_TIDYINGS == 0:
                pruning.tidy(quota.engine)
            sqlite_file.empty_the_log(quota.engine)  # In case a long reader kept a deletion from doing so.
        except Refusal:
            pass  # The database is away, which has been logged.
        except Exception:
            _log.exception("The database's upkeep failed, and will be tried again.")
        time.sleep(_SECONDS_BETWEEN_TURNS)
