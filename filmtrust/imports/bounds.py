"""Holds a history to the limits of what a member could type in, so that all of it can be edited afterwards."""

from collections import Counter

from filmtrust.core.errors import RefusedError
from filmtrust.imports.history import History, Record
from filmtrust.imports.readers.limits import MAX_ROWS, at_most
from filmtrust.ratings import models as limits


def hold_to_limits(history: History) -> None:
    """A film that is over a limit fails alone. For a list, the file is refused."""
    at_most(MAX_ROWS, len(history.records), "films")
    at_most(limits.MOST_LISTS, len(history.lists), "lists")
    sizes = Counter(place.list_number for record in history.records for place in record.places)
    for number, named in enumerate(history.lists):
        at_most(limits.MOST_ITEMS, sizes[number], f"films in the list {named.name[:40]!r}")
        if len(named.name) > limits.LONGEST_LIST_NAME or len(named.description) > limits.LONGEST_NOTE:
            raise RefusedError(f"The name or description of the list {named.name[:40]!r} is too long.")
    for record in history.records:
        if record.viewings or record.reviews or record.places:
            record.error = record.error or _excess(record)


def _excess(record: Record) -> str:
    notes = [viewing.note for viewing in record.viewings] + [place.note for place in record.places]
    tags = [viewing.tags for viewing in record.viewings]
    measures = (
        ("viewings", limits.MOST_VIEWINGS, [record.viewings]),
        ("characters in a review", limits.LONGEST_REVIEW, [review.text for review in record.every_review]),
        ("characters in a note", limits.LONGEST_NOTE, notes),
        ("tags on a viewing", limits.MOST_TAGS, tags),
        ("characters in a tag", limits.LONGEST_TAG, [tag for some in tags for tag in some]),
    )
    for things, limit, values in measures:
        if any(len(value) > limit for value in values):
            return f"It has more than {limit:,} {things}, which is the limit."
    return ""
