"""Kombu's SQLite transport, for sites without Redis: quick to notice a message, cheap to poll, and self-pruning."""

import sqlite3
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import sqlalchemy
from kombu.transport.sqlalchemy.models import metadata
from sqlalchemy import Engine, StaticPool, create_engine
from sqlalchemy.orm import sessionmaker

_WAITING = "SELECT 1 FROM kombu_message JOIN kombu_queue q ON q.id = queue_id WHERE q.name = ? AND visible LIMIT 1"


class Channel(sqlalchemy.Channel):
    """Each channel has a connection of its own, so none is shared across a fork."""

    def _open(self) -> tuple[Engine, Any]:
        path = settings.DATA_DIR / "broker.sqlite3"
        self._database = sqlite3.connect(path, timeout=5, check_same_thread=False)
        self._database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
        engine = create_engine("sqlite://", creator=lambda: self._database, poolclass=StaticPool)
        metadata.create_all(engine)
        return engine, sessionmaker(engine)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Kombu's own look takes the write lock and runs three ORM queries, too much for every poll.
        if not self.session or not self._database.execute(_WAITING, [queue]).fetchone():
            raise Empty
        message = super()._get(queue)
        with self._database:
            self._database.execute("DELETE FROM kombu_message WHERE NOT visible")
        return message

    def close(self) -> None:
        super().close()
        if self._session:
            self._session.close()
            self._database.close()


class Transport(sqlalchemy.Transport):
    Channel = Channel
    connection_errors = (*sqlalchemy.Transport.connection_errors, sqlite3.OperationalError)
    polling_interval = 0.025
