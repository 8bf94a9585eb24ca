"""The job that answers a member's search, one service in each run."""

from datetime import timedelta

import msgspec

from filmtrust.films.facts import Facts
from filmtrust.jobs.models import Kind
from filmtrust.jobs.runner import Save
from filmtrust.jobs.services import enqueue
from filmtrust.lookups.clients import CLIENTS
from filmtrust.lookups.clients.base import RateLimitError, Results, ServiceError
from filmtrust.lookups.health import note_outcome, wait_for
from filmtrust.lookups.models import FilmData, Search, Service

WORTH_WAITING = timedelta(seconds=10)


def find(subject: int) -> Save:
    search, config = Search.objects.filter(pk=subject).first(), FilmData.current()
    if search is None or not search.is_pending:
        return lambda: None
    service = Service(search.waiting[0])
    wait = wait_for(service, searching=True)
    if service not in config.services or wait > WORTH_WAITING:
        return lambda: _record(search, service, None)
    if wait:
        return lambda: enqueue(Kind.FIND, [subject], delay=wait)

    client, results, error = CLIENTS[service](config), None, None
    try:
        with client.session:
            results = client.search(search.query, search.page)
    except ServiceError as failure:
        error = failure

    def save() -> None:
        note_outcome(service, client.sent, error)
        if isinstance(error, RateLimitError):
            enqueue(Kind.FIND, [subject])
        else:
            _record(search, service, results)

    return save


def _record(search: Search, service: Service, results: Results | None) -> None:
    search.waiting.remove(service)
    if results is None:
        search.failed.append(service)
    else:
        search.with_more += [service] * results.has_more
        for facts in results.films:
            _include(search, service, facts)
    fields = {name: getattr(search, name) for name in ("waiting", "failed", "with_more", "found")}
    if Search.objects.filter(pk=search.pk).update(**fields) and search.waiting:
        enqueue(Kind.FIND, [search.pk])


def _include(search: Search, service: Service, facts: Facts) -> None:
    """A film that both services have is listed once, as Wikidata has it. None moves, as members add by position."""
    entry = [service, msgspec.to_builtins(facts)]
    for at, (_, other) in enumerate(search.finds):
        if other == facts or (facts.tmdb_id and other.tmdb_id == facts.tmdb_id):
            if service == Service.WIKIDATA:
                search.found[at] = entry
            return
    search.found.append(entry)
