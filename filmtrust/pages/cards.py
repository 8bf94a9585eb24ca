from collections.abc import Sequence
from dataclasses import dataclass

from filmtrust.accounts.models import Member, Viewer
from filmtrust.films.models import Film
from filmtrust.ratings.lists.selectors import on_watchlist
from filmtrust.ratings.selectors import own_stars
from filmtrust.recommendations.selectors import predicted_stars


@dataclass(frozen=True)
class Card:
    film: Film
    own_stars: float | None = None
    predicted: float | None = None
    on_watchlist: bool | None = None
    """None where the card has no watchlist button."""


def cards_for(viewer: Viewer, films: Sequence[Film]) -> list[Card]:
    """Each film with the viewer's rating, or else their predicted one."""
    if not isinstance(viewer, Member):
        return [Card(film) for film in films]
    ids = [film.pk for film in films]
    mine, wanted = own_stars(viewer, ids), on_watchlist(viewer, ids)
    predicted = predicted_stars(viewer, [pk for pk in ids if pk not in mine])
    return [Card(film, mine.get(film.pk), predicted.get(film.pk), film.pk in wanted) for film in films]
