"""The two kinds of export."""

from collections.abc import Hashable, Iterable
from hashlib import sha256

import numpy as np
from numpy.random import Generator

from recommender.anonymity.folder import Export, Film
from recommender.anonymity.groups import People, group, likeness, made_up
from recommender.anonymity.linkage import KNOWN, MOST_FOUND, measure_risk
from recommender.anonymity.links import draw_links
from recommender.anonymity.ratings import FEWEST_RATERS, draw_ratings, raters
from recommender.anonymity.tastes import sample_tastes
from recommender.anonymity.ties import Ties
from recommender.arrays import Ints, Sparse, columns_of, only, positions, row_numbers, row_sizes, sparse
from recommender.data import Dataset
from recommender.errors import InputError
from recommender.work import one_blas_thread

GROUP_SIZES = (10, 20, 40, 80)
FEWEST_MEMBERS = 30
FEWEST_TESTED = 10
BANDS = 3

FilmTable = Iterable[tuple[Hashable, str | None, int | None, str | None]]
"""Rows of (id, title, year, imdb_id). A film that is missing from it is exported without a name."""


class ExportRefusedError(InputError):
    """No safe export can be made of this data."""


@one_blas_thread()
def anonymise(data: Dataset, films: FilmTable = (), *, secret: str | None = None) -> Export:
    """Made-up people, drawn from groups of the real ones, who have passed the linkage test.

    With a `secret`, the same data gives the same export, so asking again tells nothing more. Any change to the data
    gives an unrelated draw.
    """
    ratings, links, details = _tables(data, films)
    named = only(ratings, raters(ratings)[ratings.indices] >= FEWEST_RATERS)
    _check_size(ratings, named)
    # Groups depend on the data alone: regrouping at each export would let their overlaps single a member out.
    settled = _generator(secret or "", ratings, links)
    random = settled if secret else np.random.default_rng()
    real = People(sample_tastes(ratings, settled), row_sizes(ratings), Ties.of(links).counts())
    points = likeness(ratings, links, real)
    for size in [size for size in GROUP_SIZES if size <= np.count_nonzero(real.ratings)]:
        groups = group(points, ratings, size)
        people = made_up(real, groups, random)
        drawn = draw_ratings(ratings, groups, people, random)
        # Films that the export does not name are left out, or they would hide a copy from the test.
        risk = measure_risk(named, columns_of(drawn, np.arange(named.shape[1])), random)
        if risk.found <= MOST_FOUND:
            details += [Film()] * (drawn.shape[1] - len(details))
            network = draw_links(links, ratings, groups, people.ties, drawn, random)
            return Export(*_shuffled(drawn, network, details, random), risk, size)
    raise ExportRefusedError(
        f"The linkage test found {risk.found:.1%} of members even in groups of {size}. The limit is {MOST_FOUND:.0%}."
    )


def pseudonymise(data: Dataset, films: FilmTable = ()) -> Export:
    """The real ratings and links under fresh ids. The risk is measured and stated, not limited."""
    ratings, links, details = _tables(data, films)
    if not ratings.nnz:
        raise ExportRefusedError("There are no ratings to export.")
    random = np.random.default_rng()
    return Export(*_shuffled(ratings, links, details, random), measure_risk(ratings, ratings, random), None)


def _tables(data: Dataset, films: FilmTable) -> tuple[Sparse, Sparse, list[Film]]:
    """Ratings, links and films in the order of their ids, so that the order of the caller's rows changes nothing."""
    levels = np.unique(data.links.data)
    if len(levels) > BANDS or (levels <= 0).any():
        raise InputError(f"An export takes only blurred trust levels: at most {BANDS} values, all above 0.")
    members, columns = (np.argsort(list(map(str, index.ids))) for index in (data.members, data.films))
    known = {row[0]: Film(*row[1:]) for row in films}
    return _arranged(data.ratings, data.links, [known.get(one, Film()) for one in data.films.ids], members, columns)


def _shuffled(
    ratings: Sparse, links: Sparse, films: list[Film], random: Generator
) -> tuple[Sparse, Sparse, list[Film]]:
    return _arranged(ratings, links, films, *map(random.permutation, ratings.shape))


def _arranged(
    ratings: Sparse, links: Sparse, films: list[Film], members: Ints, columns: Ints
) -> tuple[Sparse, Sparse, list[Film]]:
    """With members and films in the given orders, less those that have no rating or link."""
    members = members[(row_sizes(ratings) + row_sizes(links) + raters(links))[members] > 0]
    columns = columns[raters(ratings)[columns] > 0]

    def moved(matrix: Sparse, columns: Ints) -> Sparse:
        places = positions(row_numbers(matrix), members), positions(matrix.indices, columns)
        return sparse(*places, matrix.data, (len(members), len(columns)))

    return moved(ratings, columns), moved(links, members), [films[column] for column in columns.tolist()]


def _check_size(ratings: Sparse, named: Sparse) -> None:
    """A refusal gives no count, or asking twice would show whether one person had joined in between."""
    if np.count_nonzero(row_sizes(ratings)) < FEWEST_MEMBERS:
        raise ExportRefusedError(
            f"Too few members to hide among: an anonymised export needs {FEWEST_MEMBERS} with ratings."
        )
    if np.count_nonzero(row_sizes(named) > KNOWN) < FEWEST_TESTED:
        raise ExportRefusedError(
            f"Too few ratings for the linkage test: it needs {FEWEST_TESTED} members who have rated more than {KNOWN} "
            f"films that have {FEWEST_RATERS} raters."
        )


def _generator(secret: str, *matrices: Sparse) -> Generator:
    digest = sha256(secret.encode())
    for matrix in matrices:
        for part in (matrix.indptr, matrix.indices, matrix.data):
            digest.update(part.tobytes())
    return np.random.default_rng(int.from_bytes(digest.digest()))
