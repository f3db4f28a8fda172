"""Alembic runs this with the connection that `Database.migrate` hands it."""

from alembic import context

from db.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata)
context.run_migrations()
