"""The database's tables as they are today. A change here needs a migration."""

from sqlalchemy import BigInteger, Column, Float, ForeignKey, Index, Integer, LargeBinary, MetaData, String, Table

metadata = MetaData()

runs = Table(
    "runs",
    metadata,
    Column("id", String(40), primary_key=True),
    Column("key_hash", String(64), nullable=False),
    Column("parent", String(240)),  # The run that this one is a copy of.
    Column("revision", BigInteger, nullable=False),
    Column("size", BigInteger, nullable=False),  # Bytes, its parts included.
    Column("changed_at", Float(53), nullable=False),  # Unix time.
    Column("head", LargeBinary, nullable=False),
    Index("runs_by_parent", "parent"),
)

parts = Table(
    "parts",
    metadata,
    Column("run_id", String(40), ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("name", String(40), primary_key=True),
    Column("content", LargeBinary, nullable=False),  # Empty if it is in a bundle of pieces.
    Column("bundle", String(32)),
)

pieces = Table(
    "pieces",
    metadata,
    Column("bundle", String(32), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("written_at", Float(53), nullable=False),
    Column("content", LargeBinary, nullable=False),
)
