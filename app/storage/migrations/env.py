"""Alembic's entry point. The store hands over a connection that is already inside a locked transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
