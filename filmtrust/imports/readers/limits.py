from filmtrust.core.errors import RefusedError

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_MEMBERS = 5_000
MAX_ARCHIVE_DEPTH = 3
MAX_WORKBOOKS = 20
MAX_ROWS = 250_000
MAX_LINES = 2_000_000
MAX_VALUES = 10_000_000
MAX_JSON_DEPTH = 32

LONGEST_PATH = 200


def at_most(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise RefusedError(f"The file holds more than {limit:,} {things}, which is the limit. Import it in parts.")
