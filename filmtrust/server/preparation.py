import fcntl

from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Site
from filmtrust.films.starter import load_starter_catalogue


def prepare_site() -> None:
    """Creates or upgrades the database. Commands that start together take turns."""
    with (settings.DATA_DIR / "prepare.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        try:
            executor = MigrationExecutor(connection)
        except OperationalError as error:
            raise RefusedError(f"Cannot open the database: {str(error).splitlines()[0]}") from error
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0)
        Site.current()
        load_starter_catalogue()
