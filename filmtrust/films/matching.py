"""Finds which films in the catalogue a file means. Doubt is returned as candidates, never settled by a guess."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from django.db.models import QuerySet

from filmtrust.core.bulk import batches
from filmtrust.core.text import fold
from filmtrust.films.facts import Facts
from filmtrust.films.identity import by_ids
from filmtrust.films.likeness import Likeness, likeness, shortlists
from filmtrust.films.models import FilmName
from filmtrust.films.search import key_of
from filmtrust.films.selectors import facts_of
from filmtrust.films.titles import article_first

MOST_CANDIDATES = 6
NEAR_YEARS = 3
"""The same title this many years off may be a late release. Further off, it is another film."""


class Fit(IntEnum):
    NONE = 0
    DOUBTFUL = 1
    CLOSE = 2
    """A close title, in the same year."""
    YEAR_OFF = 3
    """The same title, with the year one off or unknown."""
    OTHER_TITLE = 4
    SAME = 5
    EXACT = 6
    BY_ID = 7


class Match(NamedTuple):
    film: int | None = None
    """Where there is no doubt."""
    candidates: tuple[int, ...] = ()
    """Otherwise, likeliest first. With neither, the catalogue lacks the film."""
    fit: Fit = Fit.NONE


def match(wanted: Sequence[Facts], *, ignoring: Iterable[int] = ()) -> list[Match]:
    """By outside id, else by title and year. A director or runtime on both sides tells namesakes apart."""
    ignored = set(ignoring)
    matches = [Match(film, fit=Fit.BY_ID) if film and film not in ignored else Match() for film in by_ids(wanted)]
    nearby: dict[int, set[int]] = defaultdict(set)
    for look_for in (_same_keys, _similar_keys):
        unsettled = {at: wanted[at] for at, found in enumerate(matches) if found.fit < Fit.OTHER_TITLE}
        for at, film in look_for(unsettled):
            nearby[at] |= {film} - ignored
        films = facts_of({film for at in unsettled for film in nearby[at]})
        for at, facts in unsettled.items():
            matches[at] = _choose(facts, {film: films[film] for film in nearby[at] if film in films})
    # `Inception: The Cobol Job` is not `Inception`, if the same file has that too.
    taken = {found.film for found in matches if found.film and found.fit >= Fit.OTHER_TITLE}
    return [
        Match(None, (found.film,), Fit.DOUBTFUL) if found.film in taken and found.fit < Fit.OTHER_TITLE else found
        for found in matches
    ]


def contradicts(one: Facts, other: Facts) -> bool:
    """Whether they are plainly two films, whatever their ids say. Titles alone may just be in two languages."""
    gap = _gap(one.year, other.year)
    is_other = gap is not None and (gap > NEAR_YEARS or _has_other_directors(one, other))
    return is_other and not any(likeness(title, its) for title in one.titles for its in other.titles)


def _choose(wanted: Facts, films: Mapping[int, Facts]) -> Match:
    fits = {film: fit for film, facts in films.items() if (fit := _fit(wanted, facts))}
    ranked = sorted(fits, key=lambda film: (-fits[film], -films[film].popularity, film))
    if not ranked:
        return Match()
    best = [film for film in ranked if fits[film] == fits[ranked[0]]]
    if len(best) > 1:
        best = [film for film in best if _directors(wanted) & _directors(films[film])] or best
    if len(best) == 1 and fits[best[0]] > Fit.DOUBTFUL:
        return Match(best[0], fit=fits[best[0]])
    return Match(None, tuple(ranked[:MOST_CANDIDATES]), fits[ranked[0]])


def _fit(wanted: Facts, held: Facts) -> Fit:
    gap = _gap(wanted.year, held.year)
    ids = (wanted.imdb_id, held.imdb_id) if wanted.imdb_id and held.imdb_id else (wanted.tmdb_id, held.tmdb_id)
    if (all(ids) and ids[0] != ids[1]) or (gap or 0) > NEAR_YEARS:
        return Fit.NONE
    fit = _title_fit(wanted, held, gap)
    if fit and (_has_other_directors(wanted, held) or _has_other_length(wanted, held)):
        return Fit.DOUBTFUL if fit > Fit.CLOSE else Fit.NONE
    return fit


def _title_fit(wanted: Facts, held: Facts, gap: int | None) -> Fit:
    if gap == 0 and (fold(wanted.title) or wanted.title) in (fold(held.title) or held.title, fold(held.original_title)):
        return Fit.EXACT
    by_title = [max(map(partial(likeness, title), wanted.titles)) for title in held.titles]
    best = max(by_title)
    if best is Likeness.SAME and gap == 0:
        return Fit.SAME if Likeness.SAME in by_title[: 1 + bool(held.original_title)] else Fit.OTHER_TITLE
    if best is Likeness.SAME:
        # In a short title, even an article can mark another film. A long one is seldom used twice.
        words = max(len(fold(title).split()) for title in wanted.titles)
        is_sure = gap is None or (gap == 1 and (words > 3 or _keys(wanted) & _keys(held))) or (gap == 2 and words > 5)
        return Fit.YEAR_OFF if is_sure else Fit.DOUBTFUL
    if best is Likeness.CLOSE and gap == 0:
        return Fit.CLOSE
    return (
        Fit.DOUBTFUL if (best, gap) in ((Likeness.CLOSE, 1), (Likeness.CLOSE, None), (Likeness.VAGUE, 0)) else Fit.NONE
    )


def _gap(year: int | None, other: int | None) -> int | None:
    """None if only one is known."""
    return abs(year - other) if year and other else 0 if year == other else None


def _keys(facts: Facts) -> set[str]:
    return {fold(article_first(title)) for title in facts.titles}


def _has_other_directors(one: Facts, other: Facts) -> bool:
    return bool(one.directors and other.directors) and not _directors(one) & _directors(other)


def _has_other_length(one: Facts, other: Facts) -> bool:
    """By more than two cuts of one film would differ."""
    shorter, longer = sorted((one.runtime or 0, other.runtime or 0))
    return 0 < 2 * shorter < longer


def _directors(facts: Facts) -> set[str]:
    return {word for name in facts.directors for word in fold(name).split() if len(word) > 1}


def _same_keys(wanted: Mapping[int, Facts]) -> Iterator[tuple[int, int]]:
    """Pairs of a wanted film and one that has any of its titles, with or without an article."""
    asking = defaultdict(list)
    for at, facts in wanted.items():
        for key in {key_of(article_first(title)) for title in facts.titles} | {key_of(facts.title)}:
            for spelling in {key, key.removeprefix(" the") if key.startswith(" the ") else f" the{key}"}:
                asking[spelling].append(at)
    for some in batches(asking):
        for key, film, year in _titles().filter(key__in=some).values_list("key", "film", "film__year"):
            yield from ((at, film) for at in asking[key] if (_gap(wanted[at].year, year) or 0) <= NEAR_YEARS)


def _similar_keys(wanted: Mapping[int, Facts]) -> Iterator[tuple[int, int]]:
    """Likewise for roughly similar titles, within a year."""
    by_year: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for at, facts in wanted.items():
        for year in range(facts.year - 1, facts.year + 2) if facts.year else ():
            by_year[year] += [(at, key_of(title)) for title in facts.titles]
    for year, asked in by_year.items():
        if names := list(_titles().filter(film__year=year).values_list("key", "film")):
            for title, name in shortlists([key for _, key in asked], [key for key, _ in names]):
                yield asked[title][0], names[name][1]


def _titles() -> QuerySet[FilmName]:
    return FilmName.objects.exclude(kind=FilmName.Kind.DIRECTOR)
