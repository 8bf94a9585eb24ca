"""The public data sets, and the folds that figures are measured on."""

import argparse
from hashlib import sha256
from pathlib import Path

import numpy as np

from recommender import Dataset, Rows
from recommender.files import read_ratings, read_trust

FILES = {
    "filmtrust": ("filmtrust/ratings.txt", "filmtrust/trust.txt"),
    "epinions": ("epinions/ratings_data.txt.gz", "epinions/trust_data.txt.gz"),
}
WHERE = """DATA is a folder that holds:
  filmtrust/ratings.txt, trust.txt                    from https://guoguibing.github.io/librec/datasets.html
  epinions/ratings_data.txt.gz, trust_data.txt.gz     from http://www.trustlet.org/downloaded_epinions.html"""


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


def split(folder, name, fold):
    """Training ratings, test ratings and trust. Of repeated ratings, the last is kept."""
    ratings_path, trust_path = paths(folder, name)
    latest = {(user, item): stars for user, item, stars in zip(*read_ratings(ratings_path), strict=True)}
    digests = (sha256(f"public:{user}:{item}".encode()).digest()[:8] for user, item in latest)
    tested = np.array([int.from_bytes(digest) % 5 == fold for digest in digests])
    users, items = np.array(list(latest), object).T
    stars = np.array(list(latest.values()))
    train, test = (Rows(users[part].tolist(), items[part].tolist(), stars[part]) for part in (~tested, tested))
    return train, test, read_trust(trust_path)
