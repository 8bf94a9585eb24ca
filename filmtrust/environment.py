"""Turns environment variables into settings, and stops with a hint at a wrong one.

No hint repeats a value that could hold a password.
"""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from difflib import get_close_matches
from email.utils import parseaddr
from ipaddress import IPv4Network, IPv6Network, ip_network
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
POSTGRESQL_OPTIONS = {"connect_timeout": 5}
VARIABLES = (
    "DATABASE_URL",
    "EMAIL_URL",
    "FILMTRUST_API_RATE",
    "FILMTRUST_CATALOGUE_URL",
    "FILMTRUST_DATA_DIR",
    "FILMTRUST_DEBUG",
    "FILMTRUST_FROM_EMAIL",
    "FILMTRUST_PROXIES",
    "FILMTRUST_SECRET_KEY",
    "FILMTRUST_SITE_URL",
    "FILMTRUST_STORAGE_DIR",
    "FILMTRUST_TMDB_IMAGES_URL",
    "FILMTRUST_TMDB_URL",
    "FILMTRUST_WIKIDATA_URL",
    "REDIS_URL",
)
SHORTEST_KEY = 50
PLACEHOLDER = re.compile(r"(change|replace).?(me|this)|insecure|placeholder|example|secret.?key", re.IGNORECASE)


def refuse_unknown_names() -> None:
    for name in sorted(os.environ):
        if name.upper().startswith(("FILMTRUST_", "FILM_TRUST_")) and name not in VARIABLES:
            known = {variable.removeprefix("FILMTRUST_"): variable for variable in VARIABLES}
            close = get_close_matches(name.upper().partition("TRUST_")[2], known, n=1)
            hint = f"Did you mean {known[close[0]]}?" if close else "docs/running.md lists them."
            raise ImproperlyConfigured(f"{name} is not a setting. {hint}")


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


def given_key() -> str:
    return os.environ.get("FILMTRUST_SECRET_KEY", "").strip()


def secret_key(folder: Path) -> str:
    given = given_key()
    key = given or made_once(folder / "secret_key")
    if len(key) < SHORTEST_KEY or len(set(key)) < 10 or PLACEHOLDER.search(given):
        raise ImproperlyConfigured(
            f"{'FILMTRUST_SECRET_KEY' if given else folder / 'secret_key'} should hold {SHORTEST_KEY} or more random "
            "characters. `openssl rand -hex 32` makes some."
        )
    return key


def made_once(path: Path) -> str:
    """The random text in a file that only its owner can read, which is made if it is missing."""
    try:
        if not path.exists():
            # Linking a finished file means that processes which start together all get the same text.
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                os.link(draft.name, path)
        return path.read_text(errors="replace").strip()
    except OSError as error:
        raise ImproperlyConfigured(f"Cannot use {path}: {error.strerror}. Check its owner and its disk.") from None


def debug(site_is_public: bool) -> bool:
    value = os.environ.get("FILMTRUST_DEBUG", "")
    if value not in ("", "0", "1"):
        raise ImproperlyConfigured("FILMTRUST_DEBUG should be 1 or 0.")
    if value == "1" and site_is_public:
        raise ImproperlyConfigured(
            "FILMTRUST_DEBUG shows secrets to anyone who can reach FILMTRUST_SITE_URL. Unset it."
        )
    return value == "1"


def url(name: str, schemes: tuple[str, ...], example: str) -> str:
    """A variable's value, or "" if it is not set."""
    value = os.environ.get(name, "").strip()
    if value and not _is_well_formed(value, schemes):
        hint = ", with any / ? # [ ] in the password percent-encoded" if "@" in value and "@" in example else ""
        raise ImproperlyConfigured(f"{name} should look like {example}{hint}")
    return value


def _is_well_formed(address: str, schemes: tuple[str, ...]) -> bool:
    if address.partition("://")[0] not in schemes:
        return False
    if address.startswith(("sqlite:", "filemail:", "none:")):
        return True
    try:
        parts = urlsplit(address)
        has_host = parts.hostname or address.startswith("postgres")  # which otherwise goes by a socket
        return bool(has_host) and parts.port != 0 and "@" not in parts.path + parts.query and "#" not in address
    except ValueError:
        return False


def site_url() -> str:
    """Spelt as a browser spells its origin, which is what CSRF compares."""
    address = url("FILMTRUST_SITE_URL", ("http", "https"), "https://films.example.org").rstrip("/")
    if not address:
        return ""
    scheme, _, host = address.lower().partition("://")
    with suppress(UnicodeError):
        host = host.removesuffix(":443" if scheme == "https" else ":80").encode("idna").decode()
        if re.fullmatch(r"([a-z0-9.-]+|\[[0-9a-f:]+\])(:\d+)?", host):
            return f"{scheme}://{host}"
    raise ImproperlyConfigured("FILMTRUST_SITE_URL should be a host with no path, like https://films.example.org")


def is_public(address: str) -> bool:
    return urlsplit(address).hostname not in (None, "localhost", "127.0.0.1", "::1")


def proxies() -> list[IPv4Network | IPv6Network]:
    entries = os.environ.get("FILMTRUST_PROXIES", "").replace(",", " ").split()
    with suppress(ValueError):
        if all(network.prefixlen for network in map(ip_network, entries)):
            return list(map(ip_network, entries))
    raise ImproperlyConfigured("FILMTRUST_PROXIES should list the proxies' own addresses, like 10.0.0.7,192.0.2.0/24")


def service_url(name: str, default: str) -> str:
    """Where an outside service answers. No request can be sent to `none://`."""
    return url(name, ("https", "http", "none"), default or "https://mirror.example.org/films") or default


def redis_url() -> str:
    address = url("REDIS_URL", ("redis", "rediss"), "redis://:password@host:6379/0")
    if not re.fullmatch(r"/?\d*", urlsplit(address).path):
        raise ImproperlyConfigured("REDIS_URL should end with a database's number, like redis://host:6379/0")
    return address


def database(folder: Path) -> dict[str, Any]:
    address = url("DATABASE_URL", ("postgres", "postgresql", "sqlite"), "postgres://user:password@host:5432/name")
    config: dict[str, Any] = environ.Env.db_url_config(address) if address else {"NAME": folder / "filmtrust.sqlite3"}
    if not address.startswith("postgres"):
        config |= {"ENGINE": "django.db.backends.sqlite3", "OPTIONS": SQLITE_OPTIONS}
    elif config.get("NAME"):
        config["OPTIONS"] = POSTGRESQL_OPTIONS | config.get("OPTIONS", {})
    else:
        raise ImproperlyConfigured("DATABASE_URL should end with a database's name, like postgres://user@host/name")
    return {**config, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def mail() -> dict[str, Any]:
    """Django's EMAIL_* settings, or none where mail is not set up."""
    schemes = ("smtp", "smtp+tls", "smtp+ssl", "filemail")
    address = url("EMAIL_URL", schemes, "smtp+tls://user:password@mail.example.org:587")
    return dict(environ.Env.email_url_config(address)) if address else {}


def mail_sender(host: str) -> str:
    sender = os.environ.get("FILMTRUST_FROM_EMAIL", "").strip()
    if sender and not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(sender)[1]):
        raise ImproperlyConfigured("FILMTRUST_FROM_EMAIL should look like club@example.org")
    return sender or f"filmtrust@{host}"
