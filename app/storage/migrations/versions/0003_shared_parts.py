"""Each part is stored once for all runs, and a run can be kept from pruning."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("runs", sa.Column("is_kept", sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute("UPDATE runs SET size = length(head) + 200 * (SELECT count(*) FROM parts WHERE run_id = runs.id)")
    op.execute("ALTER TABLE pieces RENAME COLUMN bundle TO blob_id")
    op.create_table(
        "shared_parts",
        sa.Column("name", sa.String(40), primary_key=True),
        sa.Column("base", sa.String(40), sa.ForeignKey("shared_parts.name")),
        sa.Column("chain_cost", sa.BigInteger, nullable=False),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("blob_id", sa.String(32)),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    for name, column in (("parts_by_base", "base"), ("parts_by_blob", "blob_id")):
        is_set = sa.text(f"{column} IS NOT NULL")
        op.create_index(name, "shared_parts", [column], sqlite_where=is_set, postgresql_where=is_set)
    op.create_table(
        "run_parts",
        sa.Column("run_id", sa.String(40), sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("name", sa.String(40), sa.ForeignKey("shared_parts.name"), primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_index("run_parts_by_name", "run_parts", ["name"])
    # A name is 24 digits of a hash, a dot and the size, so any run's copy of a part will do.
    op.execute(
        """INSERT INTO shared_parts (name, chain_cost, size, blob_id, content)
        SELECT name, 0, CAST(substr(name, 26) AS BIGINT), bundle, content
        FROM parts JOIN (SELECT min(run_id) AS run_id, name FROM parts GROUP BY name) AS one USING (run_id, name)"""
    )
    op.execute("INSERT INTO run_parts (run_id, name) SELECT run_id, name FROM parts")
    op.drop_table("parts")
    op.execute("DELETE FROM pieces WHERE NOT EXISTS (SELECT 1 FROM shared_parts WHERE blob_id = pieces.blob_id)")
