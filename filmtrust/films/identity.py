"""Which film an outside id, or an exact title and year, stands for."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models.functions import Coalesce

from filmtrust.core.bulk import batches
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film, FilmName
from filmtrust.films.search import key_of


def identify(wanted: Sequence[Facts]) -> list[int | None]:
    """The film with the same outside id or, where none is given, the very same title and year."""
    titled: dict[object, int] = {}
    for some in batches({key_of(facts.title) for facts in wanted if not facts.has_id}):
        names = FilmName.objects.filter(key__in=some, kind=FilmName.Kind.TITLE).order_by("-film")
        for film, title, year in names.values_list("film", "film__title", "film__year"):
            titled[identity(Facts(title, year))] = film
    return [
        film if facts.has_id else titled.get(identity(facts))
        for facts, film in zip(wanted, by_ids(wanted), strict=True)
    ]


def identity(facts: Facts) -> object:
    return facts.imdb_id or facts.tmdb_id or (key_of(facts.title).strip() or facts.title, facts.year)


def by_ids(wanted: Sequence[Facts]) -> list[int | None]:
    """An IMDb id decides. A TMDB id counts unless the film that has it has another IMDb id."""
    by_imdb = _holders("imdb_id", (facts.imdb_id for facts in wanted))
    by_tmdb = _holders("tmdb_id", (facts.tmdb_id for facts in wanted if facts.imdb_id not in by_imdb))
    holders = (by_imdb.get(facts.imdb_id) or by_tmdb.get(facts.tmdb_id) or (None, None) for facts in wanted)
    return [
        film if imdb_id is None or facts.imdb_id in (None, imdb_id) else None
        for facts, (film, imdb_id) in zip(wanted, holders, strict=True)
    ]


def _holders(column: str, values: Iterable[Any]) -> dict[Any, tuple[int, str | None]]:
    """A merged film keeps the ids that differ from its successor's, and they lead there."""
    holders = {}
    for some in batches(set(filter(None, values))):
        rows = Film.objects.filter(**{f"{column}__in": some})
        for value, film, imdb_id in rows.values_list(column, Coalesce("merged_into", "pk"), "imdb_id"):
            holders[value] = (film, imdb_id)
    return holders
