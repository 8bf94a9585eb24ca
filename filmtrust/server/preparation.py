"""What every command does before it touches the site."""

import fcntl
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Site
from filmtrust.films.starter import load_starter_catalogue

PREPARING = int.from_bytes(b"filmprep")
"""The number of the advisory lock."""
LASTING_FAULTS = {
    "password": "refuses the user or password in DATABASE_URL.",
    "pg_hba.conf": "does not admit this user from this machine. See its pg_hba.conf.",
    "does not exist": "has no such user or database. Create them, or correct DATABASE_URL.",
    "permission denied": "does not let this user in. Make the user in DATABASE_URL the database's owner.",
    "invalid": "does not accept the options in DATABASE_URL.",
}
"""By the words in PostgreSQL's message, which is not shown, as a mistyped URL can put a password anywhere in it."""

log = logging.getLogger(__name__)


def prepare_site(patience: float = 0) -> None:
    """Creates or upgrades the database, waiting `patience` seconds for it. Commands that start together take turns."""
    _connect(patience)
    _shut_others_out()
    with our_turn():
        _migrate()
        Site.current()
        load_starter_catalogue()


def _migrate() -> None:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if any(app in loader.migrated_apps for app, _ in loader.applied_migrations.keys() - loader.disk_migrations.keys()):
        raise RefusedError("A newer FilmTrust has upgraded this database. Upgrade this one too, or restore a backup.")
    if not executor.migration_plan(loader.graph.leaf_nodes()):
        return
    try:
        call_command("migrate", interactive=False, verbosity=0)
    except DatabaseError as error:
        if "permission denied" not in str(error):
            raise
        raise RefusedError("PostgreSQL does not let the user in DATABASE_URL make tables. Make it the owner.") from None


def _shut_others_out() -> None:
    """SQLite lets every user read its files, and an admin may have made the folder that way too."""
    for ending in ("", "-wal", "-shm") if connection.vendor == "sqlite" else ():
        with suppress(OSError):
            file = Path(f"{connection.settings_dict['NAME']}{ending}")
            file.chmod(file.stat().st_mode & 0o700)


def _connect(patience: float) -> None:
    deadline, waiting = time.monotonic() + patience, False
    while True:
        try:
            return connection.ensure_connection()
        except DatabaseError as error:
            if connection.vendor == "sqlite":
                raise RefusedError(f"Cannot open {connection.settings_dict['NAME']}: {error}.") from None
            for words, fault in LASTING_FAULTS.items():
                if words in str(error):
                    raise RefusedError(f"PostgreSQL {fault}") from None
        if time.monotonic() >= deadline:
            raise RefusedError("PostgreSQL does not answer. Start it, or correct the host and port in DATABASE_URL.")
        if not waiting:
            log.warning("Waiting up to %d s for PostgreSQL.", patience)
        waiting = True
        time.sleep(0.5)


@contextmanager
def our_turn() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "prepare.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [PREPARING])
        yield  # a failure ends the command, and the lock goes with its connection
        cursor.execute("SELECT pg_advisory_unlock(%s)", [PREPARING])
