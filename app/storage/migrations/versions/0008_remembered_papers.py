"""Whether a student asked for their paper under My work. Until now, saving an answer put it there."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("papers", sa.Column("is_remembered", sa.Boolean, nullable=False, server_default=sa.false()))
