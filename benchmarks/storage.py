"""What a copy of a run and an edit of a point add to the database, for tables of three sizes."""

import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path
from time import process_time

import numpy as np
from sqlalchemy import Engine

from app.data.dataset import Dataset
from app.runs.commands import AddPoint, ChangePoint, Command, ErasePoints, PointChange, Step
from app.runs.run import Run
from app.runs.setup import Setup
from app.storage import encoding
from app.storage.access import Runs, Submission
from app.storage.database import connect
from app.storage.store import Store
from benchmarks._size import sized
from tests.servers import PostgreSQL

# With the number of edits.
TABLES = sized({(10_000, 20): 75, (5000, 784): 12, (99_000, 45): 12}, {(200, 3): 3})
STUDENTS = sized(30, 2)
KEY = "the lecturer's key"


def bytes_on_disk(engine: Engine) -> int:
    """Pages of tables and indexes. PostgreSQL's include dead rows that it has not yet vacuumed."""
    pragmas = "pragma_page_count, pragma_freelist_count, pragma_page_size"
    query = f"SELECT (page_count - freelist_count) * page_size FROM {pragmas}"
    if engine.dialect.name != "sqlite":
        query = "SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables"
    with engine.connect() as connection:
        return int(connection.exec_driver_sql(query).scalar_one())


def trained_run(rows: int, columns: int) -> Run:
    """Random numbers, which no database can compress, and ten presses of Step."""
    x = np.random.default_rng(0).normal(size=(rows, columns))
    run = Run.from_setup(Setup.read({"data": {"name": "and"}}))
    run.restart(run.plan.settings, Dataset.of(x, x[:, :1] > 0, (0, 1)))
    for _ in range(10):
        Step(count=50).apply(run)
    return run


def an_edit(number: int, columns: int) -> Command:
    point = PointChange(x=np.random.default_rng(number).normal(size=columns).tolist(), y=1)
    row = 37 * number
    return [AddPoint(x=point.x, y=1), ChangePoint(row=row, change=point), ErasePoints(row=row)][number % 3]


def measure(address: str, rows: int, columns: int, edits: int) -> dict[str, float]:
    engine = connect(address)
    runs = Runs(Store(engine))
    run = runs.create(trained_run(rows, columns), KEY)
    at_first = bytes_on_disk(engine)
    for student in range(STUDENTS):
        runs.change_or_copy(run.id, f"student {student}", "", Submission(Step(count=0)), lambda _: None)
    copied, began = bytes_on_disk(engine), process_time()
    for number in range(edits):
        for command in (an_edit(number, columns), Step()):
            run = runs.change(run.id, KEY, Submission(command), lambda changed: changed)
    edited, seconds, began = bytes_on_disk(engine), process_time() - began, process_time()
    encoding.contents(engine, [run.timeline.now.dataset])
    engine.dispose()
    return {
        "table, MB": at_first / 1e6,
        "a copy, KB": (copied - at_first) / STUDENTS / 1000,
        "an edit and a step, KB": (edited - copied) / edits / 1000,
        "their processor time, ms": 1000 * seconds / edits,
        "reading the edited table, ms": 1000 * (process_time() - began),
        "edits made": edits,
        "edits that Back reaches": sum(mark.is_edit for mark in run.timeline.marks) - 1,
        "edits that Undo reaches": len(run.head.undo) - (len(run.head.undo) > edits),
    }


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        has_postgresql = shutil.which("initdb") or Path("/usr/lib/postgresql").exists()
        cluster = stack.enter_context(PostgreSQL()) if has_postgresql else None
        for (rows, columns), edits in TABLES.items():
            for address in [f"sqlite:///{folder / f'{rows}.db'}", *([cluster.new_database()] if cluster else [])]:
                figures = measure(address, rows, columns, edits)
                print(f"{rows:,} × {columns} on {address.partition(':')[0]}")
                print(*(f"  {name}: {value:,.4g}" for name, value in figures.items()), sep="\n", flush=True)


if __name__ == "__main__":
    main()
