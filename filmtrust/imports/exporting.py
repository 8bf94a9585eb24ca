"""Everything that a member has recorded, as one ZIP."""

import io
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import date
from itertools import count
from typing import Any, TypeVar, cast

from django.db.models import F, Q, QuerySet

from filmtrust.accounts.models import Member
from filmtrust.core.models import Site
from filmtrust.films.facts import Facts
from filmtrust.films.selectors import facts_of
from filmtrust.imports import letterboxd_csv, own_format
from filmtrust.imports.activity import activity_of
from filmtrust.imports.history import History, Level, Listed, NamedList, Person, Rated, Record, Reviewed, Watched
from filmtrust.imports.scales import STARS
from filmtrust.imports.writing.account import mark_of, profile_of
from filmtrust.ratings.lists.selectors import IN_ORDER
from filmtrust.ratings.models import FilmList, ListItem, Rating, Review, Viewing
from filmtrust.trust.selectors import blocked
from filmtrust.trust.visibility import may_address

T = TypeVar("T")

ACCOUNT_FIELDS = ("username", "email", "date_joined", "in_anonymised_research", "in_pseudonymised_research")


def export_archive(member: Member) -> io.BytesIO:
    history = history_of(member)
    account = {name: getattr(member, name) for name in ACCOUNT_FIELDS}
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("filmtrust.json", own_format.write(history, account, activity_of(member)))
        for name, text in letterboxd_csv.files(history):
            archive.writestr(f"letterboxd/{name}", text)
    content.seek(0)
    return content


def archive_name(member: Member) -> str:
    return f"filmtrust-{member.username}-{date.today()}.zip"


def history_of(member: Member) -> History:
    """In an order that does not depend on this site's ids, so that the same history gives the same file."""
    records: dict[int, Record] = defaultdict(lambda: Record(Facts("")))
    for film, rated in _read(Rating.objects.filter(member=member), "film", Rated, "stars rated_at private"):
        records[film].rating = rated
    reviews = Review.objects.filter(member=member)
    review_columns = "text written_at has_spoilers private"
    for film, review in _read(reviews.filter(viewing=None), "film", Reviewed, review_columns):
        records[film].reviews.append(review)
    of_viewing = dict(_read(reviews.exclude(viewing=None), "viewing", Reviewed, review_columns))
    diary = Viewing.objects.filter(member=member).order_by(F("watched_on").asc(nulls_first=True), "pk")
    for one in diary:
        details = (one.watched_on, one.is_rewatch, one.stars, one.note, one.tags, of_viewing.get(one.pk), one.private)
        records[one.film_id].viewings.append(Watched(*details))

    owned = FilmList.objects.filter(member=member).order_by("pk")
    lists = dict(_read(owned, "pk", NamedList, "name description is_ranked is_watchlist created_at private"))
    numbers, positions = {pk: at for at, pk in enumerate(lists)}, {pk: count(1) for pk in lists}
    items = ListItem.objects.filter(film_list__in=lists).order_by("film_list_id", *IN_ORDER)
    for pk, film, note, added_at in items.values_list("film_list", "film", "note", "added_at"):
        records[film].places.append(Listed(numbers[pk], next(positions[pk]), note, added_at))

    for film in member.dismissals.values_list("film", flat=True):
        records[film].is_dismissed = True

    for film, facts in facts_of(records).items():
        facts.popularity, facts.other_titles = 0, ()
        records[film].film = facts
    ordered = sorted(
        records.values(), key=lambda record: (str(record.film), record.film.imdb_id or "", record.film.directors)
    )
    return History(
        own_format.NAME, STARS, ordered, list(lists.values()), profile=profile_of(member), people=_people(member)
    )


def _read(rows: QuerySet[Any], key: str, kind: Callable[..., T], columns: str) -> Iterator[tuple[int, T]]:
    return ((found, kind(*values)) for found, *values in rows.values_list(key, *columns.split()))


def _people(member: Member) -> list[Person]:
    secret = Site.current().blur_secret
    people = {other.pk: Person(other.username, mark_of(other.pk, secret), is_blocked=True) for other in blocked(member)}
    links = member.links_out.filter(may_address(member, "trusted") | Q(trusted__in=people))  # not those who block them
    for link in links.select_related("trusted").prefetch_related("genre_levels__genre"):
        person = people.setdefault(link.trusted_id, Person(link.trusted.username, mark_of(link.trusted_id, secret)))
        person.is_followed, person.level = link.following, cast(Level, link.level)
        person.genre_levels = dict(sorted((one.genre.name, cast(Level, one.level)) for one in link.genre_levels.all()))
    return sorted(people.values(), key=lambda person: person.username)
