"""Who is in an export, and what of theirs is read."""

from collections.abc import Iterator
from typing import NamedTuple, Self

import numpy as np
from django.db.models import Q, QuerySet

from filmtrust.accounts.models import Member, Visibility
from filmtrust.core.bulk import batches
from filmtrust.core.columns import id_list
from filmtrust.core.models import Source
from filmtrust.exports.models import Edition, ExportKind, State
from filmtrust.films.models import Film
from filmtrust.ratings.models import Rating
from filmtrust.recommendations.snapshots import SCALE, entries, ids
from filmtrust.trust.levels import band
from filmtrust.trust.selectors import shared_links
from filmtrust.trust.visibility import may_see
from recommender.anonymity.ratings import FEWEST_RATERS, raters
from recommender.arrays import Ints, Sparse, positions, sparse
from recommender.data import Dataset, Index
from recommender.serving.entries import Entries

TYPED_BY_MEMBERS = (None, Source.Kind.IMPORT)
_HIDDEN = Q(visibility=Visibility.FRIENDS)


def lone_simulation() -> Source | None:
    """The simulated community, if nobody else shares a rating. Consent plays no part, so this gives none away."""
    simulation = Source.objects.filter(kind=Source.Kind.SIMULATION).first()
    others = Member.objects.exclude(source=simulation)
    return None if simulation is None or Rating.objects.pooled().filter(member__in=others).exists() else simulation


def participants(kind: str, reader: Member | None, simulation: Source | None) -> QuerySet[Member]:
    """People can be found in a pseudonymised export, so it holds only profiles open to all members and its reader."""
    members = Member.objects.filter(is_active=True)
    if simulation:
        members = members.filter(source=simulation)
    else:
        members = members.filter(**{f"in_{kind}_research": True}).exclude(source__kind=Source.Kind.SIMULATION)
    if kind == ExportKind.ANONYMISED:
        return members
    return members.exclude(_HIDDEN).filter(may_see(reader) if reader else Q())


class Roll(NamedTuple):
    """The ids of the active members at one moment, and of those among them who take part."""

    everyone: Ints
    included: Ints

    @classmethod
    def call(cls, included: QuerySet[Member]) -> Self:
        return cls(ids(Member.objects.filter(is_active=True)), ids(included))


def still_stands(edition: Edition) -> bool:
    """False once anyone in it may no longer be, or any member of its day is gone, whether they were in it or not.

    Were it only those in it, suspending someone or seeing them leave would show whether they had opted in.
    """
    stored = Edition.objects.filter(pk=edition.pk, state=State.READY).values_list(*Roll._fields).first()
    if stored is None:
        return False
    everyone, included = (np.frombuffer(then, np.int32) for then in stored)
    present = participants(edition.kind, edition.reader, lone_simulation())
    return _holds_all(Member.objects.filter(is_active=True), everyone) and _holds_all(present, included)


def _holds_all(members: QuerySet[Member], wanted: Ints) -> bool:
    """The database counts them. It is sent their ids or the gaps between them, whichever are fewer."""
    is_wanted = np.zeros(wanted.max(initial=0) + 1, bool)
    is_wanted[wanted] = True
    gaps = np.flatnonzero(~is_wanted)
    if len(gaps) < len(wanted):
        return members.filter(pk__lt=len(is_wanted)).exclude(pk__in=id_list(gaps)).count() == len(wanted)
    return members.filter(pk__in=id_list(wanted)).count() == len(wanted)


def read_data(members: QuerySet[Member], roll: Roll, simulation: Source | None) -> Dataset:
    """The ratings that are not private, and the blurred follows between profiles that all members may see."""
    # What someone types into a simulated account is not simulated.
    origin = Q(source=simulation) if simulation else Q()
    rated = entries(Rating.objects.pooled().filter(origin, member__in=members).values_list("member", "film", "stars"))
    linked = entries(shared_links().filter(origin, truster__in=members))
    hidden = ids(Member.objects.filter(_HIDDEN))
    linked = linked[~np.isin(linked["source"], hidden) & ~np.isin(linked["target"], hidden)]
    levels, places = np.unique(linked["value"], return_inverse=True)
    linked["value"] = np.array([band(int(level)) for level in levels])[places]  # a data set's are not banded yet
    people, films = roll.included, np.unique(rated["target"])
    ratings, links = _matrix(rated, people, films), _matrix(linked, people, people)
    return Dataset(Index(people.tolist()), Index(films.tolist()), ratings, links, SCALE)


def film_table(data: Dataset) -> Iterator[tuple[int, str | None, int | None, str | None]]:
    """TMDB's titles are not ours to pass on, and a rare title that a member typed could be anything, or name them."""
    counts = dict(zip(data.films.ids, raters(data.ratings).tolist(), strict=True))
    for some in batches(counts):
        rows = Film.objects.filter(pk__in=some).values_list("pk", "title", "year", "imdb_id", "source__kind")
        for pk, title, year, imdb_id, origin in rows:
            nameless = origin == Source.Kind.TMDB or (origin in TYPED_BY_MEMBERS and counts[pk] < FEWEST_RATERS)
            yield (pk, None, None, imdb_id) if nameless else (pk, title, year, imdb_id)


def _matrix(found: Entries, rows: Ints, columns: Ints) -> Sparse:
    """Of the entries that have both ends among the rows and columns."""
    row, column = positions(found["source"], rows), positions(found["target"], columns)
    kept = (row >= 0) & (column >= 0)
    return sparse(row[kept], column[kept], found["value"][kept].astype(np.float64), (len(rows), len(columns)))
