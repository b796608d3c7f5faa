"""The rounds of a class's poll, and the students' votes in them."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "rounds",
        sa.Column("code", sa.String(16), sa.ForeignKey("classes.code", ondelete="CASCADE"), primary_key=True),
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("lesson", sa.String(200), nullable=False),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("choices", sa.Integer, nullable=False),
        sa.Column("phase", sa.String(16), nullable=False),
        sa.Column("tally", sa.Text),
        sa.Column("size", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "votes",
        sa.Column("code", sa.String(16), primary_key=True),
        sa.Column("round", sa.BigInteger, primary_key=True),
        sa.Column("student", sa.BigInteger, primary_key=True),
        sa.Column("value", sa.Float(53)),
        sa.Column("run", sa.String(40)),
        sa.Column("boundary", sa.Text, nullable=False),
        sa.Column("is_right", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(["code", "round"], ["rounds.code", "rounds.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["code", "student"], ["students.code", "students.id"], ondelete="CASCADE"),
    )
    op.create_index("votes_by_student", "votes", ["code", "student"])
