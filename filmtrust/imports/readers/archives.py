"""Unpacks an upload into its files, within the limits."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from filmtrust.core.errors import RefusedError
from filmtrust.imports.readers import limits
from filmtrust.imports.readers.errors import DamagedError
from recommender.text import DAMAGE, GZIP

ZIP = (b"PK\x03\x04", b"PK\x05\x06")
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
ZIP_ERRORS = (*DAMAGE, ValueError, OverflowError)

_JUNK = re.compile(r"(?:^|/)(?:__MACOSX/|\._|\.DS_Store$|~\$)|/$")
_PROTECTED = "The file is protected by a password. Save it without one."


class File(NamedTuple):
    path: str
    content: bytes | None
    """None if it is damaged."""
    is_workbook: bool = False


def check_size(content: bytes) -> None:
    """Refuses what is empty, too large or encrypted, quickly enough for a web request."""
    if len(content) > limits.MAX_BYTES:
        raise RefusedError(f"The file is over the limit of {limits.MAX_BYTES >> 20} MB.")
    if not content or content.isspace():
        raise RefusedError("The file is empty.")
    if content.startswith(ZIP):
        Unpacker().open_zip(content)
    elif content.startswith(GZIP):
        Unpacker().gunzip(content)
    elif content.startswith(OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in content:
        raise RefusedError(_PROTECTED)


class Unpacker:
    """Archives inside archives share one allowance."""

    def __init__(self) -> None:
        self.bytes_left = limits.MAX_UNPACKED_BYTES
        self.members = 0

    def files(self, content: bytes, path: str, depth: int = 0) -> Iterator[File]:
        if not content.startswith((*ZIP, GZIP)):
            yield File(path, content, content.startswith(OLD_OFFICE))
        elif depth == limits.MAX_ARCHIVE_DEPTH:
            raise DamagedError("The file is packed too many times over. Unpack it first.")
        elif content.startswith(GZIP):
            yield from self.files(self.gunzip(content), path.removesuffix(".gz"), depth + 1)
        else:
            archive = self.open_zip(content)
            if WORKBOOK_PARTS.intersection(archive.namelist()):
                yield File(path, content, is_workbook=True)
            else:
                yield from self._members(archive, depth + 1)

    def open_zip(self, content: bytes) -> zipfile.ZipFile:
        self.members += content.count(b"PK\x01\x02")  # before the directory is parsed, which takes time
        limits.at_most(limits.MAX_MEMBERS, self.members, "files")
        try:
            archive = zipfile.ZipFile(io.BytesIO(content))
        except ZIP_ERRORS:
            raise DamagedError("The file is damaged or incomplete. Download or save it again.") from None
        if any(member.flag_bits & 1 for member in archive.infolist()):
            raise RefusedError(_PROTECTED)
        self._spend(sum(member.file_size for member in archive.infolist()))
        return archive

    def gunzip(self, content: bytes) -> bytes:
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(content)).read(self.bytes_left + 1)
        except ZIP_ERRORS:
            raise DamagedError("The gzip file is damaged or incomplete. Download it again.") from None
        self._spend(len(data))
        return data

    def _members(self, archive: zipfile.ZipFile, depth: int) -> Iterator[File]:
        for member in archive.infolist():
            path = member.filename.replace("\\", "/")
            if not _JUNK.search(path):
                try:
                    yield from self.files(_read(archive, member), path, depth)
                except DamagedError:
                    yield File(path, None)

    def _spend(self, size: int) -> None:
        self.bytes_left -= size
        if self.bytes_left < 0:
            raise RefusedError(f"Unpacked, the file is over the limit of {limits.MAX_UNPACKED_BYTES >> 20} MB.")


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Stops at the declared size, so a member that understates it fails its checksum."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # zipfile cannot stop the others
        raise RefusedError("The ZIP is compressed in an unusual way. Unpack it, and zip it again with the defaults.")
    try:
        with archive.open(member) as file:
            return file.read(member.file_size + 1)
    except ZIP_ERRORS:
        raise DamagedError from None
