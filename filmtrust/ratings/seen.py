"""Reads every film that a member has rated or seen, beside the site's average."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, time
from typing import Any

from django.db.models import Q

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.paging import Page, page_of
from filmtrust.core.text import fold
from filmtrust.films.models import Film
from filmtrust.ratings.averages import film_averages
from filmtrust.ratings.models import Viewing
from filmtrust.ratings.selectors import ratings_by


@dataclass
class Seen:
    film_id: int
    stars: float | None = None
    when: datetime | None = None
    """The later of the rating and the last viewing."""
    private: bool = True
    """Whether the rating is private or, without one, every viewing."""
    average: float | None = None
    title: str = ""
    year: int | None = None

    @property
    def difference(self) -> float | None:
        """From the average as it is shown, to a tenth of a star."""
        return round(self.stars - round(self.average + 1e-9, 1), 1) if self.stars and self.average else None


ORDERS: dict[str, Callable[[Seen], Any]] = {
    "date": lambda seen: seen.when,
    "stars": lambda seen: seen.stars,
    "title": lambda seen: fold(seen.title),
    "year": lambda seen: seen.year,
    "average": lambda seen: seen.average,
    "difference": lambda seen: seen.difference,
}


def films_seen(
    viewer: Viewer, member: Member, page: int, size: int, *, order: str = "date", reverse: bool = False
) -> tuple[Page[Seen], int]:
    """A page, and how many films there are. Titles run from A and the rest from the highest. Blanks are always last."""
    ratings, viewings = ratings_by(viewer, member), Viewing.objects.visible_to(viewer).filter(member=member)
    columns = ratings.values_list("film", "stars", "rated_at", "private")
    found = {row[0]: Seen(*row) for row in columns}
    for film, day, private in viewings.values_list("film", "watched_on", "private"):
        seen = found.setdefault(film, Seen(film))
        if day:
            midnight = datetime.combine(day, time(), UTC)
            seen.when = max(seen.when or midnight, midnight)
        if seen.stars is None:
            seen.private &= private

    if order in ("title", "year"):
        films = Film.objects.filter(Q(pk__in=ratings.values("film")) | Q(pk__in=viewings.values("film")))
        for film, title, year in films.values_list("pk", "title", "year"):
            seen = found.get(film, Seen(film))
            seen.title, seen.year = title, year
    needs_averages = order in ("average", "difference")
    if needs_averages:
        _add_averages(found, list(found))

    rows = _sorted(_sorted(sorted(found.values(), key=lambda seen: seen.film_id), "date"), order, reverse)
    shown = page_of(rows, page, size)
    if not needs_averages:
        _add_averages(found, [seen.film_id for seen in shown.items])
    return shown, len(rows)


def _add_averages(found: dict[int, Seen], films: list[int]) -> None:
    for film, average in film_averages(films).items():
        found[film].average = average


def _sorted(rows: list[Seen], order: str, reverse: bool = False) -> list[Seen]:
    keyed = [(ORDERS[order](seen), seen) for seen in rows]
    known = sorted(
        (pair for pair in keyed if pair[0] is not None), key=lambda pair: pair[0], reverse=reverse == (order == "title")
    )
    return [seen for _, seen in known] + [seen for key, seen in keyed if key is None]
