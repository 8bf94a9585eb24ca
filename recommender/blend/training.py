"""Fits the blend. Whatever learns from features does so on ratings that those features never saw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    blocks,
    only,
    pattern,
    row_numbers,
    row_sizes,
    sigmoid,
    values_at,
)
from recommender.blend.appeal import Appeal, Viewers, Viewings, candidates, liked, prior_odds
from recommender.blend.crowd import Crowd, Profiles, Sources
from recommender.blend.features import Features, Surroundings, features_of, opinions_of
from recommender.blend.folds import Cut, Fold, folds, with_newcomers
from recommender.blend.judge import Judge
from recommender.blend.network import Company
from recommender.blend.perceptron import Perceptron
from recommender.blend.tags import TagTotals
from recommender.work import in_parallel

FOLDS = 10
MOST_ROWS = 600_000
"""The judge gains little from more, so very large data fits only some of the folds."""

APPEAL_FOLDS, APPEAL_MEMBERS, APPEAL_EPOCHS = 5, 20_000, 8
CANDIDATES = 100
MISSES_KEPT = 0.15
BLOCK_MEMBERS = 1000


class Everyone:
    """Describes the very members that a crowd was fitted on."""

    def __init__(self, crowd: Crowd, sources: Sources, company: Company) -> None:
        self.crowd, self.sources, self.company = crowd, sources, company
        self.profiles = own = crowd.profiles(sources.ratings)
        self.around = Surroundings.of(company, sources.standing, own.traits["bias"], own.position, own.taste)

    def features(self, members: Ints, films: Ints) -> Features:
        heard = self.company.features(self._opinions, members, films)
        features = features_of(self.crowd, self.profiles, self.around, heard, members, films)
        if self.sources.tags is None:
            return features
        ratings, tags = self.sources.ratings, self.sources.tags[films]
        gaps = self.crowd.gaps(ratings.data, ratings.indices)
        totals = TagTotals.of(row_numbers(ratings), self.sources.tags[ratings.indices], gaps, ratings.data)
        tastes = totals.kin(members, tags).tastes(tags, self.profiles.traits["bias"][members])
        return features.tagged(self.crowd.films["fame"][films], self.crowd.repute.of(tags), tastes.sum(axis=1))

    def viewers(self, members: Ints, stated: Sparse) -> Viewers:
        """`stated` holds the links that state a level. Here they count as any other."""
        friends = self.company.friends[members] + pattern(stated[members])
        followers, further = self.company.followers[members], self.company.further[members]
        return Viewers(
            self.sources.ratings[members],
            Profiles._make(table[members] for table in self.profiles),
            Surroundings(*(table[members] for table in self.around)),
            (friends @ self._liked, followers @ self._liked, further @ self._liked),
        )

    @cached_property
    def _opinions(self) -> Sparse:
        by_film = self.sources.ratings.T.tocsr()
        return opinions_of(by_film, self.crowd, self.crowd.films["bias"], self.profiles.traits["bias"])

    @cached_property
    def _liked(self) -> Sparse:
        return liked(self.sources.ratings, self.sources.scale)


class Lesson(NamedTuple):
    """For the judge: the features of some hidden ratings, the standardised ratings, and their weights."""

    features: Features
    ratings: Floats
    weights: Floats


class Examples(NamedTuple):
    """For the appeal: candidates' inputs, whether each is a hidden like, and a weight that evens out the members."""

    inputs: Floats
    hits: Floats
    heed: Floats


def judge_cut(ratings: Sparse) -> Cut:
    parts = max(FOLDS, ratings.nnz // MOST_ROWS)
    return Cut.of(ratings, parts, min(FOLDS, parts * MOST_ROWS / max(1, ratings.nnz)))


def appeal_cut(ratings: Sparse) -> Cut:
    return Cut.of(ratings, APPEAL_FOLDS, APPEAL_MEMBERS / max(1, int(np.count_nonzero(row_sizes(ratings)))))


def train_judge(lessons: Sequence[Lesson], seed: int = 0) -> Judge:
    features, ratings, weights = zip(*lessons, strict=True)
    return Judge.train(Features._make(_joined(features)), np.concatenate(ratings), np.concatenate(weights), seed)


def train_appeal(examples: Sequence[Examples], seed: int = 0) -> Perceptron:
    inputs, hits, heed = _joined(examples)
    random, prior = np.random.default_rng(seed), prior_odds(inputs)

    def gradient(outputs: Floats, rows: Ints) -> Floats:
        return ((sigmoid(prior[rows] + outputs[..., 0]) - hits[rows]) * heed[rows])[..., None]

    perceptron = Perceptron.start(inputs, 1, random)
    perceptron.train(inputs, gradient, APPEAL_EPOCHS, random)
    return perceptron


def _joined(records: Sequence[Sequence[Floats]]) -> Iterator[Floats]:
    return map(np.concatenate, zip(*records, strict=True))


@dataclass(frozen=True)
class Training:
    """A crowd fitted on every rating, and the means to fit others on most of them."""

    crowd: Crowd
    weights: Floats
    """What the guard gave each rating."""
    start: Floats

    @classmethod
    def begin(cls, sources: Sources) -> Self:
        return cls(*Crowd.fit(sources))

    def judge(self, sources: Sources, company: Company, seed: int = 0) -> Judge:
        lesson = partial(self.lesson, sources, company)
        return train_judge(in_parallel(lesson, self.judge_folds(sources, seed), "Learning"), seed)

    def appeal(self, sources: Sources, company: Company, stated: Sparse, seed: int = 0) -> Appeal:
        examples = partial(self.examples, sources, company, stated, seed=seed)
        found = in_parallel(examples, self.appeal_folds(sources, seed), "Learning to pick")
        return Appeal(self.viewings(sources), train_appeal(found, seed))

    def judge_folds(self, sources: Sources, seed: int = 0) -> Iterator[Fold]:
        ratings, random = self._counted(sources)[0].ratings, np.random.default_rng(seed)
        return (with_newcomers(fold, ratings, random) for fold in folds(ratings, judge_cut(sources.ratings), seed))

    def appeal_folds(self, sources: Sources, seed: int = 0) -> Iterator[Fold]:
        return folds(self._counted(sources)[0].ratings, appeal_cut(sources.ratings), seed)

    def viewings(self, sources: Sources) -> Viewings:
        sources, weights = self._counted(sources)
        return Viewings.fit(self.crowd, sources.ratings, weights, sources.scale)

    def lesson(self, sources: Sources, company: Company, fold: Fold) -> Lesson:
        sources, weights = self._counted(sources)
        ratings, asked = sources.ratings, fold.predicted
        everyone, _ = self._without(fold.hidden, sources, company)
        features = everyone.features(row_numbers(ratings)[asked], ratings.indices[asked])
        return Lesson(features, self.crowd.norms.standard(ratings.data[asked]), weights[asked])

    def examples(self, sources: Sources, company: Company, stated: Sparse, fold: Fold, seed: int = 0) -> Examples:
        sources, held = self._counted(sources)[0], fold.hidden
        everyone, weights = self._without(held, sources, company)
        viewings = Viewings.fit(everyone.crowd, everyone.sources.ratings, weights, sources.scale)
        hidden = pattern(liked(only(sources.ratings, held), sources.scale))
        members = np.sort(np.random.default_rng(seed).permutation(np.flatnonzero(row_sizes(hidden)))[:APPEAL_MEMBERS])

        def examples(block: slice) -> Examples:
            viewers, likes = everyone.viewers(members[block], stated), hidden[members[block]]
            chosen, inputs = candidates(everyone.crowd, viewings, viewers, sources.scale, CANDIDATES)
            hits = values_at(likes, chosen)
            heed = np.minimum(row_sizes(likes), 10).astype(np.float32)[row_numbers(chosen)] ** -0.65
            kept = (hits > 0) | (np.random.default_rng([seed, block.start]).random(len(hits)) < MISSES_KEPT)
            return Examples(inputs[kept], hits[kept], heed[kept])

        return Examples._make(_joined(in_parallel(examples, blocks(max(1, len(members)), BLOCK_MEMBERS))))

    def _counted(self, sources: Sources) -> tuple[Sources, Floats]:
        """Without the ratings that the guard gave no weight, and the weights of the rest."""
        counts = self.weights > 0
        if counts.all():
            return sources, self.weights
        return sources._replace(ratings=only(sources.ratings, counts)), self.weights[counts]

    def _without(self, held: Flags, sources: Sources, company: Company) -> tuple[Everyone, Floats]:
        rest = sources._replace(ratings=only(sources.ratings, ~held))
        crowd, weights, _ = (
            Crowd.fit(rest, self.start) if held.any() else (self.crowd, self.weights[self.weights > 0], None)
        )
        return Everyone(crowd, rest, company), weights
