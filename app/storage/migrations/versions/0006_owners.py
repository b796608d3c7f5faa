"""Classes, homework and frozen copies get a size and a lifetime of their own, in place of the runs that stood for them.

SQLite rebuilds a table to take a column away, so foreign keys must be off: see `database._migrate`.
"""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("classes", sa.Column("led_at", sa.Float(53)))
    op.add_column("classes", sa.Column("size", sa.BigInteger))
    op.add_column("homework", sa.Column("size", sa.BigInteger))
    op.execute(
        """UPDATE classes SET led_at = (SELECT changed_at FROM runs WHERE id = anchor),
        size = 400 * (1 + (SELECT count(*) FROM students WHERE students.code = classes.code))"""
    )
    op.execute("UPDATE homework SET size = (SELECT runs.size FROM runs WHERE runs.id = anchor)")
    op.execute("CREATE TABLE anchors AS SELECT anchor FROM classes UNION SELECT anchor FROM homework")
    for table, filled in (("classes", ["led_at", "size"]), ("homework", ["size"])):
        op.drop_index(f"{table}_by_anchor")
        with op.batch_alter_table(table) as rebuilt:
            rebuilt.drop_column("anchor")
            for column in filled:
                rebuilt.alter_column(column, nullable=False)
    op.execute("DELETE FROM run_parts WHERE run_id IN (SELECT anchor FROM anchors)")
    op.execute("DELETE FROM runs WHERE id IN (SELECT anchor FROM anchors)")
    op.drop_table("anchors")
    # The only other runs that were kept from pruning.
    op.execute("ALTER TABLE runs RENAME COLUMN is_kept TO is_frozen")
    op.create_table("restored_keys", sa.Column("hash", sa.String(64), primary_key=True))
