"""Stores and deletes what TMDB sent for display."""

import hashlib
import re
from collections.abc import Collection
from functools import partial

from django.core.files.base import ContentFile
from django.core.files.storage import storages
from django.db import transaction

from filmtrust.films.models import Film
from filmtrust.lookups.clients.tmdb import Description
from filmtrust.lookups.models import Listing, Offer

SIGNATURES = {"jpeg": rb"\xff\xd8\xff", "png": rb"\x89PNG\r\n\x1a\n", "webp": rb"RIFF....WEBP"}
POSTER_NAME = rf"[0-9]+-[0-9a-f]{{24}}\.(?:{'|'.join(SIGNATURES)})"


def save_listing(film: int, description: Description) -> None:
    poster = _store_poster(film, description.poster)
    _set_posters([film], poster)
    Listing.objects.filter(film=film).delete()
    listing = Listing.objects.create(
        film_id=film, tmdb_id=description.tmdb_id, synopsis=description.synopsis, region=description.region
    )
    for offer in description.offers:
        offer.listing = listing
    Offer.objects.bulk_create(description.offers)


def delete_listings(films: Collection[int]) -> None:
    _set_posters(films, "")
    Listing.objects.filter(film__in=films).delete()


def _store_poster(film: int, content: bytes) -> str:
    """Its name, which changes with its content so that browsers can keep it. What is not an image has none."""
    kind = next((kind for kind, start in SIGNATURES.items() if re.match(start, content, re.DOTALL)), None)
    if kind is None:
        return ""
    name = f"{film}-{hashlib.sha256(content).hexdigest()[:24]}.{kind}"
    storages["posters"].delete(name)
    return storages["posters"].save(name, ContentFile(content))


def _set_posters(films: Collection[int], name: str) -> None:
    changing = Film.objects.filter(pk__in=films).exclude(poster=name)
    for old in changing.exclude(poster="").values_list("poster", flat=True):
        transaction.on_commit(partial(storages["posters"].delete, old))
    changing.update(poster=name)
