"""The public data sets."""

import argparse
from pathlib import Path

from recommender import Dataset
from recommender.evaluation import KFold
from recommender.evaluation.ratings import Ratings
from recommender.files import read_ratings, read_trust

FILES = {
    "filmtrust": ("filmtrust/ratings.txt", "filmtrust/trust.txt"),
    "epinions": ("epinions/ratings_data.txt.gz", "epinions/trust_data.txt.gz"),
}
WHERE = """DATA is a folder that holds:
  filmtrust/ratings.txt, trust.txt                    from https://guoguibing.github.io/librec/datasets.html
  epinions/ratings_data.txt.gz, trust_data.txt.gz     from http://www.trustlet.org/downloaded_epinions.html
  ml-latest-small/ratings.csv, movies.csv             from https://grouplens.org/datasets/movielens/"""


def parser(description, sets=tuple(FILES)):
    made = argparse.ArgumentParser(
        description=description, epilog=WHERE, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    made.add_argument("data", metavar="DATA", type=lambda text: Path(text).resolve())
    made.add_argument("--sets", nargs="+", choices=sets, default=sets)
    return made


def paths(folder, name):
    return [folder / file for file in FILES[name]]


def whole(folder, name):
    ratings, trust = paths(folder, name)
    return Dataset.from_rows(read_ratings(ratings), read_trust(trust))


def split(folder, name, fold=0):
    """Training ratings, test ratings and trust."""
    ratings, trust = paths(folder, name)
    [(train, test)] = KFold(only=[fold]).splits(Ratings.of(read_ratings(ratings)))
    return train.rows(), test.rows(), read_trust(trust)


def print_table(header, rows):
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    print()
