"""Runs in a database, and ways to look at what is there."""

import subprocess
import time

from sqlalchemy import func, select, update

from app.runs.parts import DATASET
from app.runs.run import Run
from app.runs.setup import Setup
from app.storage.access import Submission
from app.storage.tables import runs
from tests.serving.remote import ENDLESS, LARGE

KEY = "the owner's key"
OTHER_LARGE = LARGE | {"data": LARGE["data"] | {"seed": 1}}


def start(service, setup=ENDLESS):
    return service.create(Run.from_setup(Setup.read(setup)), KEY)


def do(service, run, command, command_id=None):
    return service.change(run.id, KEY, Submission(command, command_id), lambda changed: changed)


def count(engine, table):
    with engine.connect() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def stored_dataset(store, run_id):
    """From the database itself: `Parts.get` would answer from this process's cache."""
    run = store.load(run_id)
    name = run.timeline.now.dataset
    return DATASET.decode(run.parts.contents([name])[name])


def age(engine, run, days):
    with engine.begin() as connection:
        connection.execute(update(runs).where(runs.c.id == run.id).values(changed_at=time.time() - days * 86_400))


def on_the_disk(folder):
    """The database and its log, read by another process: closing a file here would drop SQLite's locks."""
    return subprocess.run(["cat", *folder.glob("halfplane.db*")], capture_output=True, check=True).stdout
