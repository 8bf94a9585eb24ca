import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given

from recommender.reputation import core_members, reputation
from tests.recommender import oracles
from tests.recommender.communities import communities, dataset


def scores(trust, seeds):
    data = dataset(trust=trust)
    return dict(zip(data.members.ids, reputation(data.links, data.members.numbers(seeds)), strict=True))


def core(ratings, trust):
    data = dataset(ratings, trust)
    return {data.members.ids[member] for member in core_members(data.trust, data.ratings)}


@given(communities(members=10))
def test_it_is_pagerank_from_the_seeds_less_one_step_of_distrust(rows):
    _, trust = rows
    assume(trust)
    seeds = {trust[0][0], trust[-1][1]}
    graph = nx.DiGraph()
    graph.add_nodes_from(member for link in trust for member in link[:2])
    graph.add_weighted_edges_from(link for link in trust if link[2] > 0)
    rank = nx.pagerank(graph, personalization=dict.fromkeys(seeds, 1), tol=1e-12, max_iter=1000)
    expected = dict(rank)
    for member, foes in oracles.by_member(link for link in trust if link[2] < 0).items():
        for foe in foes:
            expected[foe] -= rank[member] / len(foes)
    assert scores(trust, list(seeds)) == pytest.approx(expected, abs=1e-7)


def test_a_ring_that_nobody_trusts_has_no_rank_and_no_say():
    honest = [("a", "b", 5), ("b", "a", 5)]
    ring = [("x", "y", 10), ("y", "x", 10), ("x", "a", -1), ("y", "b", 10)]
    assert scores(honest + ring, ["a"]) == pytest.approx(scores(honest, ["a"]) | {"x": 0, "y": 0})


def test_with_no_seeds_nobody_has_a_score():
    assert not np.any(list(scores([("a", "b", 5)], []).values()))


def test_the_core_is_the_circle_that_rates_most_films_or_else_the_largest():
    trust = [("a", "b", 1), ("b", "a", 1), ("x", "y", 1), ("y", "z", 1), ("z", "x", 1), ("fan", "a", 1)]
    ratings = [("a", "f", 3), ("b", "g", 3), *((fake, "f", 5) for fake in "xyz")]
    assert core(ratings, trust) == {"a", "b"}
    assert core([], trust) == {"x", "y", "z"}
    assert core(ratings, [("a", "b", 1)]) == core([], []) == set()
