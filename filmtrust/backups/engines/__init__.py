"""What each database does in its own way."""

from django.db import connection

from filmtrust.backups.engines.base import Engine


def engine() -> Engine:
    if connection.vendor == "sqlite":
        from filmtrust.backups.engines.sqlite import SQLite

        return SQLite()
    from filmtrust.backups.engines.postgresql import PostgreSQL

    return PostgreSQL()
