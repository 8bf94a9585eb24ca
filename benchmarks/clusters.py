"""How many fakes the moderators' page lists, and how many honest members, with the time that screening takes.

Times of joining are unknown, but for one run with no attack in which all join at once. With --large, the site is
simulated, with 100,000 members and about 17 million ratings.
"""

import time

import numpy as np

from benchmarks.attacks import attack
from benchmarks.data import parser, paths, print_table
from filmtrust.community.camps import CAMPS, simulate
from filmtrust.screening.lockstep import Screen
from recommender import Dataset, Rows
from recommender.arrays import pattern, row_numbers, sparse
from recommender.files import read_ratings, read_trust

YEAR = 365 * 24 * 3600
ATTACKS = {
    "150 up": (150, "up", False),
    "150 down, ring": (150, "down", True),
    "10 up, ring": (10, "up", True),
    "1,500 up": (1500, "up", False),
    "150 up, to 4 stars": (150, "up", False, 1, 4),
    "150 up, half the films each": (150, "up", False, 0.5),
}


def simulated():
    random, genres = np.random.default_rng(0), sorted(set().union(*(camp.loves for camp in CAMPS)))
    community = simulate([set(random.choice(genres, 2)) for _ in range(620)])
    return Dataset.from_rows(Rows.of(community.ratings), Rows.of(community.links))


def attacked(data, random, count, direction, ring, share=1.0, top=5):
    """Ratings and follows, in which the fakes come last."""
    targets, rows, links = attack(data, count, direction, ring, random, top)
    real, films = data.ratings.shape[0], {key: at for at, key in enumerate(data.films.ids)}
    rows = [row for row in rows if row[1] not in targets or random.random() < share]
    number = {f"fake-{n}": real + n for n in range(count)}
    ratings = [(number[fake], films[film], stars) for fake, film, stars in rows]
    follows = [(number[fake], number[other], 1) for fake, other, _ in links]
    return _with(data.ratings, ratings, (real + count, len(films))), _with(data.trust, follows, (real + count,) * 2)


def _with(matrix, added, shape):
    old = np.column_stack([row_numbers(matrix), matrix.indices, matrix.data])
    rows, columns, values = np.vstack([old, np.reshape(added, (-1, 3))]).T
    return sparse(rows.astype(int), columns.astype(int), values, shape)


def listed(ratings, follows, joined):
    return np.concatenate([[], *(found.members for found in Screen(ratings, follows, joined).findings())])


def large(members=100_000, films=50_000, count=22_000_000):
    """Stars are a film's quality, a member's bias and noise. Both have long tails, and 150 fakes push ten films."""
    random = np.random.default_rng(0)
    rater, film = (
        np.repeat(
            np.arange(members), random.multinomial(count, (busy := random.lognormal(0, 1, members)) / busy.sum())
        ),
        (films ** random.random(count)).astype(np.int32),
    )
    stars = random.normal(3.4, 0.5, films)[film] + random.normal(0, 0.4, members)[rater] + random.normal(0, 0.7, count)
    rater, film = np.append(rater, np.arange(1500) // 10 + members), np.append(film, films - 1 - np.arange(1500) % 10)
    stars = np.clip(np.append(np.round(stars * 2) / 2, np.zeros(1500)), 0.5, 5).astype(np.float32)
    ratings = sparse(rater, film, stars, (members + 150, films))
    follows = sparse(*random.integers(members, size=(2, 1_000_000)), np.ones(1_000_000), (members + 150,) * 2)
    start = time.process_time()
    found = listed(ratings, follows, random.uniform(0, YEAR, members + 150))
    seconds, fakes = time.process_time() - start, np.sum(found >= members)
    print(f"{ratings.nnz:,} ratings: {seconds:.1f} s, {fakes} of 150 fakes and {len(found) - fakes} others listed")


def main():
    made = parser(__doc__)
    made.add_argument("--draws", type=int, nargs="+", default=[100, 101, 102])
    made.add_argument("--large", action="store_true")
    options = made.parse_args()
    if options.large:
        large()
        return
    files = {name: paths(options.data, name) for name in options.sets}
    sets = {name: Dataset.from_rows(read_ratings(stars), read_trust(trust)) for name, (stars, trust) in files.items()}
    rows = []
    for name, data in (sets | {"simulated": simulated()}).items():
        real, cells = data.ratings.shape[0], []
        for time_joined in (np.nan, 0):
            cells.append(len(listed(data.ratings, pattern(data.trust), np.full(real, time_joined))))
        for count, *how in ATTACKS.values():
            sites = (attacked(data, np.random.default_rng(draw), count, *how) for draw in options.draws)
            found = np.concatenate([listed(*site, np.full(real + count, np.nan)) for site in sites])
            cells.append(f"{np.sum(found >= real) / count / len(options.draws):.0%} ({np.sum(found < real)})")
        rows.append([f"{name}, {real:,} members", *cells])
    print_table(["Site", "Listed with no attack", "if all joined together", *ATTACKS], rows)


if __name__ == "__main__":
    main()
