from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any


def by_first(rows: Iterable[Sequence[Any]]) -> defaultdict[Any, list[Any]]:
    """The rest of each row, by its first value. A rest of one value stands alone."""
    grouped = defaultdict(list)
    for row in rows:
        grouped[row[0]].append(row[1] if len(row) == 2 else row[1:])
    return grouped
