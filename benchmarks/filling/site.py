"""Whole sites: their members, films, ratings and links."""

import time

import numpy as np
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.management.color import no_style
from django.db import connection

from benchmarks.catalogues import SYLLABLES, simulated_films
from benchmarks.filling import company, journals
from benchmarks.filling.tables import DAY, NOW, Table, drawn, or_null, since
from benchmarks.large import FACTORS, simulate
from filmtrust.accounts.models import Member, Visibility
from filmtrust.core.bulk import batches, indexed_afterwards
from filmtrust.core.models import Source
from filmtrust.films.facts import GENRES, Facts
from filmtrust.films.recording import create_films
from filmtrust.ratings.models import Rating
from filmtrust.recommendations.services import start_afresh
from filmtrust.server.commands import SiteCommand
from filmtrust.server.preparation import prepare_site
from filmtrust.trust.levels import DISTRUST
from filmtrust.trust.models import Link

TITLES = 500_000
GENRE_WEIGHTS = {"Drama": 1.6, "Comedy": 1.1, "Romance": 0.6, "Thriller": 0.6, "Action": 0.6, "Film Noir": -0.8}
COUNTRIES = ["United States"] * 4 + ["China", "Japan", "France", "United Kingdom", "South Korea", "Italy", "India"]


def add_large_community(scale):
    """As if its members had typed it all over ten years, so nothing has a source. It asks for no build."""
    prepare_site()
    community, random = simulate(scale), np.random.default_rng(1)
    films = _add_films(random, community.fame, community.traits)
    models = [Rating, Link, *journals.MODELS, *company.MODELS]
    with indexed_afterwards(*models):
        counts = np.bincount(community.ratings["source"], minlength=community.members + 1)
        joined = np.append(NOW, _add_members(random, counts[1:])["date_joined"])
        ratings = Table(
            member_id=community.ratings["source"],
            film_id=films[community.ratings["target"] - 1],
            stars=community.ratings["value"],
            private=community.is_private,
            rated_at=since(random, joined[community.ratings["source"]]),
        )
        ratings.stored(Rating, by="rated_at")
        links = Table(
            truster_id=community.links["source"],
            trusted_id=community.links["target"],
            following=community.links["value"] != DISTRUST,
            level=or_null(community.links["value"].astype(int)),
            shared_level=community.shared_levels,
            created_at=since(random, np.maximum(joined[community.links["source"]], joined[community.links["target"]])),
        )
        links.stored(Link, by="created_at")
        reviews, lists = journals.add(random, ratings, counts, films, community.fame)
        company.add(random, links.take(links["following"]), reviews, lists, films, community.fame)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Member, *models]):
            cursor.execute(statement)
    company.add_news()
    _analyse()


def add_large_catalogue():
    random = np.random.default_rng(1)
    _add_films(random, 0.02 / (random.permutation(TITLES) + 5), random.normal(size=(TITLES, FACTORS)) / FACTORS**0.5)
    _analyse()


def build():
    """Returns the seconds that it took."""
    start = time.perf_counter()
    start_afresh()
    SiteCommand().finish_build()
    return time.perf_counter() - start


def _analyse():
    """As autovacuum would in time. Nothing analyses an ordinary site's SQLite, so nothing does here."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("VACUUM ANALYZE")


def _names(random, count):
    parts = drawn(random, SYLLABLES, (5, count))
    return np.array([name.title() for name in parts[0] + parts[1] + " " + parts[2] + parts[3] + parts[4]], object)


def _add_films(random, fame, traits):
    """Genres follow the traits that tastes go by. One film in three has a second title."""
    count = len(fame)
    leaning = traits @ random.normal(size=(FACTORS, len(GENRES))) + [GENRE_WEIGHTS.get(name, 0) for name in GENRES]
    genres = np.array(GENRES, object)[np.argsort(-leaning - random.gumbel(0, 0.5, leaning.shape))[:, :3]].tolist()
    directors, countries = drawn(random, _names(random, count // 4), count), drawn(random, COUNTRIES, count)
    runtimes, other_titles = random.normal(105, 20, count).clip(5).astype(int), simulated_films(count, seed=1)
    facts = (
        Facts(
            title,
            year,
            other_titles=(other_titles[at][0],) * (at % 3 == 0),
            directors=(directors[at],),
            genres=tuple(genres[at][: 1 + at % 3]),
            runtime=int(runtimes[at]),
            country=countries[at],
            popularity=int(fame[at] * 5e8),
        )
        for at, (title, year) in enumerate(simulated_films(count))
    )
    source = Source.objects.create(kind=Source.Kind.CATALOGUE)
    return np.concatenate([create_films(some, source) for some in batches(facts)])


def _add_members(random, counts):
    """The more ratings, the longer they have been here. A third have signed in within a month."""
    count = len(counts)
    names = _names(random, count)
    days = 30 + 3620 * random.random(count) ** (100 / (100 + counts))
    joined = NOW - (days * 86_400).astype("timedelta64[s]")
    is_shy = (random.random(count) < 0.08) & (counts < counts.max())
    members = Table(
        username=np.array([f"{name.split()[0].lower()}{number}" for number, name in enumerate(names, 1)], object),
        display_name=names,
        search_key=np.array([name.lower() for name in names], object),
        visibility=np.where(is_shy, Visibility.FRIENDS.value, Visibility.MEMBERS.value),
        date_joined=joined,
        last_login=since(random, np.where(random.random(count) < 0.3, NOW - 30 * DAY, joined)),
        network_only=random.random(count) < 0.02,
        in_anonymised_research=random.random(count) < 0.5,
        in_pseudonymised_research=random.random(count) < 0.2,
    )
    return members.stored(Member, password=UNUSABLE_PASSWORD_PREFIX, bio="A simulated member.")
