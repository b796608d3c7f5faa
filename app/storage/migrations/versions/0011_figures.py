"""The live figures of problems that come from lessons."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    def place() -> list[sa.Column[str] | sa.Column[int]]:
        return [
            sa.Column("homework", sa.String(40), sa.ForeignKey("homework.id", ondelete="CASCADE"), primary_key=True),
            *(sa.Column(name, sa.Integer, primary_key=True) for name in ("paper", "problem", "slot")),
        ]

    op.create_table(
        "figures",
        *place(),
        sa.Column("revision", sa.BigInteger, nullable=False),
        sa.Column("head", sa.LargeBinary, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "figure_parts",
        *place(),
        sa.Column("name", sa.String(48), primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
    )
