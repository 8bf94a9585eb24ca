"""What a film's decade, directors and genres say, which is all there is to go by until someone rates it.

A film's tags are a row of numbers with a fixed slot for each, and 0 in those that are empty.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr

from recommender.arrays import Floats, Ints, lookup, ratio
from recommender.blend.tally import Tally
from recommender.blend.traits import FILM_DAMPING

DIRECTORS, GENRES = 2, 6
KINDS = ("decade", *["director"] * DIRECTORS, *["genre"] * GENRES)
"""Of each slot."""
_SAME_KIND = np.equal.outer(np.array(KINDS), np.array(KINDS))


def _by_slot(**values: float) -> Floats:
    return np.array([values[kind] for kind in KINDS], np.float32)


REPUTE_DAMPING = _by_slot(decade=12, director=3, genre=12)
"""In films. With `TASTE_DAMPING`, how many it takes for a tag to be half believed."""
TASTE_DAMPING = _by_slot(decade=30, director=4, genre=15)


def tag_names(year: int | None, directors: Sequence[str], genres: Sequence[str]) -> list[str]:
    """A film's tags in words, slot by slot."""
    names = [f"{year // 10}0s" if year else ""]
    for some, slots in ((directors, DIRECTORS), (sorted(genres), GENRES)):
        names += [*dict.fromkeys(some), *[""] * slots][:slots]
    return names


def tag_numbers(names: Sequence[str]) -> list[int]:
    """They are hashes, so a film that comes after a fit needs no vocabulary."""
    return [crc32(f"{kind}:{name}".encode()) if name else 0 for kind, name in zip(KINDS, names, strict=True)]


def no_tags(films: Ints) -> Ints:
    return np.zeros((len(films), len(KINDS)), np.uint32)


def _shares(tags: Ints) -> Floats:
    """Several tags of a kind overlap, so each counts for less."""
    present = (tags != 0).astype(np.float32)
    return ratio(present, np.sqrt(present @ _SAME_KIND))


@dataclass(frozen=True)
class Repute:
    """What each tag adds to a film's bias, in everyone's eyes."""

    tags: Ints
    effects: Floats
    """With a last one of 0, for any other tag."""

    @classmethod
    def fit(cls, tags: Ints, by_film: Tally, residuals: Floats) -> Self:
        """A ridge regression of each film's mean residual on its tags, heeding most the films with many raters."""
        films, slots = np.nonzero(tags)
        known, first, column = np.unique(tags[films, slots], return_index=True, return_inverse=True)
        if not len(known):
            return cls(known, np.zeros(1, np.float32))
        heed, leeway = np.sqrt(by_film.count / (by_film.count + FILM_DAMPING)), REPUTE_DAMPING[slots[first]] ** -0.5
        values = _shares(tags)[films, slots] * heed[films] * leeway[column]
        design = csr_array((values.astype(np.float64), (films, column)), (len(tags), len(known)))
        effects = leeway * lsqr(design, heed * ratio(by_film.sum(residuals), by_film.count), damp=1)[0]
        return cls(known, np.append(effects, 0).astype(np.float32))

    def of(self, tags: Ints) -> Floats:
        """The bias to expect of each film."""
        expected: Floats = (_shares(tags) * self.effects[lookup(tags, self.tags)]).sum(axis=1)
        return expected


class Kin(NamedTuple):
    """Pairs × slots: the member's ratings of films that share each of the film's tags."""

    films: Floats
    gaps: Floats
    """Their sum, standardised and less the films' biases."""
    stars: Floats
    """Their plain sum."""

    def tastes(self, tags: Ints, member_bias: Floats) -> Floats:
        """What each tag adds to the rating, in deviations."""
        return _shares(tags) * (self.gaps - self.films * member_bias[:, None]) / (self.films + TASTE_DAMPING)


class TagTotals(NamedTuple):
    """Members' ratings, added up by tag."""

    cells: Ints
    totals: Kin

    @classmethod
    def of(cls, members: Ints, tags: Ints, gaps: Floats, stars: Floats) -> "TagTotals":
        """Each argument has a row for each rating."""
        rating = np.nonzero(tags)[0]
        cells, cell = np.unique(_cells(members, tags)[tags != 0], return_inverse=True)
        tally = Tally(cell, len(cells) + 1)
        return cls(cells, Kin(tally.count, tally.sum(gaps[rating]), tally.sum(stars[rating])))

    def kin(self, members: Ints, tags: Ints) -> Kin:
        at = lookup(_cells(members, tags), self.cells)
        return Kin._make(total[at] for total in self.totals)


def _cells(members: Ints, tags: Ints) -> Ints:
    return members.astype(np.int64)[:, None] << 32 | tags
