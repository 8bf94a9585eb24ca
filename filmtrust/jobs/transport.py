"""Kombu's SQLite transport, for sites without Redis: quick to notice a message, cheap to poll, and self-mending.

A message only wakes a worker, so a file that is damaged is thrown away, and one that is missing is made again.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty
from typing import Any, cast

from django.conf import settings
from kombu.transport import sqlalchemy
from kombu.transport.sqlalchemy.models import metadata
from sqlalchemy import Engine, StaticPool, create_engine
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import sessionmaker

from filmtrust.core.outages import Breaker

_WAITING = "SELECT 1 FROM kombu_message JOIN kombu_queue q ON q.id = queue_id WHERE q.name = ? AND visible LIMIT 1"
_FAULTS = (sqlite3.Error, SQLAlchemyError, OSError, ValueError)
_DAMAGE = ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_IOERR_SHORT_READ")

_polls = Breaker("The broker's file", seconds=1)


class Channel(sqlalchemy.Channel):
    """Each channel has a connection of its own, so none is shared across a fork."""

    _database: sqlite3.Connection | None = None

    def _open(self) -> tuple[Engine, Any]:
        self._path = Path(settings.DATA_DIR, "broker.sqlite3")
        database = self._database = sqlite3.connect(self._path, timeout=1, check_same_thread=False)
        self._inode = self._path.stat().st_ino
        database.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL")
        engine = create_engine("sqlite://", creator=lambda: database, poolclass=StaticPool)
        metadata.create_all(engine)
        return engine, sessionmaker(engine)

    def _new_queue(self, queue: str, **_: Any) -> None:
        with _polls.catching(*_FAULTS), self._mending():  # failing that, its first message makes it
            super()._new_queue(queue)

    def _size(self, queue: str) -> int:
        return 0  # asked whenever a queue is declared, and never used

    def _put(self, queue: str, message: Any, **_: Any) -> None:  # type: ignore[override]  # the stubs disagree
        with self._mending():
            super()._put(queue, message)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        if not _polls.is_resting:
            with _polls.catching(*_FAULTS), self._mending() as database:
                # Kombu's own look takes the write lock and runs three ORM queries, too much for every poll.
                if database.execute(_WAITING, [queue]).fetchone():
                    try:
                        return super()._get(queue)
                    finally:
                        with database:
                            database.execute("DELETE FROM kombu_message WHERE NOT visible")
        raise Empty

    @contextmanager
    def _mending(self) -> Iterator[sqlite3.Connection]:
        try:
            if self._database and self._is_replaced():
                self._let_go()
            _ = self.session  # which opens the file
            yield cast(sqlite3.Connection, self._database)
        except _FAULTS as error:
            if getattr(error.__cause__ or error, "sqlite_errorname", "") in _DAMAGE and not self._is_replaced():
                for ending in ("-wal", "-shm", ""):
                    Path(f"{self._path}{ending}").unlink(missing_ok=True)
            self._let_go()
            raise

    def _is_replaced(self) -> bool:
        try:
            return self._path.stat().st_ino != self._inode
        except FileNotFoundError:
            return True

    def _let_go(self) -> None:
        for resource in filter(None, (self._session, self._database)):
            with suppress(*_FAULTS):
                resource.close()
        self._session = self._database = None

    def close(self) -> None:
        super().close()
        self._let_go()


class Transport(sqlalchemy.Transport):
    Channel = Channel

    @property
    def polling_interval(self) -> float:  # type: ignore[override]
        """Polls are most of what an idle site does, so they are frequent only for work that a member waits for."""
        return 0.03 if "members" in (self._callbacks or ()) else 0.25
