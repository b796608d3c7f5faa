"""The tables of homework as they are today. A change here needs a migration."""

from sqlalchemy import BigInteger, Column, Float, ForeignKey, Index, Integer, String, Table, Text

from app.storage.tables import metadata

homework = Table(
    "homework",
    metadata,
    Column("id", String(40), primary_key=True),
    Column("key_hash", String(64), nullable=False),
    # A small run that stands for it in pruning and in the quota. It is kept while the homework is open.
    Column("anchor", String(40), ForeignKey("runs.id", ondelete="CASCADE"), nullable=False),
    Column("title", Text, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("feedback", String(16), nullable=False),
    Column("outlines", Text, nullable=False),  # JSON, one for each problem.
    Column("set_at", Float(53), nullable=False),  # Unix time.
    Column("closed_at", Float(53)),
    Index("homework_by_key", "key_hash"),
    Index("homework_by_anchor", "anchor"),
)

papers = Table(
    "papers",
    metadata,
    Column("token", String(40), primary_key=True),  # Not hashed, because the lecturer can fetch the links again.
    Column("homework", String(40), ForeignKey("homework.id", ondelete="CASCADE"), nullable=False),
    Column("number", Integer, nullable=False),  # Its place in the class list, from 1.
    Column("name", Text, nullable=False),
    Column("student_id", Text),
    Column("email", Text),
    Column("key_hash", String(64)),  # Of the browser that last saved it, where it is listed under My work.
    Column("revision", BigInteger, nullable=False),
    Column("saved_at", Float(53)),
    Column("answers", Text, nullable=False),  # JSON, from a cell's id to what was typed.
    Column("marked", Text, nullable=False),  # JSON, one for each problem. Stored, so that a release changes no mark.
    Column("numbers", Text, nullable=False),  # JSON, one for each problem.
    Index("papers_by_homework", "homework", "number", unique=True),
    Index("papers_by_key", "key_hash"),
)
