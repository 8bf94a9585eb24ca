"""Writes facts into the catalogue, many films at a time. What a film already has is kept."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import Any

from django.db import transaction
from msgspec.structs import replace

from filmtrust.core.bulk import batches, insert_rows, update_rows
from filmtrust.core.models import Site, Source
from filmtrust.films.facts import Facts, combined, is_placeholder, tidied
from filmtrust.films.identity import identify, identity
from filmtrust.films.index import request_index
from filmtrust.films.models import Film, FilmName, Genre
from filmtrust.films.search import key_of
from filmtrust.films.selectors import FACT_COLUMNS, facts_of


@transaction.atomic
def record_films(facts: Sequence[Facts], source: Source | None) -> list[int]:
    """Each film's id. One that is here already, by an outside id or else its very title and year, is filled in."""
    lock_catalogue()
    found = identify(facts)
    known: dict[int, Facts] = {}
    new: dict[object, Facts] = {}
    for one, film in zip(facts, found, strict=True):
        if film:
            known[film] = combined(known[film], one) if film in known else one
        else:
            new.setdefault(identity(one), one)
    if source and source.kind == Source.Kind.CATALOGUE:  # it knows better than one member's file
        for some in batches(list(known)):
            adopted = Film.objects.filter(pk__in=some, source__kind=Source.Kind.IMPORT)
            _correct({film: known.pop(film) for film in adopted.values_list("pk", flat=True)})
            adopted.update(source=source)
    fill_in(known)
    created = dict(zip(new, create_films(list(new.values()), source), strict=True))
    return [film or created[identity(one)] for one, film in zip(facts, found, strict=True)]


@transaction.atomic
def create_films(facts: Sequence[Facts], source: Source | None, keys: Iterable[object] = ()) -> list[int]:
    """New films, whatever the catalogue holds. An outside id that another film has is left out."""
    lock_catalogue()
    facts = _with_free_ids([(None, tidied(one)) for one in facts])
    rows = ((str(key), *_row(one)) for one, key in zip(facts, chain(keys, repeat("")), strict=False))
    common = {"poster": "", "source_id": source and source.pk}
    ids = insert_rows(Film, ["source_key", *FACT_COLUMNS], rows, common=common, numbered=True)
    _index(zip(ids, facts, strict=True))
    _add_genres(zip(ids, facts, strict=True))
    return ids


@transaction.atomic
def fill_in(known: Mapping[int, Facts], *, titles: bool = True) -> None:
    """Gives films the facts that they lack. Without `titles`, a film gains one only if it has none."""
    _revise(known, lambda old, new: combined(old, new if titles or is_placeholder(old.title) else _untitled(new)))


def _correct(known: Mapping[int, Facts]) -> None:
    """The new facts win, and the old titles go."""
    Film.genres.through.objects.filter(
        film__in=[film for film, facts in known.items() if tidied(facts).genres]
    ).delete()
    _revise(known, lambda old, new: combined(new, _untitled(old)))


def _untitled(facts: Facts) -> Facts:
    return replace(facts, title="", original_title="", other_titles=())


def _revise(known: Mapping[int, Facts], revised: Callable[[Facts, Facts], Facts]) -> None:
    lock_catalogue()
    before = facts_of(known)
    offered = _with_free_ids([(film, tidied(known[film])) for film in before])
    after = {film: revised(old, new) for (film, old), new in zip(before.items(), offered, strict=True)}
    changed = {film: facts for film, facts in after.items() if facts != before[film]}
    update_rows(Film, FACT_COLUMNS, ((film, *_row(facts)) for film, facts in changed.items()))
    reindex({film: facts for film, facts in changed.items() if [*_names(facts)] != [*_names(before[film])]})
    _add_genres((film, facts) for film, facts in changed.items() if not before[film].genres)


def reindex(films: Mapping[int, Facts]) -> None:
    """Replaces the names that search and matching find these films by."""
    if not films:
        return
    for some in batches(films):
        FilmName.objects.filter(film__in=some).delete()
    _index(films.items())


def lock_catalogue() -> None:
    """So that two writers cannot both find that a film is missing, and names are saved in order of id."""
    list(Site.objects.select_for_update().values("pk"))


def _with_free_ids(films: Sequence[tuple[int | None, Facts]]) -> list[Facts]:
    result = [facts for _, facts in films]
    for name in ("imdb_id", "tmdb_id"):
        holders: dict[Any, Any] = {}
        for some in batches(value for facts in result if (value := getattr(facts, name))):
            holders |= Film.objects.filter(**{f"{name}__in": some}).values_list(name, "pk")
        for at, (film, _) in enumerate(films):
            claimant = film or -at - 1
            if (value := getattr(result[at], name)) and holders.setdefault(value, claimant) != claimant:
                result[at] = replace(result[at], **{name: None})
    return result


def _row(facts: Facts) -> tuple[Any, ...]:
    """In the order of `FACT_COLUMNS`."""
    names = (facts.title, facts.original_title, "\n".join(facts.other_titles), ", ".join(facts.directors))
    return (*names, facts.year, facts.runtime, facts.country, facts.imdb_id, facts.tmdb_id, facts.popularity)


def _index(films: Iterable[tuple[int, Facts]]) -> None:
    rows = ((film, kind.value, key_of(name)) for film, facts in films for kind, name in _names(facts) if name)
    insert_rows(FilmName, ["film_id", "kind", "key"], rows, common={})
    request_index()


def _names(facts: Facts) -> Iterator[tuple[FilmName.Kind, str]]:
    yield FilmName.Kind.TITLE, facts.title
    yield FilmName.Kind.ORIGINAL_TITLE, facts.original_title
    yield from ((FilmName.Kind.OTHER_TITLE, title) for title in facts.other_titles)
    yield from ((FilmName.Kind.DIRECTOR, name) for name in facts.directors)


def _add_genres(films: Iterable[tuple[int, Facts]]) -> None:
    pairs = [(film, name) for film, facts in films for name in facts.genres]
    if pairs:
        insert_rows(Genre, ["name"], zip(sorted({name for _, name in pairs})), common={})
        ids = dict(Genre.objects.values_list("name", "pk"))
        insert_rows(
            Film.genres.through, ["film_id", "genre_id"], ((film, ids[name]) for film, name in pairs), common={}
        )
