"""Holds a history to the numbers that a member could type in. The readers have checked each value's length."""

from collections import Counter

from filmtrust.imports.history import History
from filmtrust.imports.readers.limits import at_most
from filmtrust.ratings import models as limits


def hold_to_limits(history: History) -> None:
    """A film that is over a limit fails alone. For a list, the file is refused."""
    at_most(limits.MOST_LISTS, len(history.lists), "lists")
    sizes = Counter(place.list_number for record in history.records for place in record.places)
    for number, named in enumerate(history.lists):
        at_most(limits.MOST_ITEMS, sizes[number], f"films in the list {named.name[:40]!r}")
    for record in history.records:
        if len(record.viewings) + len(record.reviews[1:]) > limits.MOST_VIEWINGS:  # further reviews get one each
            record.error = f"It has more than {limits.MOST_VIEWINGS:,} viewings, which is the limit."
