import charset_normalizer


def decode(data: bytes) -> str | None:
    """A file's text, or None if it is in no encoding that we read."""
    readings = charset_normalizer.from_bytes(data, threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"])
    best = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)  # nearly anything is cp1252
    return None if best is None else str(best)


def inert(cell: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it as a formula."""
    return f"'{cell}" if cell.startswith(tuple("=+-@\t\r")) else cell
