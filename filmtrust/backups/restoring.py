"""Replacing the site with a backup, in one transaction."""

import shutil
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.db.migrations.recorder import MigrationRecorder

from filmtrust.backups import archive, keys, schema, stored
from filmtrust.backups.archive import DamagedError, Manifest, NewerError, Reader
from filmtrust.backups.engines import engine
from filmtrust.backups.engines.base import Engine
from filmtrust.backups.resuming import Promises, resume
from filmtrust.backups.safety import safety_copy
from filmtrust.core.errors import RefusedError


def restore(path: Path, say: Callable[[str], None]) -> Manifest:
    """It asks for a build, and leaves the caller to finish it. Nothing is said until the backup is in."""
    with archive.open_checked(path) as backup:
        version, database = _version_of(backup), engine()
        _check_room(backup)
        with database.alone():
            transaction.on_commit(partial(keys.adopt, backup.secret_key))
            present = schema.of_database()
            promises = Promises.of_site() if present == schema.latest() else None
            with safety_copy(present) as notes, stored.replacing(backup):
                _load(backup, database, present, version)
                notes += resume(backup.secret_key, promises)
    if database.mended:
        notes.append(f"{database.mended:,} texts had characters such as NUL, which PostgreSQL cannot hold: now �.")
    for note in notes:
        say(note)
    return backup.manifest


def _version_of(backup: Reader) -> schema.Version:
    version = frozenset(backup.manifest.migrations)
    if not version <= schema.latest():
        raise NewerError
    if not version or not schema.is_whole(version):
        raise DamagedError("its list of migrations has gaps")
    held = {name: contents.columns for name, contents in backup.manifest.tables.items()}
    if any(held.get(table.name) != list(table.columns) for table in schema.tables(version)):
        raise DamagedError("its tables are not those that its migrations make")
    return version


def _check_room(backup: Reader) -> None:
    """On SQLite it takes more than this. The point is to refuse at once what could never fit."""
    if backup.unpacked_size > (free := shutil.disk_usage(settings.DATA_DIR).free):
        size = backup.unpacked_size >> 20
        raise RefusedError(f"The backup unpacks to {size:,} MB, and {settings.DATA_DIR} has {free >> 20:,} MB free.")


def _load(backup: Reader, database: Engine, present: schema.Version, version: schema.Version) -> None:
    """Loads the rows into the tables of their own day, and migrates from there."""
    last_ids = Counter(database.last_ids()) | Counter(backup.manifest.last_ids)
    if present != version:
        database.drop([*schema.names(schema.present_tables()), MigrationRecorder.Migration._meta.db_table])
        schema.migrate(version)
    with database.refilling(schema.names(schema.tables(version))):
        for table in schema.tables(version):
            try:
                database.insert(table, () if table.is_derived else backup.batches(table.name))
            except OverflowError as error:
                raise DamagedError(f"{table.name} has a number that is too large") from error
    ContentType.objects.clear_cache()
    database.skip_ids(last_ids)
    if version != schema.latest():
        schema.migrate(schema.latest())
        database.skip_ids(last_ids)  # SQLite forgets them when it alters a table
