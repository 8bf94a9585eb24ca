"""The job that fills in details. Its subject is a film that someone opened, or 0 for the routine round.

Imports share its worker, so a run asks one service for about a second, and leaves the rest to another run.
"""

import time
from dataclasses import dataclass, field
from datetime import timedelta

from django.db.models import Q

from filmtrust.catalogue.merging import merge_films
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film
from filmtrust.films.recording import fill_in
from filmtrust.films.selectors import listed_films
from filmtrust.jobs.runner import Save
from filmtrust.lookups.clients import CLIENTS
from filmtrust.lookups.clients.base import ServiceError, UnreadableError
from filmtrust.lookups.clients.tmdb import Description
from filmtrust.lookups.health import BURST, by_turn, note_outcome, wait_for
from filmtrust.lookups.inquiries import due_films, next_films, note_asked
from filmtrust.lookups.listings import delete_listings, save_listing
from filmtrust.lookups.models import FilmData, Service
from filmtrust.lookups.services import request_details

RUN_SECONDS = 1.0
MOST_FILMS = 30
KNOWN_FOR = {Service.WIKIDATA: timedelta(days=365), Service.TMDB: timedelta(days=14)}
UNKNOWN_FOR = timedelta(days=60)
UNREADABLE_FOR = timedelta(hours=6)
"""So that a film which trips a service up cannot hold back the others."""


@dataclass
class Run:
    service: Service
    sent: int = 0
    asked: list[Film] = field(default_factory=list)
    answers: dict[int, Facts | Description] = field(default_factory=dict)
    unreadable: list[int] = field(default_factory=list)
    error: ServiceError | None = None


def fetch_details(subject: int) -> Save:
    config, waits = FilmData.current(), []
    for service in by_turn(config.services):
        if films := list(due_films(service).filter(pk=subject)) if subject else next_films(service, MOST_FILMS):
            waits.append(wait_for(service, routine=not subject))
            if not waits[-1]:
                run = _ask(service, config, films)
                return lambda: _save(run, subject)
    return lambda: request_details(subject, min(waits)) if waits else None


def _ask(service: Service, config: FilmData, films: list[Film]) -> Run:
    run, client, deadline = Run(service), CLIENTS[service](config), time.monotonic() + RUN_SECONDS
    with client.session:
        for batch in client.batches(films):
            try:
                run.answers |= client.describe(batch)
                run.asked += batch
            except ServiceError as error:
                run.error = error
                run.unreadable = [film.pk for film in batch if isinstance(error, UnreadableError)]
            if run.error or time.monotonic() > deadline or client.sent >= BURST // 4:
                break
    run.sent = client.sent
    return run


def _save(run: Run, subject: int) -> None:
    note_outcome(run.service, run.sent, run.error)
    if run.service in FilmData.current().services:
        listed = listed_films().in_bulk([film.pk for film in run.asked])
        answers = {film: answer for film, answer in run.answers.items() if film in listed}
        facts = {film: _facts(listed[film], answer) for film, answer in answers.items()}
        fill_in(facts)
        for film, answer in answers.items():
            if isinstance(answer, Description):
                save_listing(film, answer)
        if run.service == Service.TMDB:
            delete_listings(listed.keys() - answers)
        note_asked(run.service, answers, KNOWN_FOR[run.service])
        note_asked(run.service, listed.keys() - answers, UNKNOWN_FOR)
        note_asked(run.service, run.unreadable, UNREADABLE_FOR)
        for film, said in facts.items():
            _merge_twin(listed[film], said)
    request_details(subject)


def _facts(film: Film, answer: Facts | Description) -> Facts:
    """Of TMDB's answer, only ids go into the catalogue."""
    if isinstance(answer, Facts):
        return answer
    return Facts(film.title, imdb_id=answer.imdb_id, tmdb_id=answer.tmdb_id)


def _merge_twin(film: Film, said: Facts) -> None:
    """Two films of about one year are the same, where one has only the IMDb id and one only the TMDB id of a pair."""
    if not (said.imdb_id and said.tmdb_id and film.year):
        return
    halves = Q(imdb_id=said.imdb_id, tmdb_id=None) | Q(imdb_id=None, tmdb_id=said.tmdb_id)
    twins = sorted(
        listed_films().filter(halves, year__range=(film.year - 1, film.year + 1)).values_list("pk", flat=True)
    )
    if len(twins) == 2:
        merge_films({twins[1]: twins[0]})
