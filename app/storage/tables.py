"""The database's tables as they are today. A change here needs a migration.

In any table, here or in a feature, `key_hash` is the row's owner and `size` is what it counts for in the quota.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    false,
    text,
)

metadata = MetaData()

runs = Table(
    "runs",
    metadata,
    Column("id", String(40), primary_key=True),
    Column("key_hash", String(64), nullable=False),
    Column("parent", String(240)),  # The run that this one is a copy of.
    Column("revision", BigInteger, nullable=False),
    Column("size", BigInteger, nullable=False),  # Bytes of its own: the head, and its rows of `run_parts`.
    Column("changed_at", Float(53), nullable=False),  # Unix time.
    Column("head", LargeBinary, nullable=False),
    # A frozen copy is never changed or pruned. Its key can only name it or delete it.
    Column("is_frozen", Boolean, nullable=False, server_default=false()),
    Column("name", String(200)),  # Given by its owner.
    Index("runs_by_parent", "parent"),
    Index("runs_by_key", "key_hash"),
)


def _index_where_set(name: str, column: str) -> Index:
    """The migrations make it so on PostgreSQL too. Saying that here would import its dialect at every start."""
    return Index(name, column, sqlite_where=text(f"{column} IS NOT NULL"))


# Each is stored once, however many runs use it.
parts = Table(
    "shared_parts",
    metadata,
    Column("name", String(40), primary_key=True),
    Column("base", String(40), ForeignKey("shared_parts.name")),  # If set, the content is a patch to that part.
    Column("chain_cost", BigInteger, nullable=False),  # What it takes to apply the patches that lead here, in bytes.
    Column("size", BigInteger, nullable=False),  # Of the content, here or in its blob.
    Column("blob_id", String(32)),
    Column("content", LargeBinary, nullable=False),  # Empty if it is in a blob.
    _index_where_set("parts_by_base", "base"),
    _index_where_set("parts_by_blob", "blob_id"),
)

run_parts = Table(
    "run_parts",
    metadata,
    Column("run_id", String(40), ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("name", String(40), ForeignKey("shared_parts.name"), primary_key=True),
    Index("run_parts_by_name", "name"),
    sqlite_with_rowid=False,
)

pieces = Table(
    "pieces",
    metadata,
    Column("blob_id", String(32), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("written_at", Float(53), nullable=False),
    Column("content", LargeBinary, nullable=False),
)

# Each is known to exist outside the browser that made it, so its work is never moved to another key.
restored_keys = Table("restored_keys", metadata, Column("hash", String(64), primary_key=True))
