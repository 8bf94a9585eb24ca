from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from filmtrust.films.facts import Facts
from filmtrust.films.identity import identify
from filmtrust.films.models import Film
from filmtrust.jobs.models import Job, Kind
from filmtrust.lookups.inquiries import due_films
from filmtrust.lookups.models import FilmData, Listing, Search, Service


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
    listing = Listing.objects.filter(film=film).first()
    by_kind = groupby(listing.offers.all() if listing else (), lambda offer: offer.get_kind_display())
    return Details(listing, {kind: [offer.provider for offer in offers] for kind, offers in by_kind})


def is_due(film: Film) -> bool:
    """Whether a service that is switched on is still to be asked about it."""
    return any(due_films(service).filter(pk=film.pk).exists() for service in FilmData.current().services)


def is_being_fetched(film: Film) -> bool:
    return Job.objects.under_way().filter(kind=Kind.DETAILS, subject=film.pk).exists()
