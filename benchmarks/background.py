"""What background ratings and films' tags add on a small site, through the code that serves one.

Random clubs of MovieLens users are the members, with no follows, and the other users are the background.
"""

import csv
import re
import time
from typing import NamedTuple

import numpy as np

from benchmarks.data import parser, print_table
from recommender.blend.tags import no_tags, tag_names, tag_numbers
from recommender.data import Scale
from recommender.evaluation.ratings import SEED, tickets
from recommender.serving.entries import ENTRY, Recent
from recommender.serving.forecast import Forecaster
from recommender.serving.materials import Materials
from recommender.serving.picks import choose_picks
from recommender.serving.recipe import build_snapshot
from recommender.serving.snapshot import Snapshot
from recommender.serving.standpoint import Method, Standpoint
from recommender.serving.view import View
from recommender.storage import flatten

SET = "ml-latest-small"
SCALE = Scale(0.5, 5)
CLUB_SIZE = 12
NEWCOMERS, FIRST_RATINGS = 100, 10
NOTHING, NOBODY = np.empty(0, ENTRY), np.empty(0, int)


class Site(NamedTuple):
    snapshot: Snapshot
    ratings: np.ndarray
    fetch_tags: object

    @classmethod
    def build(cls, ratings, fetch_tags, background=NOTHING):
        snapshot = build_snapshot(Materials.of(ratings, NOTHING, SCALE, background=background, fetch_tags=fetch_tags))
        return cls(snapshot, ratings, fetch_tags)

    def forecaster(self, member):
        links, mine = Recent(np.array([member]), NOTHING), by(self.ratings, member)
        view = View(self.snapshot, member, links, NOBODY, NOBODY, NOBODY, NOBODY, lambda _: mine, self.fetch_tags)
        return Forecaster(self.snapshot, Standpoint.of(view, Method.BLEND), self.fetch_tags)

    def outcomes(self, test):
        """For each test rating, the error and whether the 80% range held it."""
        found = np.empty((len(test), 2))
        for member in np.unique(test["source"]):
            theirs = test["source"] == member
            told, stars = self.forecaster(member).forecast(test["target"][theirs]), test["value"][theirs]
            found[theirs] = np.column_stack([told["stars"] - stars, (told["low"] <= stars) & (stars <= told["high"])])
        return found


def by(ratings, members, invert=False):
    return ratings[np.isin(ratings["source"], members, invert=invert)]


def rmse(outcomes):
    return np.sqrt(np.mean(outcomes[:, 0] ** 2))


def summary(outcomes):
    return f"{rmse(outcomes):.4f}", f"{outcomes[:, 1].mean():.1%}"


def read(folder, tuning):
    """Training ratings, test ratings, and a function that gives films' tags."""
    with (folder / "ratings.csv").open(encoding="utf-8") as file:
        rows = [row[:3] for row in csv.reader(file)][1:]
    ratings = np.array([(int(member), int(film), float(stars)) for member, film, stars in rows], ENTRY)
    fold, tested = tickets(SEED, (f"{member}:{film}" for member, film, _ in rows)) % 5, int(tuning)
    tags = {}
    with (folder / "movies.csv").open(encoding="utf-8") as file:
        for film, title, genres in list(csv.reader(file))[1:]:
            year = re.search(r"\((\d{4})\)\s*$", title)
            listed = [genre for genre in genres.split("|") if not genre.startswith("(")]
            tags[int(film)] = tag_numbers(tag_names(year and int(year[1]), [], listed))

    def fetch_tags(films):
        return np.array([tags[film] for film in films], np.uint32).reshape(no_tags(films).shape)

    return ratings[fold > tested], ratings[fold == tested], fetch_tags


def clubs(train, test, fetch_tags, everyone, count):
    order = np.random.default_rng(0).permutation(np.unique(train["source"]))
    names = ["No background, no tags", "No background", "Background", "Everyone as members"]
    found, costs = [], []
    for club in order[: count * CLUB_SIZE].reshape(count, CLUB_SIZE):
        ours, started = by(train, club), time.process_time()
        backed = Site.build(ours, fetch_tags, by(train, club, invert=True))
        size = sum(array.nbytes for array in flatten(backed.snapshot, "").values())
        costs.append((time.process_time() - started, size / 1e6))
        sites = Site.build(ours, no_tags), Site.build(ours, fetch_tags), backed, everyone
        found.append([site.outcomes(by(test, club)) for site in sites])
    gaps = np.array([[rmse(outcomes) - rmse(club[-1]) for outcomes in club] for club in found])
    pooled = [np.concatenate(outcomes) for outcomes in zip(*found, strict=True)]
    print_table(
        [f"{count} clubs, {len(pooled[0]):,} ratings", "RMSE", "In the 80% range", "Each club, less the last row"],
        [
            [name, *summary(outcomes), f"{gap.min():+.3f} to {gap.max():+.3f}"]
            for name, outcomes, gap in zip(names, pooled, gaps.T, strict=True)
        ],
    )
    print("A build with the background takes {:.0f} s of processor time, and {:.0f} MB.\n".format(*np.mean(costs, 0)))


def first_members(train, test, fetch_tags):
    """Each is alone on a site, and has given a few ratings since its build. Their other ratings judge their picks."""
    random = np.random.default_rng(0)
    members = random.choice(np.unique(train["source"]), NEWCOMERS, replace=False)
    first = np.concatenate([random.permutation(by(train, member))[:FIRST_RATINGS] for member in members])
    likes = np.concatenate([train, test])
    likes, rows = likes[likes["value"] >= SCALE.liked_from], []
    for name, background in (("No background", NOTHING), ("Background", by(train, members, invert=True))):
        site = Site.build(NOTHING, fetch_tags, background)._replace(ratings=first)
        picks = [choose_picks(site.forecaster(member), NOBODY, 10)["film"] for member in members]
        hits = [np.isin(films, by(likes, member)["target"]).sum() for member, films in zip(members, picks, strict=True)]
        rows.append([name, *summary(site.outcomes(by(test, members))), f"{np.mean(hits):.1f}"])
    print_table([f"Alone, with {FIRST_RATINGS} ratings", "RMSE", "In the 80% range", "Of ten picks, known liked"], rows)


def little_known(train, test, everyone):
    raters = np.bincount(train["target"], minlength=test["target"].max() + 1)[test["target"]]
    plain, tagged = Site.build(train, no_tags).outcomes(test), everyone.outcomes(test)
    parts = {"0": raters == 0, "1-4": (raters > 0) & (raters < 5), "5 or more": raters >= 5, "Any": raters >= 0}
    print_table(
        ["The film's raters", "Test ratings", "RMSE without tags", "With tags", "In the 80% range"],
        [[name, f"{at.sum():,}", summary(plain[at])[0], *summary(tagged[at])] for name, at in parts.items()],
    )


def main():
    options = parser(__doc__, [SET])
    options.add_argument("--clubs", type=int, default=10)
    options.add_argument("--tuning", action="store_true", help="leave out the test fold, and test on the next")
    chosen = options.parse_args()
    train, test, fetch_tags = read(chosen.data / SET, chosen.tuning)
    everyone = Site.build(train, fetch_tags)
    clubs(train, test, fetch_tags, everyone, chosen.clubs)
    first_members(train, test, fetch_tags)
    little_known(train, test, everyone)


if __name__ == "__main__":
    main()
