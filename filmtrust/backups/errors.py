from collections.abc import Iterator
from contextlib import contextmanager

from django import db

from filmtrust.core.errors import RefusedError


@contextmanager
def in_one_line(failure: str) -> Iterator[None]:
    """Turns trouble with a disk or a database into a refusal. A database's later lines may quote members' data."""
    try:
        with db.connection.wrap_database_errors:
            yield
    except OSError as error:
        raise RefusedError(f"{failure}: {error.strerror or error}.") from error
    except db.Error as error:
        reason, hint = str(error).partition("\n")[0].rstrip("."), ""
        if db.connection.vendor == "postgresql" and db.connection.connection is None:
            reason = "PostgreSQL does not let us in. Check DATABASE_URL"  # its own words may quote a password
        elif getattr(error.__cause__, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            hint = " The site's database is damaged: restore a backup into a new data folder."
        raise RefusedError(f"{failure}: {reason}.{hint}") from error
