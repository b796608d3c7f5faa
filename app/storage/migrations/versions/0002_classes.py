"""Classes, their students, and each student's attempt at a lesson step."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "classes",
        sa.Column("code", sa.String(16), primary_key=True),
        sa.Column("key_hash", sa.String(64), nullable=False),
        sa.Column("anchor", sa.String(40), sa.ForeignKey("runs.id", ondelete="CASCADE"), nullable=False),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("run", sa.Text, nullable=False),
        sa.Column("lesson", sa.String(200)),
        sa.Column("guest", sa.BigInteger),
        sa.Column("back_run", sa.Text),
        sa.Column("back_lesson", sa.String(200)),
    )
    op.create_index("classes_by_anchor", "classes", ["anchor"])
    op.create_table(
        "students",
        sa.Column("code", sa.String(16), sa.ForeignKey("classes.code", ondelete="CASCADE"), primary_key=True),
        sa.Column("id", sa.BigInteger, primary_key=True),
        sa.Column("key_hash", sa.String(64), nullable=False),
        sa.Column("nickname", sa.String(100), nullable=False),
        sa.Column("run_id", sa.String(40), sa.ForeignKey("runs.id", ondelete="SET NULL")),
    )
    op.create_index("students_by_key", "students", ["code", "key_hash"], unique=True)
    op.create_index("students_by_run", "students", ["run_id"])
    op.create_table(
        "attempts",
        sa.Column("code", sa.String(16), primary_key=True),
        sa.Column("student", sa.BigInteger, primary_key=True),
        sa.Column("lesson", sa.String(200), primary_key=True),
        sa.Column("run_id", sa.String(40), sa.ForeignKey("runs.id", ondelete="CASCADE"), nullable=False),
        sa.Column("solved_before", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(["code", "student"], ["students.code", "students.id"], ondelete="CASCADE"),
    )
    op.create_index("attempts_by_run", "attempts", ["run_id"])
