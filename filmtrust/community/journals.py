"""Makes up what simulated members did around their ratings: when they watched, what they wrote, and their lists."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from random import Random

from filmtrust.community import phrases
from filmtrust.community.camps import FILM_BUFFS, Community
from filmtrust.films.models import Film

SPAN = timedelta(days=3 * 365)
LATELY = timedelta(days=30)
LATELY_SEEN = 0.07
"""The share of films seen that lately, so that feeds are lively."""
DIARISTS = 0.4
"""The share of members who log what they watch. Film buffs all do."""
BINGERS = 4
"""One member in this many has lately rated several films in one sitting."""


@dataclass(frozen=True)
class Watch:
    film: Film
    at: datetime
    stars: float | None
    is_rewatch: bool = False
    tags: list[str] = field(default_factory=list)
    note: str = ""


@dataclass(frozen=True)
class Writing:
    """It belongs to the viewing of the same film and time, if there is one."""

    film: Film
    at: datetime
    text: str
    has_spoilers: bool


@dataclass(frozen=True)
class Shelf:
    name: str
    at: datetime
    items: list[tuple[Film, str, datetime]]
    """Each film with its note, and when it was added."""
    description: str = ""
    is_ranked: bool = False
    is_watchlist: bool = False


@dataclass
class Journal:
    ratings: list[tuple[Film, float, datetime]] = field(default_factory=list)
    viewings: list[Watch] = field(default_factory=list)
    reviews: list[Writing] = field(default_factory=list)
    lists: list[Shelf] = field(default_factory=list)


def make_up_journals(community: Community, films: Sequence[Film], now: datetime) -> list[Journal]:
    """One for each member."""
    random = Random(0)
    journals = [Journal() for _ in community.names]
    for member, film, stars in community.ratings:
        journals[member].ratings.append((films[film], stars, _moment(films[film], now, random)))
    for member, journal in enumerate(journals):
        if member % BINGERS == 0:
            _add_a_binge(journal, now - LATELY * random.random())
        is_keen = member in FILM_BUFFS
        _fill_diary(journal, is_keen or random.random() < DIARISTS, 0.12 if is_keen else 0.05, random)
        rated = {film.pk for film, _, _ in journal.ratings}
        tempting = [films[at] for at in community.tastes[member].argsort()[::-1][:150] if films[at].pk not in rated]
        wanted = random.sample(tempting, min(len(tempting), random.randint(4, 20) + 20 * is_keen))
        if is_keen and wanted:
            unrated = wanted.pop()
            journal.viewings.append(Watch(unrated, _moment(unrated, now, random), stars=None))
        added = [(film, "", _moment(film, now, random)) for film in wanted]
        journal.lists.append(Shelf("Watchlist", now - SPAN, added, is_watchlist=True))
        journal.lists += [shelf for shelf in _shelves(journal, random) if is_keen or random.random() < 0.2]
    return journals


def _moment(film: Film, until: datetime, random: Random) -> datetime:
    """Within the span. A film that came out in it is seen that year, as a new release."""
    first, released = until - (LATELY if random.random() < LATELY_SEEN else SPAN), _new_year(film.year or 1)
    if released.year >= (until - SPAN).year:
        first, until = min(max(released, until - SPAN), until), min(_new_year(released.year + 1), until)
    return first + (until - first) * random.random()


def _new_year(year: int) -> datetime:
    return datetime(year, 1, 1, tzinfo=UTC)


def _add_a_binge(journal: Journal, end: datetime) -> None:
    older = [at for at, (film, _, _) in enumerate(journal.ratings) if (film.year or 0) < (end - SPAN).year]
    for count, at in enumerate(older[-3:]):
        journal.ratings[at] = (*journal.ratings[at][:2], end - count * timedelta(minutes=20))


def _fill_diary(journal: Journal, logs: bool, wordiness: float, random: Random) -> None:
    habits = random.sample(phrases.TAGS, 4)
    for film, stars, rated_at in journal.ratings:
        is_logged, days = logs and random.random() < 0.7, [(rated_at, stars)]
        if is_logged and stars >= 4 and random.random() < 0.15:
            first = rated_at - timedelta(days=random.randint(60, 700))
            if first.year >= (film.year or 0):
                days.insert(0, (first, stars - random.choice([0, 0.5, 1])))
        for count, (at, that_day) in enumerate(days):
            if is_logged:
                note = random.choice(phrases.DIARY_NOTES) if random.random() < 0.08 else ""
                tags = random.sample(habits, random.choice([0, 0, 1, 1, 2]))
                journal.viewings.append(Watch(film, at, that_day, count > 0, tags, note))
            if random.random() < wordiness:
                text = phrases.review_of(film, that_day, random)
                journal.reviews.append(Writing(film, at, text, random.random() < 0.04))


def _shelves(journal: Journal, random: Random) -> Iterator[Shelf]:
    best = sorted(journal.ratings, key=lambda rating: -rating[1])
    by_decade = defaultdict(list)
    for rating in best:
        if rating[0].year and rating[1] >= 3.5:
            by_decade[rating[0].year // 10 * 10].append(rating)
    decade = max(by_decade, key=lambda start: len(by_decade[start]), default=0)
    short = [rating for rating in best if rating[1] >= 3.5 and 0 < (rating[0].runtime or 0) <= 105]
    for name, description, ratings, is_ranked, notes in (
        ("My top ten", "As of today. Ask me **tomorrow** and it will differ.", best[:10], True, 0.5),
        (f"The best of the {decade}s", "The decade I keep going back to.", by_decade[decade][:18], True, 0),
        ("Short enough for a weeknight", "Nothing over an hour and three quarters.", short[:24], False, 0),
    ):
        if len(ratings) >= 3:
            at = max(rated_at for _, _, rated_at in ratings)
            spare = random.sample(phrases.LIST_NOTES, len(phrases.LIST_NOTES))
            items = [(film, spare.pop() if spare and random.random() < notes else "", at) for film, _, _ in ratings]
            yield Shelf(name, at, items, description, is_ranked)
