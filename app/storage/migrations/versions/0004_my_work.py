"""Names for runs, finding everything that one key owns, and which of a student's runs was put on the projector."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("runs", sa.Column("name", sa.String(200)))
    op.add_column("classes", sa.Column("guest_run", sa.String(40)))
    op.create_index("runs_by_key", "runs", ["key_hash"])
    op.create_index("classes_by_key", "classes", ["key_hash"])
    op.create_index("students_by_key_alone", "students", ["key_hash"])
    op.execute(
        "UPDATE classes SET guest_run = run"
        " WHERE guest IS NOT NULL AND run IN (SELECT id FROM runs WHERE runs.key_hash <> classes.key_hash)"
    )
    # A class's anchor is no work of its lecturer's, and deleting it would end the class.
    op.execute("UPDATE runs SET key_hash = '' WHERE id IN (SELECT anchor FROM classes)")
