from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from filmtrust.catalogue.sources.files import Progress, Role, Table
from filmtrust.films.facts import Facts

RATING = np.dtype([("rater", np.int32), ("film", np.int32), ("stars", np.float32)])


class Catalogue(ABC):
    """Once made, it has read its files through, so a damaged one is refused before anything is written."""

    name: str
    count = 0
    ratings: NDArray[np.void] = np.empty(0, RATING)
    """On 0.5-5, with each film as its key."""

    def __init__(self, tables: Mapping[Role, Table], progress: Progress) -> None:
        self.faults = 0
        self.first_fault = ""
        self.read(tables, progress)

    @abstractmethod
    def read(self, tables: Mapping[Role, Table], progress: Progress) -> None: ...

    @abstractmethod
    def films(self) -> Iterator[tuple[int, Facts]]:
        """Each with its key, best known first."""

    def fault(self, table: Table, line: int) -> None:
        self.faults += 1
        self.first_fault = self.first_fault or f"{table.name}, line {line}"


def whole_number(text: str) -> int | None:
    text = text.removesuffix(".0")
    return int(text) if text.isdecimal() and len(text) < 10 else None
