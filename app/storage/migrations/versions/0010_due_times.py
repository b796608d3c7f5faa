"""Due times, checks, adjustments, assistants, claims, and what homework was made from."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    for column in (
        sa.Column("due_at", sa.Float(53)),
        sa.Column("tries", sa.Integer),
        sa.Column("worth", sa.Text),
        sa.Column("has_class_link", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("assistant_key", sa.String(40)),
        sa.Column("design", sa.Text),
    ):
        op.add_column("homework", column)
    for column in (
        sa.Column("own_due_at", sa.Float(53)),
        sa.Column("key_seen_at", sa.Float(53)),
        sa.Column("late", sa.Text, nullable=False, server_default="{}"),
        sa.Column("checks", sa.Text, nullable=False, server_default="{}"),
        sa.Column("adjustment", sa.Float(53), nullable=False, server_default="0"),
        sa.Column("note", sa.Text),
        sa.Column("roster_row", sa.Integer),
    ):
        op.add_column("papers", column)
    op.create_table(
        "claims",
        sa.Column("homework", sa.String(40), sa.ForeignKey("homework.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("key_hash", sa.String(64)),
        sa.Column("released_at", sa.Float(53)),
    )
    op.create_index("claims_by_key", "claims", ["key_hash"])
    op.create_table(
        "rosters",
        sa.Column("homework", sa.String(40), sa.ForeignKey("homework.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Column("choices", sa.Text, nullable=False),
    )
