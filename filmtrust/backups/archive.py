"""The backup file: a ZIP whose comment, its last 64 bytes, is the SHA-256 of all that comes before.

Every version must keep the first entry, the checksum and the manifest's `format`, so that older ones can refuse it.
"""

import hashlib
import os
import shutil
import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import IO, Annotated, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import msgspec

from filmtrust.backups.disk import whole_file
from filmtrust.core.errors import RefusedError

FORMAT = 1
MARK = "filmtrust-backup"
MANIFEST = "manifest.json"
SECRET_KEY = "secret_key"
MOST_ROWS = 1000
"""In a batch."""
USUAL_BYTES = 2**22
MOST_BYTES = 100 * 2**20
"""Of anything that is read whole. The largest row is an upload of 50 MB."""

_CHECKSUM_BYTES = 64
_LENGTH = struct.Struct(">I")
_UNREADABLE = (BadZipFile, zlib.error, struct.error, EOFError, KeyError, ValueError, OverflowError, RuntimeError)

Rows = Sequence[Sequence[Any]]


class Contents(msgspec.Struct):
    """Of a table."""

    columns: list[str]
    rows: int


class Manifest(msgspec.Struct):
    format: int
    made_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Contents]
    last_ids: dict[str, Annotated[int, msgspec.Meta(ge=0, le=2**62)]]
    """The highest that each table has ever given out."""

    @property
    def summary(self) -> str:
        tables = {"members": "accounts_member", "films": "films_film", "ratings": "ratings_rating"}
        counts = (f"{self.tables[name].rows:,} {noun}" for noun, name in tables.items() if name in self.tables)
        return f"a site of {', '.join(counts)}"


class _AnyManifest(msgspec.Struct):
    format: int


class DamagedError(RefusedError):
    def __init__(self, why: str) -> None:
        super().__init__(f"The backup is damaged: {why}.")


class NewerError(RefusedError):
    def __init__(self) -> None:
        super().__init__("The backup was made by a newer version of FilmTrust. Upgrade, then restore it.")


class Writer:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive

    def add(self, name: str, content: bytes) -> None:
        self._archive.writestr(name, content)

    def add_file(self, name: str, file: IO[bytes]) -> None:
        with self._archive.open(ZipInfo(name), "w") as entry:
            shutil.copyfileobj(file, entry)

    def add_table(self, name: str, batches: Iterable[Rows]) -> int:
        """Each batch is its length in bytes, then a MessagePack array of rows. Returns how many rows there were."""
        count = 0
        with self._archive.open(f"tables/{name}", "w", force_zip64=True) as entry:
            for rows in batches:
                entry.writelines(_packed(rows))
                count += len(rows)
        return count


class Reader:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        entries = archive.infolist()
        if any(entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or entry.header_offset < 0 for entry in entries):
            raise DamagedError("it is not packed as a backup is")
        self.names = archive.namelist()
        self.unpacked_size = sum(entry.file_size for entry in entries)
        manifest = self.read(MANIFEST)
        if msgspec.json.decode(manifest, type=_AnyManifest).format > FORMAT:
            raise NewerError
        self.manifest = msgspec.json.decode(manifest, type=Manifest)
        self.secret_key = self.read(SECRET_KEY).decode()
        if not self.secret_key.strip():
            raise DamagedError("it has no secret key")

    def read(self, name: str) -> bytes:
        with _reading(name), self._archive.open(name) as entry:
            return _take(entry, self._archive.getinfo(name).file_size)

    def batches(self, table: str) -> Iterator[Rows]:
        contents, count = self.manifest.tables[table], 0
        width = len(contents.columns)
        row = Annotated[tuple[Any, ...], msgspec.Meta(min_length=width, max_length=width)]
        decoder = msgspec.msgpack.Decoder(Annotated[list[row], msgspec.Meta(max_length=MOST_ROWS)])
        with _reading(table), self._archive.open(f"tables/{table}") as entry:
            while length := entry.read(_LENGTH.size):
                rows = decoder.decode(_take(entry, *_LENGTH.unpack(length)))
                count += len(rows)
                yield rows
        if count != contents.rows:
            raise DamagedError(f"{table} has {count:,} rows, not {contents.rows:,}")


@contextmanager
def create(path: Path) -> Iterator[Writer]:
    with whole_file(path) as file:
        with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            archive.comment = bytes(_CHECKSUM_BYTES)
            archive.writestr(MARK, b"", ZIP_STORED)
            yield Writer(archive)
        file.write(_checksum(file))


@contextmanager
def open_checked(path: Path) -> Iterator[Reader]:
    if not path.is_file():
        raise RefusedError(f"{path} is not a file." if path.exists() else f"There is no file {path}.")
    with path.open("rb") as file:
        if not is_backup(path):
            raise RefusedError(f"{path} is not a FilmTrust backup.")
        if _checksum(file) != file.read():
            raise DamagedError("it was cut short or altered")
        with _reading("its list of contents"):
            reader = Reader(ZipFile(file))
        yield reader


def is_backup(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(30 + len(MARK))[30:] == MARK.encode()  # where a ZIP has its first name


def _checksum(file: IO[bytes]) -> bytes:
    """Of all but the file's own checksum, at whose start it leaves the file."""
    left, digest = file.seek(0, os.SEEK_END) - _CHECKSUM_BYTES, hashlib.sha256()
    file.seek(0)
    while left > 0 and (block := file.read(min(left, 2**20))):
        digest.update(block)
        left -= len(block)
    return digest.hexdigest().encode()


def _packed(rows: Rows) -> list[bytes]:
    batch = msgspec.msgpack.encode(rows)
    if len(batch) > USUAL_BYTES and (half := len(rows) // 2):
        return _packed(rows[:half]) + _packed(rows[half:])
    if len(batch) > MOST_BYTES:
        raise RefusedError(f"A row of more than {MOST_BYTES >> 20} MB cannot be backed up.")
    return [_LENGTH.pack(len(batch)), batch]


def _take(entry: IO[bytes], size: int) -> bytes:
    if size > MOST_BYTES:
        raise DamagedError(f"a part of it claims more than {MOST_BYTES >> 20} MB")
    return entry.read(size)


@contextmanager
def _reading(what: str) -> Iterator[None]:
    try:
        yield
    except (*_UNREADABLE, msgspec.DecodeError) as error:
        raise DamagedError(f"{what} cannot be read") from error
