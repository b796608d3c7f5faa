"""What each cell of a paper was last changed by, so that a stale answer cannot replace a newer one."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("papers", sa.Column("cell_histories", sa.Text, nullable=False, server_default="{}"))
