from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from recommender.arrays import (
    Flags,
    Floats,
    Ints,
    Sparse,
    blocks,
    greatest,
    only,
    padded,
    pattern,
    row_numbers,
    row_shares,
    with_values,
)
from recommender.blend.appeal import Appeal
from recommender.blend.crowd import Sources, network_standing
from recommender.blend.guard import vouched_members
from recommender.blend.judge import Explanations, Judge
from recommender.blend.network import Company, Stated, level_weights, vouched_followers
from recommender.blend.seeds import seed_members
from recommender.blend.training import BLOCK_MEMBERS, CANDIDATES, Everyone, Training
from recommender.data import Dataset
from recommender.models.base import Model, Predictions
from recommender.models.parameters import parameter
from recommender.shortlist import Shortlist
from recommender.work import in_parallel, one_blas_thread

BLOCK_PAIRS = 20_000
ODDS_PER_DEVIATION = 2.0
"""How far stated trust moves a pick, for each deviation that it moves the prediction."""


@dataclass(frozen=True)
class Learned:
    training: Training
    judge: Judge
    company: Company
    vouched: Flags
    standing: Floats


@dataclass(kw_only=True)
class Blend(Model[Learned]):
    """The default model. It always answers, with an 80% range and an explanation."""

    name = "blend"
    learns = Learned

    guarded: bool = True
    """Limit what members can do to a film if no trust reaches them."""
    seed: int = parameter(0)

    @one_blas_thread()
    def explain(self, members: Collection[Hashable], films: Collection[Hashable]) -> Explanations:
        """As `predict`, with the parts that each rating is the sum of."""
        return self._explain(*self._numbers(members, films), parts=True)

    def _learn(self, data: Dataset) -> Learned:
        ratings, trust = padded(data.ratings), padded(data.trust)
        vouched = vouched_members(trust, seed_members(trust, ratings) if self.guarded else np.empty(0, int), ratings)
        evidence = only(trust, np.full(trust.nnz, not data.states_levels))
        company = Company.of(
            evidence, vouched_followers(evidence, vouched), row_shares(pattern(evidence)), _left_out(data)
        )
        sources = Sources(ratings, data.scale, vouched, network_standing(evidence))
        training = Training.begin(sources)
        return Learned(training, training.judge(sources, company, self.seed), company, vouched, sources.standing)

    def _prepare(self) -> None:
        data, learned = self.data, self.learned
        sources = Sources(padded(data.ratings), data.scale, learned.vouched, learned.standing)
        self._everyone = Everyone(learned.training.crowd, sources, learned.company)
        self._levels = levels = 10 * padded(data.stated_trust)
        self._stated = Stated.of(with_values(levels, level_weights(levels.data)), levels, _left_out(data))
        self._by_film = sources.ratings.T.tocsr()
        self._appeal: Appeal | None = None  # learned when picks are first asked for

    def _predict(self, members: Ints, films: Ints) -> Predictions:
        return Predictions(*self._explain(members, films, parts=False)[:4])

    def _explain(self, members: Ints, films: Ints, parts: bool) -> Explanations:
        members = members % self._levels.shape[0]  # -1 is the empty last row

        def explain(block: slice) -> Explanations:
            pairs = members[block], films[block]
            features, voices = self._everyone.features(*pairs), self._stated.voices(self._by_film, *pairs)
            return self.learned.judge.explain(features, voices, self._everyone.crowd.norms, self.data.scale, parts)

        explained = in_parallel(explain, blocks(max(1, len(members)), BLOCK_PAIRS), "Predicting")
        return Explanations(*map(np.concatenate, zip(*explained, strict=True)))

    def _merits(self, members: Ints, shortlist: Shortlist) -> Sparse:
        everyone, scale = self._everyone, self.data.scale
        if self._appeal is None:
            self._appeal = self.learned.training.appeal(everyone.sources, everyone.company, self._levels, self.seed)
        appeal, count = self._appeal, max(CANDIDATES, 2 * shortlist.top)

        def best(block: slice) -> Sparse:
            scores = appeal.scores(everyone.crowd, everyone.viewers(members[block], self._levels), scale, count)
            return greatest(scores, 2 * shortlist.top + 20)

        merits = vstack(in_parallel(best, blocks(len(members), BLOCK_MEMBERS)), format="csr")
        if self._levels.nnz:
            told = self._explain(members[row_numbers(merits)], merits.indices, parts=False)
            merits.data += ODDS_PER_DEVIATION * (told.friends + told.further) / everyone.crowd.norms.deviation
        return merits


def _left_out(data: Dataset) -> Sparse:
    """Each member, with those for whom they state a level or distrust."""
    stated = pattern(padded(data.links if data.states_levels else data.distrust))
    return stated + csr_array(eye_array(stated.shape[0], dtype=np.float32))
