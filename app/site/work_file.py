"""All of My work as one file: a ZIP of run documents, which any Halfplane opens, with a list of what they were."""

import io
import zipfile
import zlib
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError
from sqlalchemy import update

from app.base import offload
from app.base.errors import Refusal, within
from app.base.limits import MAX_DOCUMENT_BYTES
from app.exports.reading import read_run
from app.exports.writing import document_text
from app.my_work.belongings import LONGEST_NAME
from app.runs.run import Run
from app.storage.access import Runs, hash_key, id_from
from app.storage.tables import runs as run_rows

_CONTENTS = "contents.json"
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, NotImplementedError, RuntimeError, ValidationError)


class SavedRun(BaseModel):
    id: Annotated[str, Field(pattern=r"^[a-z2-7]{20}$")]
    name: Annotated[str, Field(max_length=LONGEST_NAME)] | None
    changed_at: Annotated[float, Field(ge=0, le=1e11)]
    lesson: Annotated[str, Field(max_length=200)] | None
    tick: Literal["earned", "shown"] | None


class PracticeAttempt(BaseModel):
    """As `js/homework/practice_memory.js` has it, but with an address within the site."""

    address: Annotated[str, Field(pattern=r"^/practice/")]
    kind: str
    answers: dict[str, str]
    isSolved: bool


class Remembered(BaseModel):
    """What the page's scripts keep in the browser, beside the runs."""

    solved: str = ""
    practice: list[PracticeAttempt] = []


class Contents(BaseModel):
    format: Literal[1]
    runs: list[SavedRun]
    remembered: Remembered


class Opened(NamedTuple):
    added: int
    already_here: int
    remembered: Remembered


def work_file(runs: Runs, key: str, remembered: Remembered) -> bytes:
    own = run_rows.select().filter_by(key_hash=hash_key(key)).order_by(run_rows.c.changed_at)
    with runs.store.engine.connect() as connection:
        rows = connection.execute(own).all()
    saved, file = [], io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for row in rows:
            offload.restart_if_slow()
            run = runs.owned(row.id, key)
            archive.writestr(f"runs/{row.id}.json", document_text(run))
            about = {"name": row.name, "changed_at": row.changed_at, "lesson": run.head.view.lesson}
            saved.append(SavedRun(id=row.id, tick=run.head.tick, **about))
        archive.writestr(_CONTENTS, Contents(format=1, runs=saved, remembered=remembered).model_dump_json(indent=1))
    return file.getvalue()


def open_work_file(content: bytes, runs: Runs, key: str) -> Opened:
    """It only adds. A run that has changed here since it was saved stays, and the saved one comes beside it."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            contents = Contents.model_validate_json(_member(archive, _CONTENTS))
            documents = [_member(archive, f"runs/{saved.id}.json") for saved in contents.runs]
    except _DAMAGE:
        cause = "This is not a file that Save all my work wrote, or it is damaged. Drop a single run on the playground."
        raise Refusal("file", cause) from None
    # All are read before any is stored, so that a refusal changes nothing.
    new = []
    for saved, document in zip(contents.runs, documents, strict=True):
        offload.restart_if_slow()
        if run_id := _place_for(saved, runs, key):
            with within(f"runs/{saved.id}"):
                new.append((run_id, saved, read_run(document)))
    for run_id, saved, run in new:
        _store(run, run_id, saved, runs, key)
    return Opened(len(new), len(contents.runs) - len(new), contents.remembered)


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    if archive.getinfo(name).file_size > MAX_DOCUMENT_BYTES:
        raise Refusal("file", f"A run in it is larger than the limit of {MAX_DOCUMENT_BYTES // 2**20} MB.", 413)
    return archive.read(name)


def _place_for(saved: SavedRun, runs: Runs, key: str) -> str | None:
    """Its own id if that is free, so that its address works again. None if it is here already."""
    if not runs.store.revision(saved.id):
        return saved.id
    # A run that has been opened from a file is written a little differently, so its time is what tells.
    unchanged = run_rows.select().filter_by(id=saved.id, key_hash=hash_key(key), changed_at=saved.changed_at)
    with runs.store.engine.connect() as connection:
        if connection.execute(unchanged).first():
            return None
    beside = id_from(f"{saved.id}/{key}/{saved.changed_at}")
    return None if runs.store.revision(beside) else beside


def _store(run: Run, run_id: str, saved: SavedRun, runs: Runs, key: str) -> None:
    run.id, run.key_hash, run.head.tick = run_id, hash_key(key), saved.tick
    run.head.view = run.head.view.model_copy(update={"lesson": saved.lesson})
    runs.store.create(run)
    with runs.store.engine.begin() as connection:
        connection.execute(update(run_rows).filter_by(id=run_id).values(name=saved.name, changed_at=saved.changed_at))
