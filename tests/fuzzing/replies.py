"""Wikidata and TMDB, with a folder of replies in the place of the network."""

import json
from datetime import timedelta
from unittest.mock import patch

from filmtrust.films.models import Film
from filmtrust.jobs.models import Job, Queue
from filmtrust.jobs.runner import run_next
from filmtrust.lookups import services
from filmtrust.lookups.clients import CLIENTS
from filmtrust.lookups.clients.base import Client, Reply
from filmtrust.lookups.models import FilmData
from tests.club import new_film, new_member
from tests.film_services import KEY, MINUTE, claim, date, png

CLAIMS = {"P31": {"id": "Q2"}, "P57": {"id": "Q2"}, "P136": {"id": "Q2"}, "P495": {"id": "Q2"}, "P577": date(2000)}
CLAIMS |= {"P345": "tt0000012", "P4947": "502", "P1476": {"text": "Léa"}, "P2047": {"amount": "+95", "unit": MINUTE}}
ITEM = {
    "id": "Q1",
    "labels": {"en": {"value": "Harbour Lights"}},
    "aliases": {"en": [{"value": "Lights"}]},
    "claims": {name: [claim(value)] for name, value in CLAIMS.items()},
}
MOVIE = {"id": 502, "title": "Harbour Lights", "original_title": "Léa", "release_date": "2000-05-01"}
DETAILS = MOVIE | {
    "imdb_id": "tt0000012",
    "overview": "Fog.",
    "poster_path": "/p.png",
    "credits": {"crew": [{"name": "Bo Birch", "job": "Director"}]},
    "watch/providers": {"results": {"GB": {"link": "", "rent": [{"provider_id": 8, "provider_name": "Reel"}]}}},
}


def _encoded(replies):
    return {name: json.dumps(reply).encode() for name, reply in replies.items()}


WIKIDATA = _encoded(
    {
        "srsearch": {"continue": {"sroffset": 10}, "query": {"search": [{"title": "Q1"}]}},
        "claims": {"entities": {"Q1": ITEM}},
        "labels": {"entities": {"Q2": {"id": "Q2", "labels": {"mul": {"value": "drama film"}}}}},
    }
)
TMDB = _encoded(
    {"search": {"results": [MOVIE], "total_pages": 1}, "find": {"movie_results": [MOVIE]}, "movie": DETAILS}
) | {"w342": png()}
"""Each reply answers the requests that hold its name."""
CONFIG = {"contact": "host@films.invalid", "tmdb_token": KEY, "region": "GB"}


def ask(service, folder):
    client = CLIENTS[service](FilmData(**CONFIG))
    with _answering(folder), client.session:
        films = [Film(pk=1, title="Harbour Lights", year=2000, imdb_id=imdb_id) for imdb_id in (None, "tt0000012")]
        return client.search("Harbour Lights", 1), [client.describe([film]) for film in films]


def store(service, folder):
    """Fills in a film's details, then searches and adds what was found, with the real jobs."""
    FilmData.objects.update_or_create(pk=1, defaults=CONFIG | {f"{service}_on": True})
    services.request_details(new_film("Harbour Lights", imdb_id="tt0000012").pk)
    search = services.start_search(new_member("ann"), "Harbour Lights")
    with _answering(folder):
        while run_next(Job.objects.filter(queue=Queue.ERRANDS)):
            pass
    search.refresh_from_db()
    for position in range(len(search.found[:3])):
        services.add_found(search, position)


def _answering(folder):
    def fetch(client, url, **options):
        name = next(name for name in (*WIKIDATA, *TMDB) if name in f"{url} {options}")
        found = (folder / name).is_file()
        return Reply(200 if found else 404, (folder / name).read_bytes() if found else b"", timedelta(seconds=5))

    return patch.object(Client, "fetch", fetch)
