"""Which films a service is still to be asked about."""

from collections.abc import Collection, Iterator
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Concat
from django.utils import timezone

from filmtrust.core.models import Source
from filmtrust.films.models import Film
from filmtrust.films.selectors import listed_films
from filmtrust.lookups.models import Inquiry, Service
from filmtrust.ratings.models import FilmList, ListItem, Rating, Viewing

BEST_KNOWN = 1000
"""How many of a loaded catalogue's films are asked about before anyone uses them."""
ADDED_BY = (Source.Kind.STARTER, Source.Kind.IMPORT, *Service.values)

_IDENTITY = Concat("imdb_id", Value(" "), "tmdb_id", Value(" "), "year", Value(" "), "title", output_field=TextField())


def due_films(service: Service, now: datetime | None = None) -> QuerySet[Film]:
    """A title alone is never enough to go on."""
    asked = Inquiry.objects.filter(
        film=OuterRef("pk"), service=service, identity=OuterRef("identity"), due_at__gt=now or timezone.now()
    )
    askable = listed_films().exclude(imdb_id=None, tmdb_id=None, year=None)
    return askable.alias(identity=_IDENTITY).filter(~Exists(asked))


def next_films(service: Service, count: int) -> list[Film]:
    for wanted in _wanted():
        if films := list(due_films(service).filter(wanted).order_by("-popularity", "pk")[:count]):
            return films
    return []


def _wanted() -> Iterator[Q]:
    """Most wanted first. Private entries do not count, or a poster would give one away."""
    yield Q(pk__in=Rating.objects.pooled().values("film").distinct())
    yield Q(pk__in=Viewing.objects.pooled().values("film"))
    yield Q(pk__in=ListItem.objects.filter(film_list__in=FilmList.objects.pooled()).values("film"))
    added = Film.objects.filter(source__in=Source.objects.filter(kind__in=ADDED_BY)).values("pk")
    yield Q(pk__in=added.union(Film.objects.filter(source=None).values("pk"), all=True))
    yield Q(pk__in=listed_films().filter(popularity__gt=0).order_by("-popularity", "pk").values("pk")[:BEST_KNOWN])


def note_asked(service: Service, films: Collection[int], again_in: timedelta) -> None:
    identities = Film.objects.filter(pk__in=films).values_list("pk", _IDENTITY)
    due_at = timezone.now() + again_in
    Inquiry.objects.bulk_create(
        [Inquiry(film_id=film, service=service, identity=identity, due_at=due_at) for film, identity in identities],
        update_conflicts=True,
        unique_fields=["film", "service"],
        update_fields=["identity", "due_at"],
    )
