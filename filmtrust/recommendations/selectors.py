"""What pages and the API read. Nothing here fits a model: it is stored results, and look-ups in the snapshot."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from django.db.models import Exists, QuerySet
from django.db.models.functions import Length

from filmtrust.accounts.models import Member
from filmtrust.core.grouping import by_first
from filmtrust.core.paging import Page, page_of, paged, rows_for
from filmtrust.core.prepared import fetch, fetch_first
from filmtrust.films.browsing import ANYTHING, Wish, browse, fitting_among, has_rare_genre
from filmtrust.films.models import Film
from filmtrust.films.selectors import films_in_order, listed_films
from filmtrust.jobs.models import Job, Kind, Priority
from filmtrust.jobs.selectors import is_under_way
from filmtrust.ratings.models import Rating, Viewing
from filmtrust.recommendations import snapshots, stored
from filmtrust.recommendations.labels import genre_bits
from filmtrust.recommendations.models import Build, Dismissal, Outlook, Subscription
from filmtrust.recommendations.predictions import Prediction, describe, rounded
from filmtrust.recommendations.services import hurry_outlook
from filmtrust.recommendations.tags import SharedRead
from recommender.arrays import Ints
from recommender.serving import grain
from recommender.serving.forecast import FORECAST, Forecaster, Forecasts
from recommender.serving.picks import choose_picks
from recommender.serving.sieve import EVERYTHING, Sieve
from recommender.serving.standpoint import Standpoint
from recommender.storage import from_bytes

T = TypeVar("T")

PICKS = 96
"""The most in any one list."""
FITTING_CANDIDATES = 200
FEW_FITTING = 500
PASSING = (Rating, Viewing, Dismissal)
Chooser: TypeAlias = Callable[[Forecaster, Ints, slice, Sieve], Forecasts]


@dataclass(frozen=True)
class Advice:
    predictions: list[Prediction]
    is_fresh: bool
    """False while one of the member's own changes is not yet reflected."""
    has_more: bool = False
    is_blind: bool = False
    """True while the site has no ratings to go on."""


class Stance(NamedTuple):
    """A member's outlook, ready to score any film."""

    forecaster: Forecaster
    background: str
    """The name of the data set that it learned from."""
    is_fresh: bool


def picks(member: Member, page: int, size: int, wish: Wish = ANYTHING) -> Advice:
    """The stored picks, or for a wish the best of all the films that fit it."""
    if wish:
        return _chosen_now(member, page, size, wish, _fitting_picks)
    outlook = fetch_first(
        lambda: _outlook(member).values_list("picks", "build__background", Length("standpoint"), _is_fresh(member))
    )
    records, background, is_whole, is_fresh = outlook or (b"", "", 0, False)
    if not is_whole:
        hurry_outlook(member)
        is_fresh = False
    elif is_fresh and not records:  # a build may bring some, or may just have done so
        is_fresh = not is_building() and _outlook(member).filter(picks=b"").exists()
    forecasts = np.frombuffer(records, FORECAST)
    if not is_fresh:
        forecasts = forecasts[~np.isin(forecasts["film"], _passed_over_among(member, forecasts["film"]))]
    predictions = describe(member, forecasts[(page - 1) * size : page * size], background or "")
    return _unrated(predictions, is_fresh, has_more=len(forecasts) > page * size)


def overlooked(member: Member, page: int, size: int, wish: Wish = ANYTHING) -> Advice:
    """Films that the member's friends love and the crowd does not."""
    return _chosen_now(member, page, size, wish, grain.overlooked)


def overrated(member: Member, page: int, size: int, wish: Wish = ANYTHING) -> Advice:
    """Acclaimed films that the member should dislike."""
    return _chosen_now(member, page, size, wish, grain.overrated)


def passed_over(members: Sequence[int]) -> dict[int, Ints]:
    """For each member, the films that are never picks: those that they have seen, or are not interested in."""
    rows = (model.objects.filter(member__in=members).values_list("member", "film") for model in PASSING)
    films = by_first(_together(rows))
    return {member: np.array(films[member], int) for member in members}


def dismissed_films(member: Member, page: int, size: int) -> Page[Film]:
    """The latest first."""
    rows = rows_for(page, size)
    found = fetch(lambda: Dismissal.objects.filter(member=member).order_by("-pk").values_list("film", flat=True)[rows])
    ids = paged(found, page, size)
    return Page(films_in_order(ids.items), page, ids.has_next)


def dismissed_film(member: Member, film_id: int) -> Film | None:
    return Film.objects.filter(pk=film_id, pk__in=member.dismissals.values("film")).first()


def subscriptions(member: Member) -> tuple[int, ...]:
    return tuple(fetch(lambda: Subscription.objects.filter(member=member).values_list("provider_id", flat=True)))


def predictions(member: Member, film_ids: Sequence[int]) -> Advice:
    """Explained predictions, in the order asked. There are none until the member's first refresh."""
    if not (stance := _stance(member)):
        return Advice([], is_fresh=False)
    forecaster, background, is_fresh = stance
    forecasts = forecaster.forecast(np.array(film_ids, int))
    return Advice(describe(member, forecasts, background), is_fresh, is_blind=forecaster.is_blind)


def predicted_stars(member: Member, film_ids: Sequence[int]) -> dict[int, float]:
    if not film_ids or not (stance := _stance(member)) or stance.forecaster.is_blind:
        return {}
    return dict(zip(film_ids, map(rounded, stance.forecaster.stars(np.array(film_ids, int))), strict=True))


def well_known_films(page: int, size: int) -> Page[Film]:
    """The films most rated on the site and in its background, then the catalogue's best known."""
    needed = page * size + 1
    ranked = snapshots.load_or_empty(snapshots.current_build()).best_known(least=3)[:needed].tolist()
    if len(ranked) < needed:
        rows = slice(needed)
        ranked += fetch(lambda: browse(ANYTHING).values_list("pk", flat=True)[rows])
    ids = page_of(list(dict.fromkeys(ranked)), page, size)
    return Page(films_in_order(ids.items), page, ids.has_next)


def is_building() -> bool:
    return is_under_way(Kind.BUILD, Kind.STEP, Kind.PICK)


def _chosen_now(member: Member, page: int, size: int, wish: Wish, choose: Chooser) -> Advice:
    if not (stance := _stance(member)):
        return Advice([], is_fresh=False)
    forecaster, background, is_fresh = stance
    models = PASSING[is_fresh:]  # a fresh outlook knows their ratings
    seen = fetch(
        lambda: _together(model.objects.filter(member=member).values_list("film", flat=True) for model in models)
    )
    wanted = slice((page - 1) * size, min(page * size + 1, PICKS))
    forecasts = choose(forecaster, np.array(seen, int), wanted, _sieve(wish))
    return _unrated(describe(member, forecasts[:size], background), is_fresh, has_more=len(forecasts) > size)


def _unrated(predictions: list[Prediction], is_fresh: bool, has_more: bool) -> Advice:
    return Advice([prediction for prediction in predictions if prediction.own_stars is None], is_fresh, has_more)


def _passed_over_among(member: Member, films: Ints) -> list[int]:
    return fetch(
        lambda: _together(
            model.objects.filter(member=member, film__in=films).values_list("film", flat=True) for model in PASSING
        )
    )


def _together(queries: Iterable[QuerySet[Any, T]]) -> QuerySet[Any, T]:
    first, *others = queries
    return first.union(*others, all=True)


def _sieve(wish: Wish) -> Sieve:
    if not wish:
        return EVERYTHING
    is_rare = has_rare_genre(wish)
    if is_rare or not wish.genre or wish.director or wish.streaming:  # labels tell a common genre more quickly
        few = fetch(lambda: wish.narrow(listed_films(), is_rare).values_list("pk", flat=True)[: FEW_FITTING + 1])
        if len(few) <= FEW_FITTING:
            return Sieve(among=np.array(few, np.int32))

    def check(films: Ints) -> Ints:
        return np.array(fitting_among(wish, films.tolist()), np.int32)

    years = range(wish.decade, wish.decade + 10) if wish.decade else None
    return Sieve(genres=genre_bits([wish.genre]), years=years, check=check)


def _fitting_picks(forecaster: Forecaster, seen: Ints, wanted: slice, sieve: Sieve) -> Forecasts:
    return choose_picks(forecaster, seen, wanted.stop, FITTING_CANDIDATES, skip=wanted.start, sieve=sieve)


def _outlook(member: Member) -> QuerySet[Outlook]:
    return Outlook.objects.filter(member=member)


def _is_fresh(member: Member) -> Any:
    """Read it with the outlook, so that a fresh answer is never an old one."""
    return ~Exists(Job.objects.filter(kind=Kind.REFRESH, subject=member.pk, priority=Priority.OWN_CHANGE))


def _stance(member: Member) -> Stance | None:
    columns = ("standpoint", "build", "build__key", "build__background")
    outlook = fetch_first(lambda: _outlook(member).values_list(*columns, _is_fresh(member)))
    standpoint, build_id, key, background, is_fresh = outlook or (b"", None, None, "", False)
    if standpoint and (key or not build_id):
        with suppress(stored.LostError, ValueError):  # the second, for a standpoint from another version
            snapshot, films = snapshots.load(Build(pk=build_id, key=key) if key else None), SharedRead()
            forecaster = Forecaster(snapshot, from_bytes(Standpoint, bytes(standpoint)), films.tags, films.labels)
            return Stance(forecaster, background or "", is_fresh)
    hurry_outlook(member)
    return None
