from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum

from filmtrust.accounts.models import Member
from filmtrust.core.prepared import counted, fetch, fetch_sql
from filmtrust.core.text import fold
from filmtrust.films.models import Film
from filmtrust.films.selectors import films_in_order, present_ids
from filmtrust.imports.history import Scale
from filmtrust.imports.models import IMPORTED, Effect, Import, Item, Outcome, Status
from filmtrust.imports.scales import to_stars
from filmtrust.jobs.models import Job, Kind
from filmtrust.ratings.models import ListItem, Rating, Review, Viewing

_WRITTEN: dict[str, Any] = {"ratings": Rating, "viewings": Viewing, "reviews": Review, "listed": ListItem}


@dataclass(frozen=True)
class Tally:
    """Every row of the file is in one item, and every item has one outcome."""

    items: dict[str, int]
    rows: dict[str, int]
    effects: dict[str, int]

    @property
    def total_items(self) -> int:
        return sum(self.items.values())

    @property
    def total_rows(self) -> int:
        return sum(self.rows.values())

    @property
    def to_import(self) -> int:
        return sum(self.items[outcome] for outcome in IMPORTED)

    @property
    def imported(self) -> int:
        return sum(self.effects.values())


@dataclass(frozen=True)
class Line:
    """An item, with its films looked up."""

    item: Item
    stars: float | None
    film: Film | None
    candidates: list[Film]

    def report(self) -> dict[str, Any]:
        """As the command and the API give it."""
        item, named = self.item, self.item.record.film
        is_to_come = item.outcome in IMPORTED and not (item.effect or item.is_loose)
        return {
            "title": named.title,
            "year": named.year,
            "stars": self.stars,
            "imdb_id": (self.film and self.film.imdb_id) or (named.imdb_id if is_to_come else None),
            "outcome": item.outcome,
            "effect": item.effect or None,
            "reason": item.reason or None,
            "where": item.record.where,
            "rows": item.rows,
        }


def imports_of(member: Member) -> QuerySet[Import]:
    return member.imports.order_by("-pk")


def tally(job: Import) -> Tally:
    result = Tally(*(dict.fromkeys(names, 0) for names in (Outcome.values, Outcome.values, Effect.values)))
    groups = fetch(lambda: job.items.values_list("outcome", "effect").annotate(Count("pk"), Sum("rows")))
    for outcome, effect, items, rows in groups:
        result.items[outcome] += items
        result.rows[outcome] += rows
        if effect:
            result.effects[effect] += items
    return result


def arrivals(job: Import) -> dict[str, int]:
    """What the import has written, and the member has not changed since."""
    source = job.source_id or 0
    [counts] = fetch_sql(
        lambda: counted(*(model.objects.filter(source=source).values("source") for model in _WRITTEN.values()))
    )
    return dict(zip(_WRITTEN, counts, strict=True))


def scores(job: Import) -> list[float]:
    return [score for score in job.items.values_list("score", flat=True).distinct() if score is not None]


def find_items(job: Import, query: str) -> QuerySet[Item]:
    """By the title in the file, or that of the film it was matched to."""
    return job.items.filter(Q(title_key__contains=fold(query) or query) | Q(film__title__icontains=query))


def conversion(job: Import, scale: Scale) -> list[tuple[float, float, float, int]]:
    """For each number of stars: the lowest and highest of the file's scores that become it, and how many they are."""
    groups: dict[float, list[tuple[float, int]]] = {}
    for score, count in job.items.exclude(score=None).values_list("score").annotate(Count("pk")).order_by("score"):
        groups.setdefault(to_stars(score, scale), []).append((score, count))
    return [(stars, some[0][0], some[-1][0], sum(count for _, count in some)) for stars, some in groups.items()]


def lines(job: Import, items: Sequence[Item]) -> list[Line]:
    present = present_ids(film for item in items for film in (item.film_id, *item.candidates))
    films = {film.pk: film for film in films_in_order(set(present.values()))}
    found = {old: films[new] for old, new in present.items() if new in films}
    return [
        Line(
            item,
            None if item.score is None else to_stars(item.score, job.scale),
            found.get(item.film_id),
            list(dict.fromkeys(found[film] for film in item.candidates if film in found)),
        )
        for item in items
    ]


def has_stalled(job: Import) -> bool:
    """Whether the worker gave up on it, after several tries."""
    return job.status != Status.DONE and Job.objects.failed().filter(kind=Kind.IMPORT, subject=job.pk).exists()
