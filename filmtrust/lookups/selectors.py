from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from django.utils import timezone

from filmtrust.core.prepared import fetch, fetch_first
from filmtrust.films.facts import Facts
from filmtrust.films.identity import identify
from filmtrust.films.models import Film
from filmtrust.jobs.models import Kind
from filmtrust.jobs.selectors import is_under_way
from filmtrust.lookups.inquiries import due_films
from filmtrust.lookups.models import FilmData, Listing, Offer, Search, Service


class Find(NamedTuple):
    service: Service
    facts: Facts
    film: int | None
    """Where the catalogue has it already."""


@dataclass
class Details:
    listing: Listing | None
    offers: dict[str, list[str]]
    """Providers' names, by kind of offer."""


def finds_of(search: Search) -> list[Find]:
    finds = search.finds
    return [Find(*find, film) for find, film in zip(finds, identify([facts for _, facts in finds]), strict=True)]


def details_of(film: Film) -> Details:
    listing = fetch_first(lambda: Listing.objects.filter(film=film))
    listed = fetch(lambda: Offer.objects.filter(listing=listing)) if listing else ()
    by_kind = groupby(listed, lambda offer: offer.get_kind_display())
    return Details(listing, {kind: [offer.provider for offer in offers] for kind, offers in by_kind})


def is_due(film: Film) -> bool:
    """Whether a service that is switched on is still to be asked about it."""
    return any(_is_due(film, service) for service in FilmData.current().services)


def _is_due(film: Film, service: Service) -> bool:
    now = timezone.now()
    return bool(fetch(lambda: due_films(service, now).filter(pk=film.pk).values("pk")))


def is_being_fetched(film: Film) -> bool:
    return is_under_way(Kind.DETAILS, subject=film.pk)
