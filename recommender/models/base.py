import math
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

import numpy as np

from recommender.arrays import Floats, Ints
from recommender.data import Dataset
from recommender.errors import InputError

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


class Predictions(NamedTuple):
    """One entry per pair. NaN stands for no answer."""

    ratings: Floats
    confidence: Floats

    @classmethod
    def empty(cls, count: int) -> Self:
        return cls(np.full(count, np.nan), np.full(count, np.nan))


def parameter(default: Any, low: float = 0, high: float = math.inf) -> Any:
    """A model's numeric parameter, with the range it must lie in."""
    return field(default=default, metadata={"range": (low, high)})


@dataclass(kw_only=True)
class Model(ABC):
    """A prediction method. Its dataclass fields are its parameters."""

    def __post_init__(self) -> None:
        for item in fields(self):
            low, high = item.metadata.get("range", (0, 1))
            if not low <= (value := getattr(self, item.name)) <= high or not math.isfinite(value):
                limits = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
                raise InputError(f"{item.name} must be {limits}, not {value:g}.")

    @classmethod
    def from_text(cls, parameters: Mapping[str, str]) -> Self:
        kinds = {item.name: type(item.default) for item in fields(cls)}
        values: dict[str, Any] = {}
        for name, text in parameters.items():
            if name not in kinds:
                valid = f"Choose from: {', '.join(kinds)}." if kinds else "It takes none."
                raise InputError(f"This model has no parameter {name!r}. {valid}")
            kind: Any = kinds[name]
            try:
                values[name] = _BOOLEANS[text.lower()] if kind is bool else kind(text)
            except (KeyError, ValueError):
                raise InputError(f"{name} must be {_KINDS[kind]}, not {text!r}.") from None
        return cls(**values)

    def fit(self, data: Dataset) -> Self:
        self.data = data
        self._fit()
        return self

    def predict(self, members: Sequence[Hashable], films: Sequence[Hashable]) -> Predictions:
        """The rating that each member would give the film at the same position."""
        if len(members) != len(films):
            raise InputError(f"There are {len(members)} members for {len(films)} films.")
        return self._predict(self.data.members.numbers(members), self.data.films.numbers(films))

    @abstractmethod
    def _fit(self) -> None: ...

    @abstractmethod
    def _predict(self, members: Ints, films: Ints) -> Predictions:
        """As `predict`, on numbers. An unknown member or film is -1."""
