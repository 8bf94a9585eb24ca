"""Trakt's JSON: the whole ZIP, or any file from it."""

import re
from collections import Counter
from datetime import UTC, datetime
from typing import Any

from filmtrust.films.facts import Facts, imdb_id_of
from filmtrust.imports.history import Listed, NamedList, Rated, Record, Reviewed, Watched
from filmtrust.imports.readers import dates, kinds, values
from filmtrust.imports.readers.documents import Document
from filmtrust.imports.readers.errors import RowError
from filmtrust.imports.readers.ledger import Ledger, is_watchlist, stem
from filmtrust.imports.scales import TEN

FILES = re.compile(r"(?:ratings|comments|watched)-movies|watched-history|lists-(?:watchlist|favorites|list)", re.I)
SUBJECTS = {"movie": "", "episode": kinds.EPISODE, "season": kinds.SERIES, "show": kinds.SERIES, "person": kinds.OTHER}
DEEDS = frozenset(("rating", "rated_at", "watched_at", "last_watched_at", "plays", "listed_at", "comment"))
UNKNOWN_DATE = datetime(1970, 1, 1, tzinfo=UTC)


def recognises(document: Document) -> bool:
    return any(_is_entry(item) or _is_list(item) for item in document.items)


def read(documents: list[Document], ledger: Ledger) -> None:
    export = _Export(ledger)
    for document in documents:
        for item in filter(_is_list, document.items):
            export.describe(item)
    for document in sorted(documents, key=_reading_order):
        if any(map(_is_entry, document.items)):
            export.read(document)
    ledger.mark_rewatches()


def _is_entry(item: Any) -> bool:
    return isinstance(item, dict) and not DEEDS.isdisjoint(item) and not SUBJECTS.keys().isdisjoint(item)


def _is_list(item: Any) -> bool:
    return isinstance(item, dict) and {"name", "ids"} <= item.keys() and bool({"privacy", "item_count"} & item.keys())


def _reading_order(document: Document) -> tuple[bool, str]:
    """Totals of plays come after the history that details them, and page 10 after page 9."""
    is_totals = any(_is_entry(item) and "plays" in item for item in document.items)
    return is_totals, re.sub(r"\d+", lambda digits: digits[0].zfill(12), stem(document.path))


def _text(item: Any, *keys: str) -> str:
    """The value at a path, as a cell would hold it. Empty if it is missing, or anything on the way is."""
    for key in keys:
        item = item.get(key) if isinstance(item, dict) else None
    return "" if item is None or isinstance(item, dict | list) else values.clean(str(item)).strip()


class _Export:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.read_date = dates.reader()
        self.described: dict[str, int] = {}
        """List numbers by Trakt's id."""
        self.lengths: Counter[int] = Counter()
        self.plays: set[tuple[str, datetime | None, str]] = set()
        self.played: set[str] = set()

    def describe(self, item: dict[str, Any]) -> None:
        privacy, trakt_id = _text(item, "privacy"), _text(item, "ids", "trakt")
        named = NamedList(_text(item, "name"), is_ranked=item.get("display_numbers") is True)
        named.private = privacy != "public" if privacy else None
        self.ledger.describe(named, _text(item, "description"), _text(item, "created_at"), self.read_date)
        self.described[trakt_id] = self.ledger.list_number(("id", trakt_id), named)

    def read(self, document: Document) -> None:
        for number, item in enumerate(document.items, 1):
            where = f"{document.path}, item {number}".removeprefix(", ")
            try:
                self.ledger.add(self.record(item, document.path), where)
            except RowError as error:
                self.ledger.fail(where, str(error), _text(item, "movie", "title"), _text(item, "movie", "year"))

    def record(self, item: Any, path: str) -> Record:
        subject = next((name for name in SUBJECTS if item.get(name)), None) if _is_entry(item) else None
        if subject is None:
            raise RowError(f"{values.shown(str(item))} does not name a film and what was done with it.")
        if reason := SUBJECTS[subject]:
            parts = dict.fromkeys((_text(item, "show", "title"), _text(item, subject, "title")))
            title = ": ".join(filter(None, parts)) or _text(item, subject, "name")
            return Record(values.label(title, _text(item, "show", "year")), _key(item, subject), skipped=reason)
        record = Record(_facts(item["movie"]), _key(item, subject))
        if item.get("rating") is not None or "rated_at" in item:
            record.rating = Rated(values.required_score(_text(item, "rating"), TEN), self.time(item, "rated_at"))
        if "comment" in item:
            record.reviews = self.reviews(item["comment"] if isinstance(item["comment"], dict) else item)
        if "listed_at" in item:
            record.places = [self.place(item, path)]
        if item.keys() & {"watched_at", "last_watched_at", "plays"}:
            self.watch(item, record)
        return record

    def time(self, item: dict[str, Any], key: str) -> datetime | None:
        moment = self.read_date(_text(item, key))
        return None if moment == UNKNOWN_DATE else moment

    def watch(self, item: dict[str, Any], record: Record) -> None:
        """A play from the history, or the last play of a film that the history lacks."""
        is_play = "watched_at" in item
        at = self.time(item, "watched_at" if is_play else "last_watched_at")
        film = record.key or str(record.film)
        play = film, at, _text(item, "id")
        if at is None:
            record.is_seen = True
        elif play not in self.plays and (is_play or film not in self.played):
            record.viewings = [Watched(at.date(), is_rewatch=(values.whole(_text(item, "plays")) or 1) > 1)]
            self.plays.add(play)
            self.played.add(film)

    def reviews(self, comment: dict[str, Any]) -> list[Reviewed]:
        text = values.markdown(re.sub(r"\[/?spoiler\]", "||", _text(comment, "comment")))
        has_spoilers = comment.get("spoiler") is True
        return [Reviewed(text, self.time(comment, "created_at"), has_spoilers)] if text else []

    def place(self, item: dict[str, Any], path: str) -> Listed:
        note, at = values.markdown(_text(item, "notes"), "note"), self.time(item, "listed_at")
        number = self.list_number(path)
        self.lengths[number] += 1
        return Listed(number, values.position(_text(item, "rank")) or self.lengths[number], note, at)

    def list_number(self, path: str) -> int:
        """Only a file's name says which list it is."""
        if custom := re.search(r"\blist-(\d+)-?(.*)", stem(path)):
            trakt_id, slug = custom.groups()
            if trakt_id in self.described:
                return self.described[trakt_id]
            return self.ledger.list_number(("id", trakt_id), NamedList(slug.replace("-", " ").capitalize()))
        if is_watchlist(path):
            return self.ledger.watchlist()
        if "favorites" in stem(path).lower():
            return self.ledger.list_number("favourites", NamedList("Favourites"))
        self.ledger.note(
            "Trakt's file does not say which list it is, so its films become the list “Trakt list”."
            " Upload the whole ZIP, or name the file watchlist.json if it is the watchlist."
        )
        return self.ledger.list_number("unnamed", NamedList("Trakt list"))


def _key(item: dict[str, Any], subject: str) -> str:
    trakt_id = _text(item, subject, "ids", "trakt")
    return f"trakt:{subject}:{trakt_id}" if trakt_id else ""


def _facts(movie: Any) -> Facts:
    imdb_id = imdb_id_of(_text(movie, "ids", "imdb"))
    return Facts(
        values.title(_text(movie, "title") or imdb_id or ""),
        values.year(_text(movie, "year")),
        runtime=values.runtime(_text(movie, "runtime")),
        imdb_id=imdb_id,
        tmdb_id=values.whole(_text(movie, "ids", "tmdb")),
    )
