"""Homework, and each student's paper."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "homework",
        sa.Column("id", sa.String(40), primary_key=True),
        sa.Column("key_hash", sa.String(64), nullable=False),
        sa.Column("anchor", sa.String(40), sa.ForeignKey("runs.id", ondelete="CASCADE"), nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("feedback", sa.String(16), nullable=False),
        sa.Column("outlines", sa.Text, nullable=False),
        sa.Column("set_at", sa.Float(53), nullable=False),
        sa.Column("closed_at", sa.Float(53)),
    )
    op.create_index("homework_by_key", "homework", ["key_hash"])
    op.create_index("homework_by_anchor", "homework", ["anchor"])
    op.create_table(
        "papers",
        sa.Column("token", sa.String(40), primary_key=True),
        sa.Column("homework", sa.String(40), sa.ForeignKey("homework.id", ondelete="CASCADE"), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("student_id", sa.Text),
        sa.Column("email", sa.Text),
        sa.Column("key_hash", sa.String(64)),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("saved_at", sa.Float(53)),
        sa.Column("answers", sa.Text, nullable=False),
        sa.Column("marked", sa.Text, nullable=False),
        sa.Column("numbers", sa.Text, nullable=False),
    )
    op.create_index("papers_by_homework", "papers", ["homework", "number"], unique=True)
    op.create_index("papers_by_key", "papers", ["key_hash"])
