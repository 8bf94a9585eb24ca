"""What every reader of tables shares: from a file to text, and from a line to cells."""

import csv
import gzip
import lzma
import re
import zipfile
import zlib
from typing import IO, Any, cast

GZIP = b"\x1f\x8b"
SEPARATORS = ("::", "\t", ";", ",", "|")
"""Those of data sets, the least likely to occur by chance first."""
DAMAGE = (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, NotImplementedError)
"""What reading a file raises if it is missing, or its packing is damaged."""


def unpacked(file: IO[bytes]) -> IO[bytes]:
    """The content of a buffered file, which may be gzipped."""
    return cast(IO[bytes], gzip.GzipFile(fileobj=file)) if cast(Any, file).peek(2).startswith(GZIP) else file


def cannot_read(name: object, error: Exception) -> str:
    return f"Cannot read {name}: {getattr(error, 'strerror', None) or str(error)[:200] or 'it ends too soon'}."


def decode(data: bytes) -> str | None:
    """A file's text, or None if it is in no encoding that we read."""
    import charset_normalizer

    readings = charset_normalizer.from_bytes(data, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"])
    best = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)  # nearly anything is cp1252
    return None if best is None else str(best)


def cells_of(line: str, separator: str) -> list[str]:
    """A line is read alone, so that a stray quotation mark spoils no other."""
    cells = (
        line.split("::") if separator == "::" else next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    )
    return [cell.strip() for cell in cells]


def column_name(heading: str) -> str:
    """`User_ID` as `userid`."""
    return re.sub(r"[\W_]", "", heading.lower())


def inert(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it as a formula."""
    return f"'{cell}" if cell.startswith(tuple("=+-@\t\r")) else cell
