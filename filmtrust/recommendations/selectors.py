"""What pages and the API read. Nothing here fits a model: it is stored results, and look-ups in the snapshot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from filmtrust.accounts.models import Member
from filmtrust.core.paging import Page, page_of
from filmtrust.films.models import Film
from filmtrust.films.selectors import films_in_order, listed_films
from filmtrust.jobs.models import Job, Kind, Priority
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.models import Outlook
from filmtrust.recommendations.predictions import Prediction, describe, rounded
from filmtrust.recommendations.services import hurry_outlook
from recommender.serving.forecast import FORECAST, Forecaster
from recommender.serving.standpoint import Standpoint
from recommender.storage import from_bytes


@dataclass(frozen=True)
class Advice:
    predictions: list[Prediction]
    is_fresh: bool
    """False while one of the member's own changes is not yet reflected."""
    has_more: bool = False
    is_blind: bool = False
    """True while the site has no ratings to go on."""


def picks(member: Member, page: int, size: int) -> Advice:
    is_fresh = _is_fresh(member)  # read first, so that a fresh answer is never an old one
    stored = Outlook.objects.filter(member=member).values_list("picks", flat=True).first()
    if stored is None:
        hurry_outlook(member)
        return Advice([], is_fresh=False)
    forecasts = np.frombuffer(stored, FORECAST)
    predictions = describe(member, forecasts[(page - 1) * size : page * size])
    unseen = [prediction for prediction in predictions if prediction.own_stars is None]
    return Advice(unseen, is_fresh, has_more=len(forecasts) > page * size)


def predictions(member: Member, film_ids: Sequence[int]) -> Advice:
    """Explained predictions, in the order asked. There are none until the member's first refresh."""
    is_fresh = _is_fresh(member)
    if (forecaster := _forecaster(member)) is None:
        return Advice([], is_fresh=False)
    forecasts = forecaster.forecast(np.array(film_ids, int))
    return Advice(describe(member, forecasts), is_fresh, is_blind=forecaster.is_blind)


def predicted_stars(member: Member, film_ids: Sequence[int]) -> dict[int, float]:
    if not film_ids or (forecaster := _forecaster(member)) is None or forecaster.is_blind:
        return {}
    return dict(zip(film_ids, map(rounded, forecaster.stars(np.array(film_ids, int))), strict=True))


def well_known_films(page: int, size: int) -> Page[Film]:
    """The most rated films on the site, then the rest in the catalogue's own order."""
    try:
        raters = snapshots.load(snapshots.current_build()).films["raters"]
    except snapshots.SnapshotLostError:
        raters = np.zeros(1, int)
    needed = page * size + 1
    common = np.flatnonzero(raters > 2)
    ranked = common[np.argsort(-raters[common], kind="stable")][:needed].tolist()
    if len(ranked) < needed:
        ranked += listed_films().order_by("pk").values_list("pk", flat=True)[:needed]
    ids = page_of(list(dict.fromkeys(ranked)), page, size)
    return Page(films_in_order(ids.items), page, ids.has_next)


def is_building() -> bool:
    return Job.objects.under_way().filter(kind=Kind.BUILD).exists()


def _is_fresh(member: Member) -> bool:
    return not Job.objects.filter(kind=Kind.REFRESH, subject=member.pk, priority=Priority.OWN_CHANGE).exists()


def _forecaster(member: Member) -> Forecaster | None:
    outlook = Outlook.objects.select_related("build").only("build", "standpoint").filter(member=member).first()
    if outlook is None or (outlook.build_id and outlook.build is None):
        hurry_outlook(member)
        return None
    try:
        snapshot = snapshots.load(outlook.build)
    except snapshots.SnapshotLostError:
        hurry_outlook(member)
        return None
    return Forecaster(snapshot, from_bytes(Standpoint, bytes(outlook.standpoint)))
