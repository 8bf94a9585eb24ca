"""Turns the files that members bring into a `History`. Nothing here touches the database."""

from filmtrust.imports.readers.archives import check_size
from filmtrust.imports.readers.errors import AmbiguousDatesError
from filmtrust.imports.readers.formats import read_history
from filmtrust.imports.readers.limits import MAX_BYTES

__all__ = ["MAX_BYTES", "AmbiguousDatesError", "check_size", "read_history"]
