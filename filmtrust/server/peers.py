"""Checks that a process which is about to start fits in with the rest of its site."""

import hashlib
import logging
import os
from collections.abc import Iterator
from contextlib import closing, contextmanager

import redis
from django.conf import settings
from django.db import connection, connections

from filmtrust.core.errors import RefusedError
from filmtrust.environment import given_key, made_once
from filmtrust.server.preparation import our_turn

_NAMES = """
    SELECT application_name FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE 'filmtrust % %'
"""

log = logging.getLogger(__name__)


@contextmanager
def among_peers() -> Iterator[None]:
    """Refuses to run beside a process that has another secret key or another folder of stored files.

    A process names its connections to PostgreSQL after both. Nothing is stored, so to change either, stop them all.
    """
    if connection.vendor == "sqlite":
        yield
        return
    key = _digest(given_key())  # a generated one is in the folder, where a restore may replace it
    folder = _digest(made_once(settings.STORAGE_DIR / "storage_id"))
    with closing(connections.create_connection("default")) as placeholder:
        with our_turn(), connection.cursor() as cursor:
            cursor.execute(_NAMES)
            for (name,) in cursor.fetchall():
                _compare(name, key, folder)
            os.environ["PGAPPNAME"] = f"filmtrust {key} {folder}"  # child processes inherit it
            placeholder.ensure_connection()  # its name shows while no other connection is open
        yield


def check_redis() -> None:
    """A Redis that is down is only waited for, as the site works without it. One that refuses us will not change."""
    if not settings.REDIS_URL:
        return
    try:
        with redis.Redis.from_url(settings.REDIS_URL, socket_connect_timeout=1, socket_timeout=1) as client:
            client.ping()
    except redis.AuthenticationError:
        raise RefusedError("Redis refuses the user or password in REDIS_URL.") from None
    except (redis.ConnectionError, redis.TimeoutError):
        log.warning("Redis does not answer. If that lasts, check the host and port in REDIS_URL.")
    except (redis.RedisError, TypeError, ValueError):
        raise RefusedError("Redis does not accept the database number or the options in REDIS_URL.") from None


def _compare(name: str, key: str, folder: str) -> None:
    _, their_key, their_folder = name.split(maxsplit=2)
    if their_folder != folder:
        raise RefusedError(
            "This site is already running with another folder of stored files. "
            "Point FILMTRUST_STORAGE_DIR at the one that every machine shares."
        )
    if their_key != key:
        raise RefusedError(
            "This site is already running with another secret key. "
            "Give every machine the same FILMTRUST_SECRET_KEY, or stop them all before changing it."
        )


def _digest(secret: str) -> str:
    return hashlib.sha256(f"peer {secret}".encode()).hexdigest()[:12]
