"""The tables of homework as they are today. A change here needs a migration."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    case,
    false,
    func,
    select,
)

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
    Column("closed_at", Float(53)),  # When the lecturer closed it. A due time closes it without writing anything.
    Column("due_at", Float(53)),
    Column("tries", Integer),  # Checks of each problem. Null if there is no limit.
    Column("worth", Text),  # JSON: each problem's marks, or null for one a cell.
    Column("has_class_link", Boolean, nullable=False, server_default=false()),
    Column("assistant_key", String(40)),  # Not hashed, because the lecturer can fetch the link again.
    Column("design", Text),  # JSON: the problems' options and the conventions. Early releases did not store it.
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
    Column("own_due_at", Float(53)),  # It takes the place of the homework's due time, and of its closing.
    Column("key_seen_at", Float(53)),  # When its page first reported showing the solutions.
    Column("late", Text, nullable=False, server_default="{}"),  # JSON, by a cell's id. These are not counted.
    Column("checks", Text, nullable=False, server_default="{}"),  # JSON, by a problem's number.
    Column("adjustment", Float(53), nullable=False, server_default="0"),
    Column("note", Text),
    Column("roster_row", Integer),  # Its student's line in the roster, if they came from one.
    Index("papers_by_homework", "homework", "number", unique=True),
    Index("papers_by_key", "key_hash"),
)

# Which browser has which paper, under a link for the whole class.
claims = Table(
    "claims",
    metadata,
    Column("homework", String(40), ForeignKey("homework.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),  # The paper's.
    Column("key_hash", String(64)),  # Null once the lecturer has released it.
    Column("released_at", Float(53)),
    Index("claims_by_key", "key_hash"),
)

# A student's live figure in a problem from a lesson: the head of a run, and its parts, compressed.
_OF_A_FIGURE = ("paper", "problem", "slot")
figures = Table(
    "figures",
    metadata,
    Column("homework", String(40), ForeignKey("homework.id", ondelete="CASCADE"), primary_key=True),
    *(Column(name, Integer, primary_key=True) for name in _OF_A_FIGURE),
    Column("revision", BigInteger, nullable=False),
    Column("head", LargeBinary, nullable=False),
    Column("size", BigInteger, nullable=False),
)

figure_parts = Table(
    "figure_parts",
    metadata,
    Column("homework", String(40), ForeignKey("homework.id", ondelete="CASCADE"), primary_key=True),
    *(Column(name, Integer, primary_key=True) for name in _OF_A_FIGURE),
    Column("name", String(48), primary_key=True),
    Column("content", LargeBinary, nullable=False),
    Column("size", BigInteger, nullable=False),
)

rosters = Table(
    "rosters",
    metadata,
    Column("homework", String(40), ForeignKey("homework.id", ondelete="CASCADE"), primary_key=True),
    Column("content", LargeBinary, nullable=False),  # A gradebook's export or a typed list, as UTF-8 text.
    Column("choices", Text, nullable=False),  # JSON: the columns and rows that the lecturer chose.
)

_CLASS_ENDS = case(
    (homework.c.due_at < homework.c.closed_at, homework.c.due_at),
    else_=func.coalesce(homework.c.closed_at, homework.c.due_at),
)
_LAST_EXTENSION = select(func.max(papers.c.own_due_at)).where(
    papers.c.homework == homework.c.id, papers.c.own_due_at > _CLASS_ENDS
)
_LAST_PAPER_CLOSES = func.coalesce(_LAST_EXTENSION.correlate(homework).scalar_subquery(), _CLASS_ENDS)

# It holds marks, so it is pruned only on request. While any of its papers is open it does not age.
HOMEWORK = Kind("set of homework", "sets of homework", homework.c.id, _LAST_PAPER_CLOSES, people=(papers, rosters))
