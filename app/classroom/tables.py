"""The tables of classes as they are today. A change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    ForeignKeyConstraint,
    Index,
    Integer,
    String,
    Table,
    Text,
)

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

# The latest rounds of the question that a class is being asked.
rounds = Table(
    "rounds",
    metadata,
    Column("code", String(16), ForeignKey("classes.code", ondelete="CASCADE"), primary_key=True),
    Column("id", BigInteger, primary_key=True),  # The class's revision when it opened, so it is never used again.
    Column("number", Integer, nullable=False),  # 1 for the first time that the question is asked.
    Column("lesson", String(200), nullable=False),
    Column("kind", String(16), nullable=False),  # The step's, as it was then.
    Column("choices", Integer, nullable=False),
    Column("phase", String(16), nullable=False),
    Column("tally", Text),  # As JSON, with no names. It is fixed when the round ends, whoever leaves afterwards.
    Column("size", BigInteger, nullable=False),  # With its votes.
)

votes = Table(
    "votes",
    metadata,
    Column("code", String(16), primary_key=True),
    Column("round", BigInteger, primary_key=True),
    Column("student", BigInteger, primary_key=True),
    Column("value", Float(53)),  # A number, or a choice counted from 0.
    Column("run", String(40)),  # For a task. No foreign key: the vote stands whatever becomes of the run.
    Column("boundary", Text, nullable=False),  # That run's, as SVG path data.
    Column("is_right", Boolean, nullable=False),
    ForeignKeyConstraint(["code", "round"], ["rounds.code", "rounds.id"], ondelete="CASCADE"),
    ForeignKeyConstraint(["code", "student"], ["students.code", "students.id"], ondelete="CASCADE"),
    Index("votes_by_student", "code", "student"),
)

CLASSES = Kind("class", "classes", classes.c.code, classes.c.led_at, people=(students,))
