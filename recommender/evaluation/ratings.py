"""Ratings as columns that can be cut into parts, and the repeatable lottery that cuts them."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Flags, Floats, Ints
from recommender.columns import RATINGS
from recommender.data import Rows
from recommender.errors import InputError
from recommender.tables import as_rows

SEED = "public"


def tickets(seed: str, keys: Iterable[Hashable]) -> Ints:
    """A random number for each key, which depends on nothing but the key and the seed."""
    digests = b"".join([sha256(f"{seed}:{key}".encode()).digest()[:8] for key in keys])
    return np.frombuffer(digests, ">u8").astype(np.uint64)


@dataclass(frozen=True)
class Ratings:
    members: NDArray[np.object_]
    films: NDArray[np.object_]
    stars: Floats

    @classmethod
    def of(cls, table: Any) -> Self:
        """From any table that `Model.fit` takes. Of repeated ratings, the last is kept."""
        members, films, stars = as_rows(table, RATINGS)
        stars = np.asarray(stars, np.float64)
        if not len(stars):
            raise InputError("There are no ratings.")
        if not np.isfinite(stars).all():
            raise InputError("Every rating must be a finite number.")
        last = {pair: at for at, pair in enumerate(zip(members, films, strict=True))}
        return cls(np.fromiter(members, object), np.fromiter(films, object), stars)[np.fromiter(last.values(), int)]

    def __len__(self) -> int:
        return len(self.stars)

    def __getitem__(self, part: Flags | Ints) -> Self:
        return type(self)(self.members[part], self.films[part], self.stars[part])

    def __add__(self, other: Self) -> Self:
        return type(self)(
            np.append(self.members, other.members),
            np.append(self.films, other.films),
            np.append(self.stars, other.stars),
        )

    def pairs(self) -> Iterable[tuple[Hashable, Hashable]]:
        return zip(self.members.tolist(), self.films.tolist(), strict=True)

    def rows(self) -> Rows:
        return Rows(self.members.tolist(), self.films.tolist(), self.stars)

    def tickets(self, seed: str) -> Ints:
        return tickets(seed, (f"{member}:{film}" for member, film in self.pairs()))
