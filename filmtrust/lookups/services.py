from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Source
from filmtrust.core.transactions import atomic, take_turn
from filmtrust.films.matching import Fit, match
from filmtrust.films.recording import fill_in, record_films
from filmtrust.jobs.models import Kind, Priority
from filmtrust.jobs.services import enqueue
from filmtrust.lookups.models import FilmData, Health, Inquiry, Search, Service

SEARCH_LIFE = timedelta(hours=1)
MOST_SEARCHES = 30
"""For one member in that time."""


@atomic
def save_config(config: FilmData) -> None:
    """Whatever was failing is tried again at once, though a wait that a service asked for still holds."""
    if config.region != FilmData.current().region or not config.tmdb_token:
        Inquiry.objects.filter(service=Service.TMDB).delete()
    config.save()
    Health.objects.update(resting_until=timezone.now())
    enqueue(Kind.EXPIRE, priority=Priority.LAST)
    request_details(0)


def request_details(film: int, delay: timedelta = timedelta()) -> None:
    """For a film that someone is looking at, or with 0 for whichever are due."""
    enqueue(Kind.DETAILS, [film], Priority.ACTIVE_MEMBER if film else Priority.LAST, delay)


@atomic
def start_search(member: Member, query: str) -> Search:
    services = FilmData.current().services
    if not services:
        raise RefusedError("This site does not look films up elsewhere.")
    if not query:
        raise RefusedError("Type a title to look up.")
    take_turn("searches", member.pk)
    recent = Search.objects.visible_to(member).filter(asked_at__gt=timezone.now() - SEARCH_LIFE)
    same = recent.filter(query=query).last()
    if same and (same.is_pending or not same.silent):
        return same
    if recent.count() >= MOST_SEARCHES:
        raise RefusedError(f"You have made {MOST_SEARCHES} look-ups in the last hour. Try again later.")
    search = Search.objects.create(member=member, query=query, waiting=services)
    enqueue(Kind.FIND, [search.pk])
    return search


@atomic
def extend_search(search: Search) -> None:
    """Asks for the next page, if there is one."""
    if search.has_more:
        next_page = {"page": search.page + 1, "waiting": search.with_more, "with_more": [], "asked_at": timezone.now()}
        Search.objects.filter(pk=search.pk, page=search.page).update(**next_page)
        enqueue(Kind.FIND, [search.pk])


def add_found(search: Search, position: int) -> int:
    """The id of a found film in the catalogue, which gains it if need be."""
    if position >= len(search.found):
        raise RefusedError("That film is not among the results.")
    service, facts = search.finds[position]
    (known,) = match([facts])
    with transaction.atomic():
        if known.film and known.fit >= Fit.YEAR_OFF:
            fill_in({known.film: facts})
            return known.film
        source = Source.objects.filter(kind=service).first() or Source.objects.create(kind=service)
        return record_films([facts], source)[0]
