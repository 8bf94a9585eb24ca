"""Fits each entrant on each split's training part, and keeps what it said of the test part."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from recommender.arrays import Flags, Floats, Ints, ratio, row_sizes
from recommender.data import Dataset, Index, Rows, Scale
from recommender.errors import InputError
from recommender.evaluation import metrics
from recommender.evaluation.entrants import Entrant
from recommender.evaluation.protocols import Protocol, Split
from recommender.evaluation.ranking import Liked, Ranking, films_by_member
from recommender.evaluation.ratings import Ratings
from recommender.work import progress

COLD_START = 5
"""A member with fewer training ratings than this is cold-start."""

Record = TypeVar("Record", "Questions", "Answers")


class Questions(NamedTuple):
    """An entry for each test rating, with what training said of its member and film. NaN stands for nothing."""

    members: Any
    stars: Floats
    is_cold: Flags
    member_mean: Floats
    film_mean: Floats
    ranked_members: Any
    """From here on, an entry for each list of picks that was scored."""
    ranked_is_cold: Flags
    rankable: Ints
    """For each split, how many members could have been ranked for."""


class Answers(NamedTuple):
    """One entrant's answers to `Questions`."""

    ratings: Floats
    confidence: Floats
    low: Floats
    high: Floats
    ndcg: Floats
    recall: Floats
    seconds: Floats
    """For each split, a row of the time taken to fit, to predict and to rank."""


@dataclass(frozen=True)
class Trial:
    """One split. A model gets a `Dataset` of the training rows alone, so it never sees a test rating or its ids."""

    split: Split
    trust: Rows | None
    stated_scale: Scale | None
    protocol: Protocol
    ranking: Ranking

    def questions(self) -> Questions:
        test, ratings = self.split.test, self._data.ratings
        counts, raters = row_sizes(ratings), np.bincount(ratings.indices, minlength=ratings.shape[1])
        members, films = self._data.members.numbers(test.members), self._data.films.numbers(test.films)
        is_cold = np.append(counts, 0) < COLD_START
        return Questions(
            test.members,
            test.stars,
            is_cold[members],
            np.append(ratio(ratings.sum(axis=1), counts, np.nan), np.nan)[members],
            np.append(ratings.sum(axis=0) / raters, np.nan)[films],
            np.fromiter(self._ranked, object),
            is_cold[self._data.members.numbers(self._ranked)],
            np.array([len(self._rankable)]),
        )

    def answers(self, entrant: Entrant) -> Answers:
        data, test, top = self._data if entrant.uses_trust else self._without_trust, self.split.test, self.ranking.top
        liked, clock = self._ranked, [time.perf_counter()]
        model = replace(entrant.model).fit(data)  # a copy, which carries nothing from one split to the next
        clock.append(time.perf_counter())
        predicted = model.predict(test.members.tolist(), test.films.tolist())
        clock.append(time.perf_counter())
        picks = model.recommend(liked, top) if liked else {}
        clock.append(time.perf_counter())
        no_range = np.full(len(test), np.nan)
        return Answers(
            predicted.ratings,
            predicted.confidence,
            no_range if predicted.low is None else predicted.low,
            no_range if predicted.high is None else predicted.high,
            np.array([metrics.ndcg(picks[member], films, top) for member, films in liked.items()]),
            np.array([metrics.recall(picks[member], films, top) for member, films in liked.items()]),
            np.diff([clock]),
        )

    @cached_property
    def _data(self) -> Dataset:
        return Dataset.from_rows(self.split.train.rows(), self.trust, self.stated_scale)

    @cached_property
    def _without_trust(self) -> Dataset:
        return Dataset.from_rows(self.split.train.rows(), None, self.stated_scale)

    @cached_property
    def _rankable(self) -> Liked:
        test = self.split.test
        known = self._data.members.numbers(test.members) >= 0
        return films_by_member(test[(test.stars >= self.ranking.liked) & (known | self.protocol.ranks_newcomers)])

    @cached_property
    def _ranked(self) -> Liked:
        return self.ranking.sample(self._rankable, self.protocol.seed)


def run_trials(
    ratings: Ratings,
    trust: Rows | None,
    stated_scale: Scale | None,
    entrants: Sequence[Entrant],
    protocol: Protocol,
    ranking: Ranking,
) -> tuple[Questions, list[Answers]]:
    """Pooled over the splits. Members are numbered, and there are answers from each entrant."""
    questions, answers = [], []
    for split in progress(protocol.splits(ratings), protocol.name.capitalize(), protocol.split_count(len(ratings))):
        if not len(split.train):
            raise InputError("No rating is left to train on. Hide fewer, or bring more.")
        if len(split.test):
            trial = Trial(split, trust, stated_scale, protocol, ranking)
            questions.append(trial.questions())
            answers.append([trial.answers(entrant) for entrant in progress(entrants, "Models")])
    if not questions:
        raise InputError("No rating is left to test on. Hide more, or bring more.")
    asked = _pooled(Questions, questions)
    number = Index(asked.members).numbers
    asked = asked._replace(members=number(asked.members), ranked_members=number(asked.ranked_members))
    return asked, [_pooled(Answers, parts) for parts in zip(*answers, strict=True)]


def _pooled(kind: type[Record], parts: Iterable[Record]) -> Record:
    return kind(*map(np.concatenate, zip(*parts, strict=True)))
