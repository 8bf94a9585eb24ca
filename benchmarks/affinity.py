"""How often a nudge is wrong, and how near a suggested level comes, in simulated communities with known tastes."""

import os
from collections import Counter, defaultdict

import django
import numpy as np

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from filmtrust.affinity.foresight import FILMS_FOR_A_NUDGE, NUDGES, Record, damped_average  # noqa: E402
from filmtrust.affinity.levels import FILMS_FOR_A_LEVEL, WEIGHTS, level_from  # noqa: E402
from filmtrust.affinity.models import Advice  # noqa: E402
from filmtrust.affinity.pairs import PAIR  # noqa: E402
from filmtrust.community.camps import CAMPS, simulate  # noqa: E402
from filmtrust.trust.levels import band  # noqa: E402
from recommender.suggested import STARTING_WEIGHTS  # noqa: E402

COMMUNITIES = 40
FILMS = 621
TAGS = sorted({tag for camp in CAMPS for tag in camp.loves | camp.dislikes})
NOISE = 0.38
"""Of a simulated rating, with its rounding."""


def friendships(seed):
    """Each follow's truster, level, shared ratings, record, and the insight it would show if both rated every film."""
    random = np.random.default_rng(seed)
    community = simulate([set(random.choice(TAGS, 3, replace=False)) for _ in range(FILMS)], seed)
    stars = np.full(community.tastes.shape, np.nan)
    for member, film, given in community.ratings:
        stars[member, film] = given
    rated = ~np.isnan(stars)
    totals, raters, mean = np.nansum(stars, axis=0), rated.sum(axis=0), np.nanmean(stars)
    for member, friend, level in community.links:
        both = [member, friend]
        crowd = damped_average(totals - np.nansum(stars[both], axis=0), raters - rated[both].sum(axis=0), mean)
        films = np.flatnonzero(rated[both].all(axis=0))
        pairs = np.array([(friend, film, *stars[both, film], False) for film in films], PAIR)
        record = Record.of(pairs["mine"], pairs["theirs"], crowd[films]) if len(films) >= FILMS_FOR_A_NUDGE else None
        tastes = np.tile(community.tastes[both], 10)
        truth = Record.of(*(tastes + random.normal(0, NOISE, tastes.shape)), np.tile(crowd, 10)).insight
        yield member, level, pairs, record, truth


def count_nudges(links, counts):
    """A nudge is wrong if the whole truth would not have called for it."""
    for _, level, _, record, truth in links:
        if record:
            for name, stated in (("follow agreement", level), ("are turned upside down", 11 - max(level, 1))):
                (low, high), nudge = NUDGES[band(stated)], record.nudge(stated)
                due = Advice.TRUST_MORE if truth > high else Advice.TRUST_LESS if truth < low else None
                wrong = bool(nudge) and nudge != due
                counts[name].update(friends=1, due=bool(due), nudged=bool(nudge), wrong=wrong)


def measure_levels(links, errors):
    by_member = defaultdict(list)
    for member, level, pairs, *_ in links:
        by_member[member].append((pairs, level))
    for friends in by_member.values():
        for at, (pairs, level) in enumerate(friends):
            if len(pairs) >= FILMS_FOR_A_LEVEL:
                others = [one for one in friends[:at] + friends[at + 1 :] if one[1] > 0]
                guesses = {
                    "The site's suggestion": level_from(pairs, others, WEIGHTS),
                    "The same, for a member who has stated no level": level_from(pairs, [], WEIGHTS),
                    "With the starting weights": level_from(pairs, others, STARTING_WEIGHTS),
                    "The member's mean level": round(np.mean([one[1] for one in others] or [6])),
                }
                for name, guess in guesses.items():
                    errors[name].append(abs(guess - max(level, 1)))


def main():
    counts, errors = defaultdict(Counter), defaultdict(list)
    for seed in range(COMMUNITIES):
        links = list(friendships(seed))
        count_nudges(links, counts)
        if seed < 5:
            measure_levels(links, errors)
    print("| Where levels | Friends with enough films | Due a nudge | Nudged | Wrongly |\n|---|---|---|---|---|")
    for name, count in counts.items():
        print(f"| {name} |", *(f"{count[column]:,} |" for column in ("friends", "due", "nudged", "wrong")))
    print("\n| Guess | Friends | Mean error, in levels |\n|---|---|---|")
    for name, some in errors.items():
        print(f"| {name} | {len(some):,} | {np.mean(some):.2f} |")


if __name__ == "__main__":
    main()
