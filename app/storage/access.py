"""Who may do what to a run. Anyone with its address sees it; only its key changes it; anyone else gets a copy.

Only its key sees what came before its last erasure.

Every change is: load, apply, save under a revision check. Nothing lives in the process, so any worker will do.
"""

import base64
import hashlib
import hmac
import re
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock
from time import monotonic
from typing import Protocol, TypeVar
from weakref import WeakValueDictionary

from app.base.errors import Refusal
from app.base.limits import MAX_WORK_SECONDS
from app.data.builtin import BUILTINS
from app.runs import presets
from app.runs.commands import Entered
from app.runs.erasure import start_after_the_last_erasure
from app.runs.parts import PartGone
from app.runs.run import Head, Missed, Run
from app.runs.seen import Seen
from app.storage.store import Conflict, Store

T = TypeVar("T")
# Gives the run that nobody owns for an id such as "preset.xor", or None if the id is not one of its own.
Source = Callable[[str], Run | None]

START = "preset.blobs"  # Where a class is before its lecturer has led it anywhere.
WELCOME = "preset.welcome"
_STORED_ID = re.compile(r"[a-z2-7]{20}")
_REMEMBERED_COMMANDS, _REMEMBERED_SENDERS = 32, 16
_NO_TAB = ("", 0)


class Change(Protocol):
    def apply(self, run: Run) -> None: ...


@dataclass(frozen=True)
class Submission:
    """A command, with what makes it safe to send twice: an id, or its sender's name and the number that it gave it."""

    command: Change
    id: str | None = None
    gesture: str | None = None  # The drag that it belongs to.
    serial: tuple[str, int] | None = None
    seen: Seen | None = None
    replaces: Callable[[Entered], object] = lambda entered: None

    def is_a_repeat_in(self, run: Run) -> bool:
        if self.serial:
            sender, number = self.serial
            return number <= dict(run.head.senders).get(sender, 0)
        return bool(self.id and id_from(self.id)[:12] in run.head.commands)

    def is_overtaken_in(self, run: Run) -> bool:
        """Whether, since its tab last heard, another has put other data on the plane or changed what it replaces."""
        if not self.seen:
            return False
        if not self._follows_its_own_in(run) and not self.seen.is_on_the_plane_of(run):
            return True
        missed = self.missed_in(run)
        return missed is not None and self.seen.differs_in(run, missed, self.replaces)

    def missed_in(self, run: Run) -> Missed | None:
        """What its tab's own earlier commands did is no news to it, though their picture may not have come."""
        if not self.seen:
            return None
        if not self._follows_its_own_in(run):
            return self.seen.missed_in(run)
        missed = run.head.missed
        return missed if missed and missed.seen == self.seen.digest else None

    def _follows_its_own_in(self, run: Run) -> bool:
        return bool(self.serial and run.head.senders and run.head.senders[-1][0] == self.serial[0])


def hash_key(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def holds_key(key_hash: str | None, key: str | None) -> bool:
    return bool(key and key_hash and hmac.compare_digest(key_hash, hash_key(key)))


def copy_of(run: Run, key: str | None = None) -> Run:
    """The one way to copy a run, for the holder of `key`: with no Undo, no tick and no memory of commands."""
    run = _as_open_to(run.fork(), key)
    return Run(Head(run.timeline, run.head.view, ghost=run.head.ghost), run.parts)


def _as_open_to(run: Run, key: str | None) -> Run:
    """A run that nobody owns is all in its address, or in the program, so it has nothing to hide."""
    if run.key_hash and not holds_key(run.key_hash, key):
        start_after_the_last_erasure(run)
    return run


def new_key() -> str:
    return secrets.token_urlsafe(24)


def id_from(text: str) -> str:
    return base64.b32encode(hashlib.sha256(text.encode()).digest()).decode()[:20].lower()


@cache
def _preset_run(name: str) -> Run:
    return Run.from_setup(presets.opening(name) if name in BUILTINS else presets.welcome())


def _preset(run_id: str) -> Run | None:
    kind, _, name = run_id.partition(".")
    return _preset_run(name) if run_id == WELCOME or (kind == "preset" and name in BUILTINS) else None


class Runs:
    def __init__(self, store: Store, sources: Sequence[Source] = ()) -> None:
        self.store = store
        self._sources = (_preset, *sources)
        self._turns: WeakValueDictionary[tuple[str, str | None], Lock] = WeakValueDictionary()
        self._lock = Lock()

    def load(self, run_id: str) -> Run:
        if _STORED_ID.fullmatch(run_id) and (run := self.store.load(run_id)):
            return run
        for source in self._sources:
            if unowned := source(run_id):
                run = unowned.fork()
                run.id = run_id
                return run
        raise Refusal("id", "There is no run at this address. It may have been mistyped, deleted or pruned.", 404)

    def stamp(self, run_id: str) -> tuple[int, str | None]:
        """The revision and the key's hash: enough to tell a follower that nothing has changed."""
        found = self.store.revision(run_id) if _STORED_ID.fullmatch(run_id) else None
        return found or (self.load(run_id).revision, None)

    def read(self, run_id: str, present: Callable[[Run], T], key: str | None = None) -> T:
        """Parts are fetched as `present` asks for them, so it is run again if the owner moves on meanwhile."""
        return _until_undisturbed(lambda: present(_as_open_to(self.load(run_id), key)))

    def create(self, run: Run, key: str, parent: str | None = None) -> Run:
        run.id, run.key_hash, run.revision = id_from(new_key()), hash_key(key), 0
        run.head.tick = None
        self.store.create(run, parent)
        return run

    def owned(self, run_id: str, key: str | None) -> Run:
        run = self.load(run_id)
        if not key:
            raise Refusal("Authorization", "Changing a run takes its key, as “Bearer <key>”.", 401)
        if not holds_key(run.key_hash, key):
            raise Refusal("Authorization", "That is not this run's key. Copy the run to get one of your own.", 403)
        return run

    def change(self, run_id: str, key: str | None, submission: Submission, present: Callable[[Run], T]) -> T:
        with self._turn(run_id, key):
            return _until_undisturbed(lambda: self._change_own(self.owned(run_id, key), submission, present))

    def change_or_copy(
        self,
        run_id: str,
        key: str,
        visit: str,
        submission: Submission,
        present: Callable[[Run], T],
        needs_a_copy: Callable[[Run], bool] = lambda run: False,
    ) -> T:
        """Change the caller's run, or else their copy of it as they saw it. One visit makes one copy."""
        copy_id = id_from(f"{run_id}/{key}/{visit}")

        def attempt() -> T:
            run = self.load(run_id)
            is_owner, is_repeat = holds_key(run.key_hash, key), submission.is_a_repeat_in(run)
            may_change = is_owner and (is_repeat or not needs_a_copy(run))
            if may_change and (is_repeat or not submission.is_overtaken_in(run)):
                return self._change_own(run, submission, present)
            if copy := self.store.load(copy_id):
                copy.overtaken = may_change
                return self._change_own(copy, submission, present)
            if submission.seen and run.key_hash:
                submission.seen.restore(run, is_owner=is_owner)
            run = copy_of(run, key)
            run.id, run.key_hash, run.overtaken = copy_id, hash_key(key), may_change
            _carry_out(run, submission)
            reply = _as_saved(run, present)
            self.store.create(run, parent=run_id)
            return reply

        with self._turn(run_id, key):
            return _until_undisturbed(attempt)

    def _change_own(self, run: Run, submission: Submission, present: Callable[[Run], T]) -> T:
        if submission.is_a_repeat_in(run):
            return present(run)
        stored = run.part_names()
        _carry_out(run, submission)
        reply = _as_saved(run, present)
        self.save(run, stored)
        return reply

    def save(self, run: Run, stored: set[str]) -> None:
        """With `load`, this is what a kind of run that is stored elsewhere replaces."""
        self.store.save(run, stored)

    def _turn(self, run_id: str, key: str | None) -> Lock:
        """The revision check is what keeps a run right; taking turns only saves this worker from wasted attempts."""
        with self._lock:
            return self._turns.setdefault((run_id, key), Lock())


def _as_saved(run: Run, present: Callable[[Run], T]) -> T:
    """The reply is made before the save, so that a change is never kept and then reported as a failure."""
    run.revision += 1
    reply = present(run)
    run.revision -= 1
    return reply


def _carry_out(run: Run, submission: Submission) -> None:
    head, undo = run.head, run.head.undo
    if submission.serial:
        head.missed = submission.missed_in(run)
    submission.command.apply(run)
    # An edit by a program, or from a file, is news to every tab.
    serial = submission.serial or (_NO_TAB if head.undo != undo else None)
    if head.undo != undo:
        if submission.gesture and submission.gesture == head.gesture:
            head.undo = undo
        head.gesture = submission.gesture
    head.view = head.view.fitted(run.plan)
    if serial:
        head.senders = (*(one for one in head.senders if one[0] != serial[0]), serial)[-_REMEMBERED_SENDERS:]
    if submission.id and not submission.serial:
        head.commands = (*head.commands, id_from(submission.id)[:12])[-_REMEMBERED_COMMANDS:]


def _until_undisturbed(attempt: Callable[[], T]) -> T:
    give_up = monotonic() + MAX_WORK_SECONDS / 2
    while True:
        try:
            return attempt()
        except (Conflict, PartGone):
            if monotonic() > give_up:
                raise Refusal("run", "It is being changed from somewhere else. Try again.", 503) from None
