"""What people and sites call their columns."""

import re
from collections.abc import Iterable

from filmtrust.core.text import fold

_NAMES = {
    "title": "title filmtitle movietitle filmname moviename film movie name films movies titles englishtitle"
    " titel filmtitel titre titulo titolo pelicula filme tytul nazvanie originaltitle",
    "year": "year releaseyear yearreleased yearofrelease filmyear movieyear yr released releasedate release"
    " jahr annee ano anno jaar rok god",
    "rating": "myrating yourrating myscore yourscore personalrating userrating mystars mygrade rating score stars"
    " starrating ratings grade mark points outof bewertung wertung sterne punkte nota voto puntuacion valoracion"
    " calificacion cijfer betyg ocena otsenka",
    "watched": "watcheddate datewatched watchdate watchedon watchedat dateseen seenon dateviewed viewingdate viewedon"
    " lastwatched whenwatched date when datum gesehenam fecha data vule",
    "rated": "daterated ratedon ratedat ratingdate rateddate",
    "seen": "watched seen viewed status gesehen vu visto",
    "review": "review myreview minireview reviews comment comments thoughts mythoughts opinion notes mynotes remarks"
    " kommentar kritik commentaire avis comentario commento",
    "note": "note",
    "directors": "director directors directedby regie regisseur realisateur regista",
    "imdb": "imdbid imdburl imdblink const tconst imdb",
    "link": "url link id",
    "tmdb": "tmdbid tmdb",
    "rewatch": "rewatch rewatched",
    "tags": "tags",
    "type": "type titletype mediatype kind",
    "genres": "genres genre",
    "runtime": "runtime runtimemins minutes",
}
_ROLES = {name: (role, rank) for role, names in _NAMES.items() for rank, name in enumerate(names.split())}
_NOT_OWN_SCORE = re.compile(
    r"imdb|tmdb|tomato|meta|critic|letterboxd|av(?:era)?g|rank|pos|order|priority|num|count|times|plays|views|min|length"
    r"|duration|price|cost|day|week|month|season|episode|disc|shelf|age|id$|^(?:no|nr|rt)$"
)


def key(heading: str) -> str:
    """`Runtime (mins)` as `runtimemins`."""
    return fold(heading[:100]).replace(" ", "")


def roles(headings: Iterable[str]) -> dict[str, int]:
    """The best column for each role. An aside or a scale in a heading, as in `Score /10`, does not count."""
    found = []
    for column, heading in enumerate(headings):
        bare = re.sub(r"[(\[](?!imdb|tmdb|meta|rotten|av).*|out ?of.*|\d.*", "", heading[:100].lower())
        if match := _ROLES.get(key(heading)) or _ROLES.get(key(bare)):
            found.append((match[1], column, match[0]))
    return {role: column for _, column, role in sorted(found, reverse=True)}


def is_not_own_score(key: str) -> bool:
    """Whether numbers under this heading are plainly something other than the member's rating."""
    return bool(_NOT_OWN_SCORE.search(key))
