"""Puts a simulated community on the site, and takes it off again."""

import secrets
from collections.abc import Iterable

from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.accounts.usernames import SIMULATED_PREFIX
from filmtrust.community.camps import FILM_BUFFS, Community, simulate
from filmtrust.community.chatter import add_chatter
from filmtrust.community.genre_levels import add_genre_levels
from filmtrust.community.journal_rows import store_journals
from filmtrust.community.journals import make_up_journals
from filmtrust.community.misjudgements import add_misjudgements
from filmtrust.community.nights import add_nights
from filmtrust.core.bulk import insert_rows
from filmtrust.core.models import Site, Source
from filmtrust.core.prepared import fetch
from filmtrust.core.text import fold
from filmtrust.exports.services import review_exports
from filmtrust.films.models import Film
from filmtrust.films.selectors import listed_films
from filmtrust.films.starter import load_starter_catalogue
from filmtrust.ratings.averages import forget_tallies
from filmtrust.recommendations.services import request_build, start_afresh
from filmtrust.trust.levels import blur
from filmtrust.trust.models import Link

MOST_FILMS = 700
ENGLISH_SPEAKING = {"United States", "United Kingdom", "Australia", "New Zealand", "Canada", "Ireland", ""}
HOST_LEVELS = (4, 9, 5, 8, 6, 8, 3, 9)
"""An admin starts out following the first film buffs at these levels."""


def has_simulation() -> bool:
    return bool(fetch(lambda: Source.objects.filter(kind=Source.Kind.SIMULATION).values("pk")[:1]))


@transaction.atomic
def add_simulation() -> None:
    """Adds the community if it is not there, and makes a few of its members friends of each admin."""
    if has_simulation():
        return
    load_starter_catalogue()
    films = list(listed_films().exclude(genres=None).order_by("pk").prefetch_related("genres")[:MOST_FILMS])
    community = simulate([_tags(film) for film in films])
    source = Source.objects.create(kind=Source.Kind.SIMULATION)
    ids = _create_members(community, source)
    store_journals(make_up_journals(community, films, timezone.now()), ids, source)
    links = [(ids[truster], ids[trusted], level) for truster, trusted, level in community.links]
    for admin in Member.objects.filter(is_superuser=True).values_list("pk", flat=True):
        links += [(admin, ids[friend], level) for friend, level in zip(FILM_BUFFS, HOST_LEVELS, strict=False)]
        links += [(ids[follower], admin, 6) for follower in FILM_BUFFS[3:]]
    _create_links(links, source)
    for add in (add_misjudgements, add_genre_levels, add_chatter, add_nights):
        add(source, ids)
    forget_tallies()
    request_build()


def open_demo_account() -> tuple[str, str]:
    """Gives one simulated film buff a new password. Returns the username and the password."""
    member = Member.objects.filter(source__kind=Source.Kind.SIMULATION).order_by("pk")[FILM_BUFFS[0]]
    password = secrets.token_urlsafe(12)
    member.set_password(password)
    member.save(update_fields=["password"])
    return member.username, password


@transaction.atomic
def remove_simulation() -> None:
    """Deletes the simulated members, all that they recorded, every link to them and every result they shaped."""
    review_exports()
    if Source.objects.filter(kind=Source.Kind.SIMULATION).delete()[0]:
        forget_tallies()
        start_afresh()


def _tags(film: Film) -> set[str]:
    tags = {genre.name for genre in film.genres.all()}
    if film.country not in ENGLISH_SPEAKING:
        tags.add("World")
    if film.year and film.year < 1970:
        tags.add("Classic")
    return tags


def _create_members(community: Community, source: Source) -> list[int]:
    members = [
        Member(
            username=SIMULATED_PREFIX + fold(name).replace(" ", "-"),
            display_name=name,
            search_key=fold(name),
            bio=bio,
            password=make_password(None),
            source=source,
        )
        for name, bio in zip(community.names, community.bios, strict=True)
    ]
    return [member.pk for member in Member.objects.bulk_create(members)]


def _create_links(links: Iterable[tuple[int, int, int]], source: Source) -> None:
    secret = Site.current().blur_secret
    insert_rows(
        Link,
        ["truster_id", "trusted_id", "level", "shared_level"],
        ((*link, blur(secret, *link)) for link in links),
        common={"following": True, "source_id": source.pk, "created_at": timezone.now()},
    )
