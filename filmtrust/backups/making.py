"""Making a backup. The site is never migrated first, so one can be made just before an upgrade."""

from pathlib import Path

import msgspec
from django.conf import settings
from django.utils import timezone

from filmtrust.backups import archive, schema, stored
from filmtrust.backups.archive import Contents, Manifest
from filmtrust.backups.engines import engine
from filmtrust.core.errors import RefusedError


def back_up(path: Path) -> Manifest:
    _check_target(path)
    with engine().one_moment():
        return write(path.resolve())


def write(path: Path) -> Manifest:
    """Of the site as the caller's transaction sees it."""
    version, database = schema.of_database(), engine()
    if not version:
        raise RefusedError("There is no site here to back up. Check FILMTRUST_DATA_DIR and DATABASE_URL.")
    manifest = Manifest(archive.FORMAT, timezone.now(), sorted(version), {}, {})
    with archive.create(path) as backup:
        stored.add_to(backup)  # first, as files are outside the transaction
        for table in schema.present_tables():
            count = backup.add_table(table.name, () if table.is_derived else database.select(table))
            manifest.tables[table.name] = Contents(list(table.columns), count)
        manifest.last_ids = {name: last for name, last in database.last_ids().items() if name in manifest.tables}
        backup.add(archive.SECRET_KEY, settings.SECRET_KEY.encode())
        backup.add(archive.MANIFEST, msgspec.json.encode(manifest))
    return manifest


def _check_target(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise RefusedError(f"{path} is not a file. Name the file to write.")
    database = Path(settings.DATABASES["default"]["NAME"]).resolve()
    is_the_sites = any(map(path.resolve().is_relative_to, (settings.DATA_DIR, settings.STORAGE_DIR, database)))
    if is_the_sites and path.exists() and path.stat().st_size and not archive.is_backup(path):
        raise RefusedError(f"{path} is one of the site's own files. Choose another name.")
