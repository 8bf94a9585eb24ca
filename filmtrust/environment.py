"""Turns environment variables into settings, and stops with a hint at a wrong one."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

CHECKOUT = Path(__file__).resolve().parent.parent
SQLITE_OPTIONS = {
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
}


def data_dir() -> Path:
    default = CHECKOUT / "data" if (CHECKOUT / "manage.py").exists() else Path("~/.local/share/filmtrust")
    return _folder("FILMTRUST_DATA_DIR", default)


def storage_dir(default: Path) -> Path:
    """The one folder that every machine of a site shares."""
    return _folder("FILMTRUST_STORAGE_DIR", default)


def _folder(name: str, default: Path) -> Path:
    folder = Path(os.environ.get(name) or default).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot make {folder}: {error.strerror}. Set {name}.") from None
    if not os.access(folder, os.W_OK):
        raise ImproperlyConfigured(f"Cannot write to {folder}. Give it to this user, or set {name}.")
    return folder


def secret_key(folder: Path) -> str:
    if key := os.environ.get("FILMTRUST_SECRET_KEY"):
        return key
    path = folder / "secret_key"
    if not path.exists():
        # Linking a finished file means that processes which start together all get the same key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text().strip()


def url(name: str, schemes: tuple[str, ...], example: str) -> str:
    """A variable's value, or "" if it is not set. The error leaves the value out, as it may hold a password."""
    value = os.environ.get(name, "").strip()
    if value and value.partition("://")[0] not in schemes:
        raise ImproperlyConfigured(f"{name} should look like {example}")
    return value


def site_url() -> str:
    address = url("FILMTRUST_SITE_URL", ("http", "https"), "https://films.example.org").rstrip("/")
    if address and (urlsplit(address).path or not urlsplit(address).hostname):
        raise ImproperlyConfigured("FILMTRUST_SITE_URL should be a host with no path, like https://films.example.org")
    return address


def is_public(address: str) -> bool:
    return urlsplit(address).hostname not in (None, "localhost", "127.0.0.1", "::1")


def service_url(name: str, default: str) -> str:
    """Where an outside service answers. No request can be sent to `none://`."""
    return url(name, ("https", "http", "none"), default) or default


def database(folder: Path) -> dict[str, Any]:
    address = url("DATABASE_URL", ("postgres", "postgresql", "sqlite"), "postgres://user:password@host/name")
    config = environ.Env.db_url_config(address) if address else {"NAME": folder / "filmtrust.sqlite3"}
    if not address.startswith("postgres"):
        config |= {"ENGINE": "django.db.backends.sqlite3", "OPTIONS": SQLITE_OPTIONS}
    return {**config, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def mail() -> dict[str, Any]:
    """Django's EMAIL_* settings, or none where mail is not set up."""
    schemes = ("smtp", "smtp+tls", "smtp+ssl", "filemail")
    address = url("EMAIL_URL", schemes, "smtp+tls://user:password@mail.example.org:587")
    return dict(environ.Env.email_url_config(address)) if address else {}
