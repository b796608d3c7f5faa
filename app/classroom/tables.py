"""The tables of classes as they are today. A change here needs a migration."""

from sqlalchemy import BigInteger, Boolean, Column, Float, ForeignKey, ForeignKeyConstraint, Index, String, Table, Text

from app.storage.pruning import Kind
from app.storage.tables import metadata

classes = Table(
    "classes",
    metadata,
    Column("code", String(16), primary_key=True),
    Column("key_hash", String(64), nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("run", Text, nullable=False),  # No foreign key: presets, lesson steps and links are not stored.
    Column("lesson", String(200)),  # The step whose page shows it; null for the playground.
    Column("guest", BigInteger),  # The student whose work is on the projector.
    Column("back_run", Text),  # Where the lecturer was before that.
    Column("back_lesson", String(200)),
    Column("guest_run", String(40)),  # The guest's run that was shown. The lecturer may have gone on in a copy.
    Column("led_at", Float(53), nullable=False),  # When it last moved, in Unix time.
    Column("size", BigInteger, nullable=False),  # With its students.
    Index("classes_by_key", "key_hash"),
)

students = Table(
    "students",
    metadata,
    Column("code", String(16), ForeignKey("classes.code", ondelete="CASCADE"), primary_key=True),
    Column("id", BigInteger, primary_key=True),  # The class's revision when they joined, so it is never used again.
    Column("key_hash", String(64), nullable=False),
    Column("nickname", String(100), nullable=False),
    Column("run_id", String(40), ForeignKey("runs.id", ondelete="SET NULL")),  # Their latest copy.
    Index("students_by_key", "code", "key_hash", unique=True),
    Index("students_by_key_alone", "key_hash"),
    Index("students_by_run", "run_id"),
)

# A student's latest copy of each lesson step, so that the wall is right when the lecturer turns back.
attempts = Table(
    "attempts",
    metadata,
    Column("code", String(16), primary_key=True),
    Column("student", BigInteger, primary_key=True),
    Column("lesson", String(200), primary_key=True),
    Column("run_id", String(40), ForeignKey("runs.id", ondelete="CASCADE"), nullable=False),
    Column("solved_before", Boolean, nullable=False),  # In a copy that this one has replaced.
    ForeignKeyConstraint(["code", "student"], ["students.code", "students.id"], ondelete="CASCADE"),
    Index("attempts_by_run", "run_id"),
)

CLASSES = Kind("class", "classes", classes.c.code, classes.c.led_at, people=students)
