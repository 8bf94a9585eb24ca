"""Each gradient that the trainer follows is checked against the slope of its objective, written out literally."""

from statistics import fmean

import numpy as np
import pytest

from benchmarks import signed
from recommender import create_model
from recommender.factors.penalties import MOST_FOES, Margin, Ranking, sample_unrelated
from recommender.factors.trainer import FACTORS, Side
from tests.recommender import oracles
from tests.recommender.communities import community, dataset

SOCIAL = ["soreg-average", "soreg-individual", "mf-t", "mf-d", "mf-td", "pushtrust"]


def rows(matrix):
    entries = matrix.tocoo()
    return oracles.by_member(zip(entries.row.tolist(), entries.col.tolist(), entries.data.tolist(), strict=True))


def slope(objective, at):
    steps = 1e-6 * np.eye(at.size).reshape(-1, *at.shape)
    return np.reshape([objective(at + step) - objective(at - step) for step in steps], at.shape) / 2e-6


def squared(vector):
    return vector @ vector


@pytest.fixture(params=range(3))
def data(request):
    return dataset(*community(request.param, members=9, films=6, linked=0.35, levels=[-1, -1, 2, 7, 10]))


@pytest.fixture
def vectors(data):
    return np.random.default_rng(0).normal(0, 0.8, (len(data.members), 3))


def check(penalty, objective, vectors):
    expected = slope(objective, vectors)
    assert np.abs(expected).max() > 0.1
    np.testing.assert_allclose(penalty.gradient(vectors), expected, atol=1e-6)


def penalty_of(name, data, **parameters):
    return create_model(name, parameters)._penalty(data, np.random.default_rng(0))


@pytest.mark.parametrize("mutual", [False, True])
@pytest.mark.parametrize("similarity", ["pcc", "vss"])
def test_social_regularization(data, vectors, similarity, mutual):
    ratings, trust = rows(data.ratings), rows(data.trust)

    def likeness(u, f):
        cosine = oracles.correlation(oracles.in_common(ratings[u], ratings[f], centred=similarity == "pcc"))
        return (cosine + 1) / 2 if similarity == "pcc" else cosine

    s = {u: {f: likeness(u, f) for f in trust[u] if not mutual or u in trust[f]} for u in range(9)}

    def average(x):
        members = [u for u in s if sum(s[u].values()) > 1e-9]
        return sum(squared(x[u] - np.average(x[list(s[u])], 0, list(s[u].values()))) for u in members) / 2

    def individual(x):
        return sum(s[u][f] * squared(x[u] - x[f]) for u in s for f in s[u]) / 2

    for name, objective in (("soreg-average", average), ("soreg-individual", individual)):
        gradient = penalty_of(name, data, similarity=similarity, mutual=mutual).gradient(vectors)
        np.testing.assert_allclose(gradient, slope(objective, vectors), atol=1e-6)


def test_mf_t(data, vectors):
    trust = rows(data.trust)

    def objective(x):
        return sum(fmean(level / 10 * squared(x[u] - x[j]) for j, level in trust[u].items()) for u in trust) / 2

    check(penalty_of("mf-t", data), objective, vectors)


def test_mf_d(data, vectors):
    foes = rows(data.distrust)

    def objective(x):
        return -sum(fmean(squared(x[u] - x[k]) for k in foes[u]) for u in foes) / 2

    check(penalty_of("mf-d", data), objective, vectors)


def test_mf_td(data, vectors):
    trust, foes = rows(data.trust), rows(data.distrust)

    def objective(x):
        return sum(
            fmean(max(0, 1 + squared(x[u] - x[j]) - squared(x[u] - x[k])) for j in trust[u] for k in foes[u])
            for u in trust.keys() & foes.keys()
        )

    check(penalty_of("mf-td", data), objective, vectors)


def test_mf_td_samples_from_a_long_list_of_foes():
    data = dataset(trust=[(0, 1, 1), *((0, foe, -1) for foe in range(2, 60))])
    gradient = Margin(data.trust, data.distrust, np.random.default_rng(0)).gradient(np.eye(60))
    assert np.count_nonzero(gradient[2:].any(axis=1)) == MOST_FOES


def test_pushtrust(data, vectors):
    unrelated = sample_unrelated(data.links, 2, np.random.default_rng(0))
    trust, foes, others, links = map(rows, (data.trust, data.distrust, unrelated, data.links))
    assert others
    assert not any(v == u or v in links[u] for u in others for v in others[u])

    def objective(x):
        return sum(
            fmean(max(0, 1 - (x[u] @ x[j] - max(x[u] @ x[k] for k in lower[u]))) for j in upper[u])
            for u in range(9)
            for upper, lower in ((trust, foes), (trust, others), (others, foes))
            if upper[u] and lower[u]
        )

    check(Ranking(data.trust, data.distrust, unrelated), objective, vectors)


@pytest.mark.parametrize("block_ratings", [5, 1000])
def test_the_fit_to_the_ratings(data, vectors, block_ratings, monkeypatch):
    monkeypatch.setattr("recommender.factors.trainer.BLOCK_RATINGS", block_ratings)
    ratings, films, decay = rows(data.ratings), np.random.default_rng(1).normal(size=(6, 3)), np.array([4, 0, 2])

    def objective(x):
        misses = sum((stars - x[u] @ films[i]) ** 2 for u in ratings for i, stars in ratings[u].items())
        return (misses + (decay * x**2).sum()) / 2 + np.sin(x).sum()

    gradient = Side(data.ratings, vectors, decay, np.ones(3)).gradient(films, np.cos)
    np.testing.assert_allclose(gradient, slope(objective, vectors), atol=1e-5)


def test_the_papers_form_recovers_a_product_of_factors():
    stars = np.outer([1, 1.5, 2, 1.2], [1, 2, 2.5, 1.5, 1.1])
    ratings = [(*cell, value) for cell, value in np.ndenumerate(stars) if cell != (0, 1)]
    model = create_model("mf", {"biases": False, "regularization": 0.001, "factors": 1, "epochs": 400})
    assert model.fit(ratings, scale=(0, 5)).predict([0, "nobody"], [1, 1]).ratings == pytest.approx([2, 0], abs=0.01)


@pytest.mark.parametrize("name", SOCIAL)
def test_without_its_penalty_a_social_model_is_plain_factorization(name):
    data = dataset(*community(0, members=12))
    plain, off, on = (
        create_model(model, {"regularization": 3} | social).fit(data).learned.members
        for model, social in (("mf", {}), (name, {"social": 0}), (name, {}))
    )
    np.testing.assert_allclose(off, plain)
    assert np.abs(on - plain).max() > 0.01


def test_the_seed_sets_the_start(data):
    first, second = (create_model("mf", {"seed": seed, "regularization": 1}).fit(data).learned for seed in (0, 1))
    assert np.abs(first.members - second.members).max() > 0.01


def test_mf_d_bounds_what_it_pushes(data):
    members = create_model("mf-d", {"social": 100, "radius": 0.5}).fit(data).learned.members
    assert np.linalg.norm(members[:, FACTORS], axis=1).max() == pytest.approx(0.5)


@pytest.mark.parametrize("name", ["mf-d", "mf-td", "pushtrust"])
def test_distrust_helps_in_a_simulated_signed_network(name):
    ratings, links = signed.simulate(0, members=400, films=100)
    for tested in (signed.held_out(ratings, 0), signed.hidden_members(ratings, 0, 0.2)):
        trust_alone, with_distrust = signed.errors(name, ratings, links, tested)
        assert with_distrust < trust_alone - 0.05
        assert with_distrust < signed.errors("mf", ratings, links, tested)[0] - 0.05
