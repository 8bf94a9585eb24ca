import io
from pathlib import Path

import pytest
from django.core.management import call_command

from filmtrust.backups import keys
from filmtrust.server.commands import SiteCommand


@pytest.fixture
def db(transactional_db, settings, tmp_path, monkeypatch):
    """With real transactions, and files of its own. Builds and the starter catalogue are left to the live test."""
    settings.STORAGE_DIR = folder = tmp_path / "storage"
    folder.mkdir()
    settings.STORAGES = settings.STORAGES | {
        name: settings.STORAGES[name] | {"OPTIONS": {"location": folder / name}}
        for name in ("snapshots", "posters", "exports")
    }
    monkeypatch.setattr(keys, "_last_seen", settings.SECRET_KEY)
    monkeypatch.setattr(SiteCommand, "finish_build", lambda self: None)
    monkeypatch.setattr("filmtrust.server.management.commands.restore.prepare_site", lambda: None)


@pytest.fixture
def file(db, tmp_path):
    return tmp_path / "site.backup"


def run(*arguments):
    """What the command says."""
    said = io.StringIO()
    call_command(*map(str, arguments), stdout=said, stderr=said)
    return said.getvalue()


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
