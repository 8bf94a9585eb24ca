"""What pages and the API read. Nothing here fits a model: it is stored results, and look-ups in the snapshot."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from django.db.models.functions import Length

from filmtrust.accounts.models import Member
from filmtrust.core.bulk import batches
from filmtrust.core.grouping import by_first
from filmtrust.core.paging import Page, page_of
from filmtrust.films.browsing import ANYTHING, Wish
from filmtrust.films.models import Film
from filmtrust.films.selectors import films_in_order, listed_films
from filmtrust.jobs.models import Job, Kind, Priority
from filmtrust.ratings.models import Rating, Viewing
from filmtrust.recommendations import snapshots, stored
from filmtrust.recommendations.labels import fetch_labels, genre_bits
from filmtrust.recommendations.models import Dismissal, Outlook
from filmtrust.recommendations.predictions import Prediction, describe, rounded
from filmtrust.recommendations.services import hurry_outlook
from filmtrust.recommendations.tags import fetch_tags
from recommender.arrays import Ints
from recommender.serving import grain
from recommender.serving.forecast import FORECAST, Forecaster, Forecasts
from recommender.serving.picks import choose_picks
from recommender.serving.sieve import EVERYTHING, Sieve
from recommender.serving.standpoint import Standpoint
from recommender.storage import from_bytes

PICKS = 96
"""The most in any one list."""
FITTING_CANDIDATES = 200
FEW_FITTING = 500
Chooser: TypeAlias = Callable[[Forecaster, Ints, slice, Sieve], Forecasts]


@dataclass(frozen=True)
class Advice:
    predictions: list[Prediction]
    is_fresh: bool
    """False while one of the member's own changes is not yet reflected."""
    has_more: bool = False
    is_blind: bool = False
    """True while the site has no ratings to go on."""


def picks(member: Member, page: int, size: int, wish: Wish = ANYTHING) -> Advice:
    """The stored picks, or for a wish the best of all the films that fit it."""
    if wish:
        return _chosen_now(member, page, size, wish, _fitting_picks)
    is_fresh = _is_fresh(member)  # read first, so that a fresh answer is never an old one
    outlook = Outlook.objects.filter(member=member).values_list("picks", "build__background", Length("standpoint"))
    records, background, is_whole = outlook.first() or (b"", "", 0)
    if not is_whole:
        hurry_outlook(member)
        is_fresh = False
    forecasts = np.frombuffer(records, FORECAST)
    if not is_fresh:
        forecasts = forecasts[~np.isin(forecasts["film"], passed_over([member.pk])[member.pk])]
    predictions = describe(member, forecasts[(page - 1) * size : page * size], background or "")
    unseen = [prediction for prediction in predictions if prediction.own_stars is None]
    return Advice(unseen, is_fresh, has_more=len(forecasts) > page * size)


def overlooked(member: Member, page: int, size: int, wish: Wish = ANYTHING) -> Advice:
    """Films that the member's friends love and the crowd does not."""
    return _chosen_now(member, page, size, wish, grain.overlooked)


def overrated(member: Member, page: int, size: int, wish: Wish = ANYTHING) -> Advice:
    """Acclaimed films that the member should dislike."""
    return _chosen_now(member, page, size, wish, grain.overrated)


def passed_over(members: Sequence[int]) -> dict[int, Ints]:
    """For each member, the films that are never picks: those that they have seen, or are not interested in."""
    rated, *others = (
        model.objects.filter(member__in=members).values_list("member", "film") for model in (Rating, Viewing, Dismissal)
    )
    films = by_first(rated.union(*others, all=True))
    return {member: np.array(films[member], int) for member in members}


def dismissed_films(member: Member, page: int, size: int) -> Page[Film]:
    """The latest first."""
    ids = page_of(member.dismissals.order_by("-pk").values_list("film", flat=True), page, size)
    return Page(films_in_order(ids.items), page, ids.has_next)


def dismissed_film(member: Member, film_id: int) -> Film | None:
    return Film.objects.filter(pk=film_id, pk__in=member.dismissals.values("film")).first()


def subscriptions(member: Member) -> tuple[int, ...]:
    return tuple(member.subscriptions.values_list("provider_id", flat=True))


def predictions(member: Member, film_ids: Sequence[int]) -> Advice:
    """Explained predictions, in the order asked. There are none until the member's first refresh."""
    is_fresh = _is_fresh(member)
    forecaster, background = _forecaster(member)
    if forecaster is None:
        return Advice([], is_fresh=False)
    forecasts = forecaster.forecast(np.array(film_ids, int))
    return Advice(describe(member, forecasts, background), is_fresh, is_blind=forecaster.is_blind)


def predicted_stars(member: Member, film_ids: Sequence[int]) -> dict[int, float]:
    if not film_ids or (forecaster := _forecaster(member)[0]) is None or forecaster.is_blind:
        return {}
    return dict(zip(film_ids, map(rounded, forecaster.stars(np.array(film_ids, int))), strict=True))


def well_known_films(page: int, size: int) -> Page[Film]:
    """The films most rated on the site and in its background, then the catalogue's best known."""
    needed = page * size + 1
    ranked = snapshots.load_or_empty(snapshots.current_build()).best_known(least=3)[:needed].tolist()
    if len(ranked) < needed:
        ranked += listed_films().order_by("-popularity", "pk").values_list("pk", flat=True)[:needed]
    ids = page_of(list(dict.fromkeys(ranked)), page, size)
    return Page(films_in_order(ids.items), page, ids.has_next)


def is_building() -> bool:
    return Job.objects.under_way().filter(kind__in=[Kind.BUILD, Kind.STEP, Kind.PICK]).exists()


def _chosen_now(member: Member, page: int, size: int, wish: Wish, choose: Chooser) -> Advice:
    is_fresh = _is_fresh(member)
    forecaster, background = _forecaster(member)
    if forecaster is None:
        return Advice([], is_fresh=False)
    wanted = slice((page - 1) * size, min(page * size + 1, PICKS))
    forecasts = choose(forecaster, passed_over([member.pk])[member.pk], wanted, _sieve(wish))
    return Advice(describe(member, forecasts[:size], background), is_fresh, has_more=len(forecasts) > size)


def _sieve(wish: Wish) -> Sieve:
    if not wish:
        return EVERYTHING
    fitting = wish.narrow(listed_films())
    if len(few := snapshots.ids(fitting[: FEW_FITTING + 1])) <= FEW_FITTING:
        return Sieve(among=few)

    def check(films: Ints) -> Ints:
        return np.concatenate([snapshots.ids(fitting.filter(pk__in=batch)) for batch in batches(films.tolist())])

    years = range(wish.decade, wish.decade + 10) if wish.decade else None
    return Sieve(genres=genre_bits([wish.genre]), years=years, check=check)


def _fitting_picks(forecaster: Forecaster, seen: Ints, wanted: slice, sieve: Sieve) -> Forecasts:
    return choose_picks(forecaster, seen, wanted.stop, FITTING_CANDIDATES, skip=wanted.start, sieve=sieve)


def _is_fresh(member: Member) -> bool:
    return not Job.objects.filter(kind=Kind.REFRESH, subject=member.pk, priority=Priority.OWN_CHANGE).exists()


def _forecaster(member: Member) -> tuple[Forecaster | None, str]:
    """With the name of the background that it learned from."""
    outlook = Outlook.objects.select_related("build").only("build", "standpoint").filter(member=member).first()
    if outlook and outlook.standpoint and (outlook.build or not outlook.build_id):
        with suppress(stored.LostError):
            snapshot, standpoint = snapshots.load(outlook.build), from_bytes(Standpoint, bytes(outlook.standpoint))
            forecaster = Forecaster(snapshot, standpoint, fetch_tags, fetch_labels)
            return forecaster, outlook.build.background if outlook.build else ""
    hurry_outlook(member)
    return None, ""
