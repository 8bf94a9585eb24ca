"""Diaries, reviews, lists and watchlists. Those who rate the most keep the most of each."""

from random import Random

import numpy as np

from benchmarks.filling.tables import Table, drawn, joined, or_null, ranks, since, some_of
from filmtrust.community.phrases import LIST_NOTES, review_of
from filmtrust.films.models import Film
from filmtrust.ratings.models import FilmList, ListItem, Review, Viewing

MODELS = (Viewing, Review, FilmList, ListItem)
TAGS = ["[]"] * 6 + ['["cinema"]', '["with friends"]', '["cinema", "festival"]']
LIST_NAMES = ("Favourites", "For a rainy day", "Best of the year", "To lend out", "Underrated", "Start here")


def add(random, ratings, counts, films, fame):
    """`ratings` are sorted by member, and `counts` has each member's number of them. Returns reviews and lists."""
    keenness = np.minimum(random.exponential(0.1, len(counts)) + 0.5 * counts / counts.max(), 1)
    chance = random.random(len(ratings)) / keenness[ratings["member_id"]]
    logged = ratings.take(chance < 1)
    reviews = _add_diaries(random, logged, chance[chance < 1] < 0.2)
    return reviews, _add_lists(random, ratings, counts, films, fame)


def _add_diaries(random, logged, is_reviewed):
    """One logged film in twenty is seen again."""
    viewings = Table(logged, is_rewatch=np.zeros(len(logged), bool))
    viewings["logged_at"] = viewings.pop("rated_at")
    again = viewings.take(random.random(len(viewings)) < 0.05)
    again.update(is_rewatch=~again["is_rewatch"], logged_at=since(random, again["logged_at"]))
    viewings = joined(viewings, again)
    order = np.argsort(viewings["logged_at"], kind="stable")
    viewings.update(watched_on=viewings["logged_at"].astype("datetime64[D]"), tags=drawn(random, TAGS, len(viewings)))
    viewings.take(order).stored(Viewing)

    ids = np.argsort(order)[: len(logged)] + 1
    reviews = Table(logged, viewing_id=or_null(ids * (random.random(len(ids)) < 0.8))).take(is_reviewed)
    reviews["written_at"] = reviews.pop("rated_at")
    words = Random(0)
    texts = np.array([[review_of(Film(), half / 2, words) for _ in range(500)] for half in range(11)], object)
    reviews["text"] = texts[(reviews.pop("stars") * 2).astype(int), random.integers(500, size=len(reviews))]
    reviews["has_spoilers"] = random.random(len(reviews)) < 0.05
    return reviews.stored(Review, by="written_at")


def _add_lists(random, ratings, counts, films, fame):
    """A list holds films that its owner has rated, and a watchlist holds others."""
    members = np.arange(len(counts))
    owners = np.repeat(members, random.poisson(counts / 150))
    sizes = np.minimum(random.lognormal(2.3, 1, len(owners)) * (1 + counts[owners] / 2500), 1000).astype(int) + 1
    places, rows = some_of(random, ratings["member_id"], owners, sizes)
    listed = Table(film_list_id=places + 1, film_id=ratings["film_id"][rows])

    wanting = np.repeat(members, random.poisson(counts * 0.25 * ((random.random(len(counts)) < 0.6) | (counts > 1000))))
    pairs = np.unique(wanting << 32 | random.choice(films, len(wanting), p=fame))
    rated = ratings["member_id"].astype(np.int64) << 32 | ratings["film_id"]
    wanting, wanted = np.divmod(pairs[rated[np.searchsorted(rated, pairs) % len(rated)] != pairs], 1 << 32)
    keepers, places = np.unique(wanting, return_inverse=True)
    items = joined(listed, Table(film_list_id=len(owners) + places + 1, film_id=wanted))

    owners, is_watchlist = np.append(owners, keepers), np.arange(len(owners) + len(keepers)) >= len(owners)
    lists = Table(
        member_id=owners,
        name=np.where(is_watchlist, "Watchlist", drawn(random, LIST_NAMES, len(owners))),
        is_watchlist=is_watchlist,
        is_ranked=~is_watchlist & (random.random(len(owners)) < 0.3),
        private=~is_watchlist & (random.random(len(owners)) < 0.1),
        created_at=ratings["rated_at"][some_of(random, ratings["member_id"], owners, 1)[1]],
    ).stored(FilmList)
    items["position"] = ranks(items["film_list_id"]) + 1
    items["added_at"] = since(random, lists["created_at"][items["film_list_id"] - 1])
    items["note"] = drawn(random, [*LIST_NOTES, *[""] * 95], len(items))
    items.stored(ListItem, by="added_at")
    return lists.take(~is_watchlist)
