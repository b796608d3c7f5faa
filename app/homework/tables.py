"""The tables of homework as they are today. A change here needs a migration."""

from sqlalchemy import BigInteger, Boolean, Column, Float, ForeignKey, Index, Integer, String, Table, Text, false

from app.storage.pruning import Kind
from app.storage.tables import metadata

homework = Table(
    "homework",
    metadata,
    Column("id", String(40), primary_key=True),
    Column("key_hash", String(64), nullable=False),
    Column("title", Text, nullable=False),
    Column("seed", BigInteger, nullable=False),
    Column("feedback", String(16), nullable=False),
    Column("outlines", Text, nullable=False),  # JSON, one for each problem.
    Column("set_at", Float(53), nullable=False),  # Unix time.
    Column("closed_at", Float(53)),
    Column("size", BigInteger, nullable=False),  # With its papers, and room for their answers.
    Index("homework_by_key", "key_hash"),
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
    Column("key_hash", String(64)),  # Of the browser whose My work lists it.
    # Whether its student asked for that. If not, the computer may be shared, so the list gives no name and no link.
    Column("is_remembered", Boolean, nullable=False, server_default=false()),
    Column("revision", BigInteger, nullable=False),
    Column("saved_at", Float(53)),
    Column("answers", Text, nullable=False),  # JSON, from a cell's id to what was typed.
    Column("cell_histories", Text, nullable=False, server_default="{}"),  # JSON, by a cell's id.
    Column("marked", Text, nullable=False),  # JSON, one for each problem. Stored, so that a release changes no mark.
    Column("numbers", Text, nullable=False),  # JSON, one for each problem.
    Index("papers_by_homework", "homework", "number", unique=True),
    Index("papers_by_key", "key_hash"),
)

# It holds marks, so it is pruned only on request. While it is open it does not age.
HOMEWORK = Kind("set of homework", "sets of homework", homework.c.id, homework.c.closed_at, people=papers)
