"""Other libraries behind our interface, so that one bench scores all. Needs `pip install scikit-surprise implicit`."""

from dataclasses import dataclass

import implicit
import numpy as np
import surprise
from scipy.sparse import csr_matrix

from recommender import Model, Predictions
from recommender.arrays import pattern, row_numbers, sparse
from recommender.blend.appeal import liked
from recommender.models.parameters import parameter


def svd_plus_plus():
    return surprise.SVDpp(n_epochs=30, reg_all=0.05, init_std_dev=0.03, cache_ratings=True, random_state=0)


def trainset(members, films, stars, scale):
    rows = [(*row, None) for row in zip(members, films, stars, strict=True)]
    return surprise.Dataset(surprise.Reader(rating_scale=scale)).construct_trainset(rows)


@dataclass(kw_only=True)
class SurpriseSvd(Model):
    name = "Surprise SVD++"

    def _learn(self, data):
        columns = row_numbers(data.ratings), data.ratings.indices, data.ratings.data
        return self.algorithm().fit(trainset(*(column.tolist() for column in columns), data.scale))

    algorithm = staticmethod(svd_plus_plus)

    def _predict(self, members, films):
        stars = [self.learned.predict(*pair).est for pair in zip(members.tolist(), films.tolist(), strict=True)]
        return Predictions(np.array(stars), np.full(len(stars), np.nan))


@dataclass(kw_only=True)
class SurpriseBiases(SurpriseSvd):
    name = "Surprise biases"

    def algorithm(self):
        return surprise.BaselineOnly({"reg_u": 4, "reg_i": 5}, verbose=False)


@dataclass(kw_only=True)
class MostLiked(Model):
    """It only ranks."""

    name = "most liked"

    def _learn(self, data):
        return np.bincount(liked(data.ratings, data.scale).indices, minlength=len(data.films))

    def _predict(self, members, films):
        return Predictions.empty(len(members))

    def _merits(self, members, shortlist):
        best = [self._best(member, shortlist.top) for member in members]
        rows = np.repeat(np.arange(len(members)), list(map(len, best)))
        ranks = np.concatenate([np.arange(len(films)) for films in best])
        return sparse(rows, np.concatenate(best), -1.0 - ranks, (len(members), len(self.data.films)))

    def _prepare(self):
        self._ranked = np.argsort(-self.learned, kind="stable")

    def _best(self, member, top):
        rated = self.data.ratings[[member]].indices
        first = self._ranked[: top + len(rated)]
        return first[~np.isin(first, rated)][:top]


@dataclass(kw_only=True)
class ImplicitAls(MostLiked):
    name = "implicit ALS"

    factors: int = parameter(64)
    regularization: float = parameter(30.0)
    alpha: float = parameter(5.0)
    likes_only: bool = False

    def _learn(self, data):
        self._rated = csr_matrix(pattern(data.ratings))
        model = implicit.als.AlternatingLeastSquares(self.factors, self.regularization, self.alpha, random_state=0)
        model.fit(csr_matrix(pattern(liked(data.ratings, data.scale))) if self.likes_only else self._rated, False)
        return model

    def _prepare(self):
        pass

    def _best(self, member, top):
        return self.learned.recommend(member, self._rated[member], top)[0]
