"""The database: the server that DATABASE_URL names, or a PostgreSQL that Lorewell runs itself."""

from config.database.connection import connection_settings

__all__ = ["connection_settings"]
