"""What an evaluation found. The fields are the keys of its JSON, where NaN is null."""

import json
import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from recommender.data import Scale
from recommender.evaluation.ranking import Ranking

FORMAT = 1
"""Goes up when a key of the JSON is removed or changes its meaning."""


@dataclass(frozen=True)
class Scores:
    ratings: int
    """Test ratings in the view. Errors are over those that the model answered."""
    coverage: float
    mae: float
    rmse: float
    f: float
    in_range: float
    """The share of ratings inside the model's 80% range."""
    ranked: int
    """Lists of picks that were scored."""
    ndcg: float
    recall: float


@dataclass(frozen=True)
class DistanceBand:
    """The test ratings that lie at least `distance` from their film's training mean."""

    distance: float
    ratings: int
    coverage: float
    mae: float
    rmse: float
    mae_minus_control: float
    """Against the member's own training mean, on the ratings that both answer."""


@dataclass(frozen=True)
class ConfidenceBand:
    """The answers given with a confidence from `low` to `high`."""

    low: float
    high: float
    mean: float
    ratings: int
    mae: float
    rmse: float


@dataclass(frozen=True)
class Result:
    label: str
    model: str
    parameters: dict[str, Any]
    trust: bool
    """Whether the model was given trust links."""
    swept: str | None
    """The parameter that a sweep set."""
    series: str
    """The label without that parameter."""
    all: Scores
    cold_start: Scores
    far_from_average: list[DistanceBand]
    by_confidence: list[ConfidenceBand]
    seconds: dict[str, float]


@dataclass(frozen=True)
class Difference:
    """The metric of `label` minus that of `against`, with a 95% interval from `low` to `high`."""

    label: str
    against: str
    view: str
    metric: str
    pairs: int
    """Ratings that both answered, or lists of picks."""
    members: int
    difference: float
    low: float
    high: float


@dataclass(frozen=True)
class Summary:
    ratings: int
    members: int
    films: int
    links: int
    scale: Scale


@dataclass(frozen=True)
class Report:
    data: Summary
    protocol: dict[str, Any]
    ranking: Ranking
    notes: list[str]
    """In words: what was tested, and what was only sampled."""
    results: list[Result]
    control: list[DistanceBand]
    """The far-from-average view of predicting each member's own training mean."""
    differences: list[Difference]

    def __getitem__(self, label: str) -> Result:
        return {result.label: result for result in self.results}[label]

    def as_json(self) -> str:
        return json.dumps(_plain({"format": FORMAT} | asdict(self)), indent=2, allow_nan=False)


def _plain(value: Any) -> Any:
    match value:
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case np.generic():
            return _plain(value.item())
        case float() if not math.isfinite(value):
            return None
    return value
