"""Loads a catalogue in short transactions. A load that is stopped can be run again, and adds only what is missing."""

from dataclasses import dataclass

import numpy as np

from filmtrust.catalogue.downloads import located
from filmtrust.catalogue.duplicates import claimed_ids, merge_duplicates, take_back_wrong_ids
from filmtrust.catalogue.sources import open_catalogue
from filmtrust.catalogue.sources.base import Catalogue
from filmtrust.catalogue.sources.files import Progress
from filmtrust.core.bulk import batches, make_way
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Source
from filmtrust.films.index import request_index
from filmtrust.films.recording import record_films
from filmtrust.films.selectors import listed_films
from filmtrust.recommendations.background import current_background, set_background
from filmtrust.recommendations.services import request_build
from recommender.arrays import lookup

FILMS_AT_ONCE = 2000


@dataclass(frozen=True)
class Loaded:
    name: str
    films: int
    added: int
    doubtful: int
    faults: int
    first_fault: str
    background: str

    def __str__(self) -> str:
        text = f"{self.name} has {self.films:,} films, of which {self.added:,} were new here."
        if self.faults:
            text += f" Rows that could not be read: {self.faults:,}, from {self.first_fault}."
        if self.doubtful:
            text += f" Possible duplicates for an admin to check: {self.doubtful:,}."
        return text + self.background


def load_catalogue(source: str, *, background: bool = False, progress: Progress = lambda *_: None) -> Loaded:
    """`source` is a path or a download's name. With `background`, its ratings become the site's background."""
    with located(source, progress) as path:
        catalogue = open_catalogue(path, progress)
    if not catalogue.count:
        raise RefusedError(
            f"{source} holds no films" + f" ({catalogue.first_fault} is faulty)" * bool(catalogue.faults) + "."
        )
    before = listed_films().count()
    film_ids = _record(catalogue, progress)
    doubtful = merge_duplicates(progress)
    note = _use_as_background(catalogue, film_ids) if background else ""
    request_build()
    request_index(always=True)
    added = max(0, listed_films().count() - before)
    return Loaded(catalogue.name, catalogue.count, added, doubtful, catalogue.faults, catalogue.first_fault, note)


def _record(catalogue: Catalogue, progress: Progress) -> dict[int, int]:
    source = Source.objects.filter(kind=Source.Kind.CATALOGUE).first() or Source.objects.create(
        kind=Source.Kind.CATALOGUE
    )
    film_ids: dict[int, int] = {}
    claimed = claimed_ids()
    for number, batch in enumerate(batches(catalogue.films(), FILMS_AT_ONCE)):
        keys, facts = zip(*batch, strict=True)
        take_back_wrong_ids(facts, claimed)
        film_ids |= zip(keys, record_films(facts, source), strict=True)
        make_way()
        progress("Adding films", number * FILMS_AT_ONCE + len(batch), catalogue.count)
    return film_ids


def _use_as_background(catalogue: Catalogue, film_ids: dict[int, int]) -> str:
    if not len(catalogue.ratings):
        return " It came with no ratings, so the background is as it was."
    keys, films = np.array(sorted(film_ids.items()), np.int32).T
    at = lookup(catalogue.ratings["film"], keys)
    ratings = catalogue.ratings[at >= 0]
    set_background(catalogue.name, ratings["rater"], films[at[at >= 0]], ratings["stars"])
    kept = current_background()
    return f" Predictions now learn from {kept.rating_count:,} of its ratings." if kept else ""
