"""Talks to the services. Nothing here reads or writes the database."""

from typing import Any

from filmtrust.lookups.clients.base import Client
from filmtrust.lookups.clients.tmdb import Tmdb
from filmtrust.lookups.clients.wikidata import Wikidata
from filmtrust.lookups.models import Service

CLIENTS: dict[Service, type[Client[Any]]] = {Service.WIKIDATA: Wikidata, Service.TMDB: Tmdb}
