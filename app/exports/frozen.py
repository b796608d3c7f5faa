"""Frozen copies, for embedding a run that is too large for a link.

Nobody can change one, and pruning spares it. It stays until the key that asked for it deletes it.
"""

import base64
import hashlib
from contextlib import suppress

from app.runs.run import Run
from app.runs.timeline import TIMELINE
from app.storage.access import copy_of, hash_key
from app.storage.store import Conflict, Store


def freeze(run: Run, key: str, store: Store) -> str:
    """Its id comes from its owner and what it holds, so asking again for the same run stores nothing more."""
    copy = copy_of(run)  # With no key, because it is made for others to see.
    head = copy.head
    head.view, head.ghost = head.view.model_copy(update={"lesson": None, "answer": None}), None
    content = key.encode() + TIMELINE.encode(head.timeline) + head.view.model_dump_json().encode()
    run_id = base64.b32encode(hashlib.sha256(content).digest()).decode()[:20].lower()
    if not store.revision(run_id):
        with suppress(Conflict):  # The same request has just arrived twice.
            store.create(Run(head, copy.parts, run_id, key_hash=hash_key(key)), is_frozen=True)
    return run_id
