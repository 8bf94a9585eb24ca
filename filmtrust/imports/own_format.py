"""Our own export: one JSON object, which docs/importing.md describes. Changing it takes a new `VERSION`."""

from typing import Any

import msgspec
from msgspec import Raw, Struct

from filmtrust.imports.history import History, NamedList, Person, Profile

VERSION = 1
NAME = "FilmTrust"


class Versioned(Struct):
    filmtrust: int


class Export(Versioned):
    account: dict[str, Any] = {}
    activity: dict[str, Any] = {}
    """This and `account` are for the member to read. An import leaves them alone."""
    profile: Profile | None = None
    people: list[Person] = []
    lists: list[NamedList] = []
    films: list[Raw] = []
    """Records, each read alone so that it can fail alone."""


def write(history: History, account: dict[str, Any], activity: dict[str, Any]) -> bytes:
    films = [Raw(msgspec.json.encode(record)) for record in history.records]
    export = Export(VERSION, account, activity, history.profile, history.people, history.lists, films)
    return msgspec.json.format(msgspec.json.encode(export), indent=1)
