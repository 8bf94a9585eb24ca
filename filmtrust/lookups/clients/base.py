"""What the clients of both services share: bounded requests, and failures in plain words."""

import re
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
import requests
import urllib3

from filmtrust.films.facts import FIRST_YEAR, LONGEST_TITLE, Facts, imdb_id_of, last_year
from filmtrust.films.models import Film
from filmtrust.lookups.models import FilmData, Service

TIMEOUT = 4.0
LONGEST_CONVERSATION = 6.0
"""Seconds after which no further request starts, as other work waits for this worker."""
LARGEST_REPLY = 20 * 2**20
LARGEST_ID = 2**31 - 1
LONGEST_WAIT = 24 * 3600

T = TypeVar("T")


class ServiceError(Exception):
    """A service gave no usable answer. The message is for the admin, and never holds an address or a key."""


class UnreadableError(ServiceError):
    """The fault may lie with what was asked, so other questions are worth trying."""


class TooLargeError(UnreadableError):
    pass


class RateLimitError(ServiceError):
    def __init__(self, message: str, wait: timedelta) -> None:
        super().__init__(message)
        self.wait = wait


class LagError(RateLimitError):
    """Work that nobody is waiting for has to stand back."""


@dataclass
class Reply:
    status: int
    body: bytes
    retry_after: timedelta

    def read(self, shape: type[T]) -> T:
        try:
            return msgspec.json.decode(self.body, type=shape)
        except (ValueError, RecursionError):
            raise UnreadableError("Its reply was empty, or could not be read.") from None


@dataclass
class Results:
    films: list[Facts]
    has_more: bool = False


class Client(ABC, Generic[T]):
    """A conversation with a service, which describes a film as a `T`."""

    service: ClassVar[Service]

    def __init__(self, config: FilmData) -> None:
        self.config = config
        self.session = requests.Session()
        self.started = time.monotonic()
        self.sent = 0
        """How many requests count against the rate limit."""

    @abstractmethod
    def search(self, query: str, page: int) -> Results:
        """Films by title, perhaps with a year after it, or by IMDb id. Pages start at 1."""

    @abstractmethod
    def describe(self, films: Sequence[Film]) -> Mapping[int, T]:
        """What the service says of one of the `batches`, by film id. A film it is not sure of is left out."""

    def batches(self, films: Sequence[Film]) -> Iterator[list[Film]]:
        return ([film] for film in films)

    def fetch(self, url: str, *, most: int = LARGEST_REPLY, **options: Any) -> Reply:
        """Follows no redirect, so a request goes to the configured host only."""
        if time.monotonic() > self.started + LONGEST_CONVERSATION:
            raise UnreadableError("It is answering too slowly.")
        try:
            deadline, body = time.monotonic() + TIMEOUT, bytearray()
            with self.session.get(url, timeout=TIMEOUT, stream=True, allow_redirects=False, **options) as response:
                while chunk := response.raw.read1(2**16, decode_content=True):
                    body += chunk
                    if len(body) > most:
                        raise TooLargeError("Its reply was too large.")
                    if time.monotonic() > deadline:  # the time-out is for each read, which a trickle never trips
                        raise requests.Timeout
        # The libraries' own errors quote the address, which may hold the key.
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            raise ServiceError("It took too long to answer.") from None
        except (requests.RequestException, urllib3.exceptions.HTTPError):
            raise ServiceError("It could not be reached.") from None
        reply = Reply(response.status_code, bytes(body), _retry_after(response.headers.get("Retry-After", "")))
        if reply.status == 429 or (reply.status == 503 and "Retry-After" in response.headers):
            raise RateLimitError("It asked this site to slow down.", reply.retry_after)
        if reply.status in (502, 503, 504):
            raise ServiceError(f"It is out of service (HTTP {reply.status}).")
        return reply


def _retry_after(header: str) -> timedelta:
    """The header is a number of seconds or a date. Without one, the wait is five seconds."""
    with suppress(urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        return timedelta(seconds=min(max(urllib3.Retry().parse_retry_after(header), 1), LONGEST_WAIT))
    return timedelta(seconds=5)


def unexpected(reply: Reply) -> UnreadableError:
    return UnreadableError(f"It answered with an error (HTTP {reply.status}).")


def line(text: str | None, longest: int = LONGEST_TITLE) -> str:
    """A service's text as one line that any database stores."""
    return " ".join((text or "").replace("\0", "").split())[:longest]


def year_of(date: str | None) -> int | None:
    """From `1995-12-15`, or Wikidata's `+1995-00-00T00:00:00Z`."""
    digits = (date or "").removeprefix("+")[:4]
    return int(digits) if digits.isdecimal() and FIRST_YEAR <= int(digits) <= last_year() else None


def imdb_id_in(text: str | None) -> str | None:
    """Only where it has its `tt`, since a bare number may be a title."""
    found = re.search(r"\btt[0-9]{7,}\b", text or "")
    return imdb_id_of(found[0]) if found else None
