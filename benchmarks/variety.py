"""What varying the picks costs, through the code that serves a site. Every MovieLens user is a member.

The set names no directors, so they are taken from the starter catalogue, for the films whose title and year match.
"""

import csv
import re
from pathlib import Path

import numpy as np

from benchmarks.background import NOBODY, NOTHING, SCALE, SET, Site, by, read
from benchmarks.data import parser, print_table
from recommender.evaluation.metrics import ndcg
from recommender.serving.labels import LABEL, label_of, same_director, same_series
from recommender.serving.materials import Materials
from recommender.serving.picks import choose_picks
from recommender.serving.recipe import build_snapshot
from recommender.serving.variety import VARIETY

TOP = 10
STARTER = Path(__file__).parent.parent / "filmtrust/films/starter.csv"


def read_labels(folder):
    with STARTER.open(encoding="utf-8") as file:
        directors = {(row["title"].lower(), row["year"]): row["director"].split("|")[0] for row in csv.DictReader(file)}
    labels, bits = {}, {}
    with (folder / "movies.csv").open(encoding="utf-8") as file:
        for film, entry, genres in list(csv.reader(file))[1:]:
            title, article, year = re.fullmatch(
                r"(.+?)(?:, (The|An?))?(?: \(.*?)??(?: \((\d{4})\))?\s*", entry
            ).groups()
            director = directors.get((f"{article or ''} {title}".strip().lower(), year), "")
            mask = sum(bits.setdefault(name, 1 << len(bits)) for name in genres.split("|") if name[0] != "(")
            labels[int(film)] = label_of(title, year and int(year), director, mask)
    return lambda films: np.array([labels[film] for film in films], LABEL)


def judge(films, labels, test):
    liked = test["target"][test["value"] >= SCALE.liked_from]
    repeats = [np.tril(same(labels[:, None], labels), -1).any(axis=1).sum() for same in (same_series, same_director)]
    return (
        ndcg(films.tolist(), set(liked.tolist()), TOP),
        *(np.isin(films, some).sum() for some in (liked, test["target"])),
        *repeats,
    )


def main():
    options = parser(__doc__, [SET])
    options.add_argument("--tuning", action="store_true", help="leave out the test fold, and test on the next")
    options.add_argument("--strengths", nargs="+", type=float, default=[VARIETY])
    chosen = options.parse_args()
    train, test, fetch_tags = read(chosen.data / SET, chosen.tuning)
    fetch_labels, strengths = read_labels(chosen.data / SET), [0, *chosen.strengths]
    site = Site(
        build_snapshot(Materials.of(train, NOTHING, SCALE, fetch_tags=fetch_tags, fetch_labels=fetch_labels)),
        train,
        fetch_tags,
    )
    members, found = np.unique(test["source"][test["value"] >= SCALE.liked_from]), []
    for member in members:
        forecaster = site.forecaster(member)
        lists = [choose_picks(forecaster, NOBODY, TOP, variety=strength) for strength in strengths]
        found.append(
            [(*judge(one["film"], fetch_labels(one["film"]), by(test, member)), one["stars"].mean()) for one in lists]
        )
    gain, liked, rated, series, director, stars = np.transpose(found, (2, 1, 0))
    change = gain - gain[0]
    columns = {
        f"Variety, {len(members)} members": strengths,
        "nDCG@10": [f"{row.mean():.4f}" for row in gain],
        "Change, with its standard error": [f"{row.mean():+.4f} ± {row.std() / len(row) ** 0.5:.4f}" for row in change],
        "Picks known liked": [f"{row.mean() / TOP:.1%}" for row in liked],
        "Liked, of those rated": [f"{share:.1%}" for share in liked.sum(axis=1) / rated.sum(axis=1)],
        "Predicted stars": [f"{row.mean():.2f}" for row in stars],
        "Repeats of a series": [f"{row.mean():.2f}" for row in series],
        "Of a director": [f"{row.mean():.2f}" for row in director],
    }
    print_table(list(columns), zip(*columns.values(), strict=True))


if __name__ == "__main__":
    main()
