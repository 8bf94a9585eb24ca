"""The hourly job that deletes what may not be kept. It runs whether or not a service is switched on."""

from contextlib import suppress
from datetime import timedelta

from django.core.files.storage import storages
from django.utils import timezone

from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.runner import Save
from filmtrust.jobs.services import enqueue
from filmtrust.lookups.listings import delete_listings
from filmtrust.lookups.models import FilmData, Listing, Search
from filmtrust.lookups.services import SEARCH_LIFE

LISTING_LIFE = timedelta(days=150)
"""With a month in browsers' caches, this is within TMDB's six."""
AT_ONCE = 500


def expire(_: int) -> Save:
    _delete_stray_posters()
    return _delete_old_rows


def _delete_old_rows() -> None:
    now = timezone.now()
    Search.objects.filter(asked_at__lt=now - SEARCH_LIFE).delete()
    old = (
        Listing.objects.filter(fetched_at__lt=now - LISTING_LIFE) if FilmData.current().tmdb_token else Listing.objects
    )
    films = list(old.values_list("film", flat=True)[:AT_ONCE])
    delete_listings(films)
    if len(films) == AT_ONCE:
        enqueue(Kind.EXPIRE, priority=Priority.LAST)


def _delete_stray_posters() -> None:
    """Those left by a merge or a crash. A new one may belong to a transaction that is still open."""
    posters, settled = storages["posters"], timezone.now() - timedelta(hours=1)
    with suppress(FileNotFoundError):
        for name in set(posters.listdir("")[1]) - set(Listing.objects.values_list("film__poster", flat=True)):
            if posters.get_modified_time(name) < settled:
                posters.delete(name)
