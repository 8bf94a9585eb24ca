import io
import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Hashable
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, row_numbers
from recommender.columns import RATINGS, TRUST
from recommender.data import Dataset
from recommender.errors import InputError
from recommender.models.parameters import Parameters
from recommender.shortlist import Shortlist
from recommender.storage import flatten
from recommender.tables import as_rows
from recommender.work import one_blas_thread, progress

FORMAT = 1
"""The version of a saved model's file."""
MOST_PICKS = 1000

Learned = TypeVar("Learned")


class Predictions(NamedTuple):
    """One entry per pair. NaN stands for no answer."""

    ratings: Floats
    confidence: Floats
    low: Floats | None = None
    """With `high`, a range that holds 80% of ratings. None for a model that states no range."""
    high: Floats | None = None

    @classmethod
    def empty(cls, count: int) -> Self:
        return cls(np.full(count, np.nan), np.full(count, np.nan))


@dataclass(frozen=True)
class Nothing:
    """What a model learns if it works straight from the data."""


@dataclass(kw_only=True)
class Model(Parameters, ABC, Generic[Learned]):
    """A prediction method. Its dataclass fields are its parameters."""

    name: ClassVar[str]
    learns: ClassVar[type] = Nothing
    """The type of `learned`: a record that `storage` can save."""

    @one_blas_thread()
    def fit(self, ratings: Any, trust: Any = None, scale: tuple[float, float] | None = None) -> Self:
        """Learns from a `Dataset`, or from tables of (member, film, rating) and (truster, trusted, value).

        A table is a data frame, an array or list of rows, a sparse matrix, or `Rows`.
        """
        if not isinstance(ratings, Dataset):
            links = None if trust is None else as_rows(trust, TRUST)
            ratings = Dataset.from_rows(as_rows(ratings, RATINGS), links, scale)
        elif trust is not None or scale is not None:
            raise InputError("A Dataset already holds its trust and its scale.")
        return self.adopt(ratings, self._learn(ratings))

    def adopt(self, data: Dataset, learned: Learned) -> Self:
        self.data, self.learned = data, learned
        self._prepare()
        return self

    @one_blas_thread()
    def predict(self, members: Collection[Hashable], films: Collection[Hashable]) -> Predictions:
        """The rating that each member would give the film at the same position."""
        return self._predict(*self._numbers(members, films))

    @one_blas_thread()
    def recommend(self, members: Collection[Hashable] | None = None, top: int = 10) -> dict[Any, list[Any]]:
        """For each member (everyone by default), the best `top` films that they have not rated, best first."""
        check_top(top)
        data = self._fitted()
        members = data.members.ids if members is None else list(dict.fromkeys(members))
        numbers, shortlist = data.members.numbers(members), Shortlist(data, top)
        picks = {}
        for block in progress(shortlist.blocks(len(numbers)), "Picking"):
            merits = self._merits(numbers[block], shortlist)
            rows = row_numbers(merits)
            order = np.lexsort((merits.indices, -shortlist.raters[merits.indices], -merits.data, rows))
            for member, best in zip(members[block], np.split(merits.indices[order], merits.indptr[1:-1]), strict=True):
                picks[member] = [data.films.ids[film] for film in best[:top].tolist()]
        return picks

    def save(self, path: str | Path) -> None:
        """Writes the model and its data as one file of plain arrays and their checksum, which `load_model` reads."""
        data = self._fitted()
        header = {"format": FORMAT, "model": self.name, "parameters": asdict(self), "scale": data.scale}
        text = json.dumps(header | {"members": data.members.ids, "films": data.films.ids}, default=_plain)
        arrays = flatten(data.ratings, "ratings") | flatten(data.links, "links")
        arrays |= {} if self.learns is Nothing else flatten(self.learned, "learned")
        content = io.BytesIO()
        np.savez(content, allow_pickle=False, header=np.frombuffer(text.encode(), np.uint8), **arrays)
        content.write(sha256(content.getbuffer()).digest())  # readers of ZIPs ignore what follows one
        Path(path).write_bytes(content.getbuffer())

    def _fitted(self) -> Dataset:
        if not hasattr(self, "data"):
            raise InputError("The model has not been fitted.")
        return self.data

    def _numbers(self, members: Collection[Hashable], films: Collection[Hashable]) -> tuple[Ints, Ints]:
        if len(members) != len(films):
            raise InputError(f"There are {len(members)} members for {len(films)} films.")
        return self._fitted().members.numbers(members), self.data.films.numbers(films)

    def _learn(self, data: Dataset) -> Any:
        """The slow part of fitting. Its result is saved with the model."""
        return Nothing()

    def _prepare(self) -> None:
        """Sets up whatever is quick to derive from `data` and `learned`, after fitting or loading."""

    @abstractmethod
    def _predict(self, members: Ints, films: Ints) -> Predictions:
        """As `predict`, on numbers. An unknown member or film is -1."""

    def _merits(self, members: Ints, shortlist: Shortlist) -> Sparse:
        """`members` × films: each one's candidates, and how good each is. No answer ranks last."""
        candidates = shortlist.of(members)
        ratings = self._predict(members[row_numbers(candidates)], candidates.indices).ratings
        candidates.data = np.nan_to_num(ratings.round(6), nan=-np.inf)
        return candidates


def check_top(top: int) -> None:
    if not 1 <= top <= MOST_PICKS:
        raise InputError(f"The number of picks must be from 1 to {MOST_PICKS}, not {top}.")


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    raise InputError(f"A model can be saved only with ids that are text or numbers, not {value!r}.")
