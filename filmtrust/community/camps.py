"""Makes up a community: members in camps of taste, who trust each other about as far as they agree."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from filmtrust.trust.levels import DISTRUST
from recommender.arrays import Floats, Ints


@dataclass(frozen=True)
class Camp:
    adjectives: str
    bio: str
    loves: set[str]
    dislikes: set[str]


CAMPS = (
    Camp(
        "Midnight Haunted", "horror and thrillers", {"Horror", "Thriller", "Mystery"}, {"Family", "Musical", "Romance"}
    ),
    Camp("Festival Subtitled", "world cinema", {"World", "Documentary"}, {"Action", "Adventure"}),
    Camp("Popcorn Cosmic", "big-screen spectacle", {"Action", "Science Fiction", "Adventure"}, {"Classic", "World"}),
    Camp("Silver Vintage", "the classics", {"Classic", "Film Noir", "Western"}, {"Horror", "Science Fiction"}),
    Camp(
        "Matinee Cosy",
        "warm and funny films",
        {"Comedy", "Romance", "Animation", "Musical"},
        {"Horror", "War", "Crime"},
    ),
    Camp(
        "Gritty Hardboiled",
        "crime and true stories",
        {"Crime", "War", "Biography", "History"},
        {"Animation", "Fantasy"},
    ),
)
ANIMALS = (
    "Owl Heron Otter Fox Badger Lynx Moth Wren Stoat Raven Hare Newt Ibex Finch Marten Puffin Gecko Bison Crane Vole "
    "Tapir Koala Magpie Walrus Lemur"
)
FILM_BUFFS = range(6, 15)
"""Members from every camp who have seen a great deal, and so make useful first friends."""


@dataclass(frozen=True)
class Community:
    """Members are numbered from 0, and take turns between the camps. Films keep the numbers they were given in."""

    names: list[str]
    bios: list[str]
    ratings: list[tuple[int, int, float]]
    links: list[tuple[int, int, int]]
    tastes: Floats
    """Members × films: how far above an ordinary film each would put each, in stars."""


def simulate(film_tags: Sequence[set[str]], seed: int = 0) -> Community:
    """300 members, for films given from the best known down, each as its genres plus "World" or "Classic"."""
    random = np.random.default_rng(seed)
    by_camp = [list(map(" ".join, product(camp.adjectives.split(), ANIMALS.split()))) for camp in CAMPS]
    names = [str(name) for turn in zip(*map(random.permutation, by_camp), strict=True) for name in turn]
    camp = np.arange(len(names)) % len(CAMPS)
    taste = _tastes(film_tags, camp, random)
    ratings = [row for member in range(len(names)) for row in _ratings(member, taste[member], random)]
    return Community(
        names=names,
        bios=[f"A simulated member with a taste for {CAMPS[at].bio}." for at in camp],
        ratings=ratings,
        links=_links(taste, camp, random),
        tastes=taste,
    )


def _tastes(film_tags: Sequence[set[str]], camp: Ints, random: np.random.Generator) -> Floats:
    leaning = np.array([[len(tags & one.loves) - len(tags & one.dislikes) for tags in film_tags] for one in CAMPS])
    by_camp = 0.8 * np.tanh(leaning) + random.normal(0, 0.3, leaning.shape) + random.normal(0, 0.25, len(film_tags))
    second_camp, drift = random.integers(len(CAMPS), size=len(camp)), random.uniform(0, 0.35, (len(camp), 1))
    tastes: Floats = (1 - drift) * by_camp[camp] + drift * by_camp[second_camp]
    return tastes


def _ratings(member: int, taste: Floats, random: np.random.Generator) -> list[tuple[int, int, float]]:
    appeal = np.exp(taste) / (np.arange(len(taste)) + 25)  # people mostly watch what is famous, or their kind of thing
    count = min(len(taste), int(random.lognormal(4.0, 0.5)) + 110 * (member in FILM_BUFFS))
    films = random.choice(len(taste), count, replace=False, p=appeal / appeal.sum())
    stars = random.normal(3.5, 0.2) + taste[films] + random.normal(0, 0.35, count)
    return list(zip([member] * count, films.tolist(), np.clip(np.round(stars * 2) / 2, 0.5, 5).tolist(), strict=True))


def _links(taste: Floats, camp: Ints, random: np.random.Generator) -> list[tuple[int, int, int]]:
    agreement = np.asarray(np.corrcoef(taste))
    links: dict[tuple[int, int], int] = {}
    for member in range(len(camp)):
        closeness = np.where(camp == camp[member], 8.0, 1.0) * (np.arange(len(camp)) != member)
        for other in random.choice(len(camp), random.integers(2, 9), replace=False, p=closeness / closeness.sum()):
            for pair in islice([(member, int(other)), (int(other), member)], 1 + (random.random() < 0.6)):
                level = round(4 + 5.5 * agreement[pair] + random.normal(0, 1))
                links[pair] = min(level, 10) if level > 1 else DISTRUST
    return [(*pair, level) for pair, level in links.items()]
