"""The methods as their definitions read, on dictionaries. Slow, and shares no code with the library."""

import math
from collections import defaultdict
from itertools import pairwise
from statistics import fmean

import networkx as nx


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def by_member(rows):
    table = defaultdict(dict)
    for source, target, value in rows:
        table[source][target] = value
    return table


def similarity(ratings, i, j, damped=True):
    common = [films for films in ratings.values() if i in films and j in films]
    pairs = [(films[i] - fmean(films.values()), films[j] - fmean(films.values())) for films in common]
    return (sigmoid(len(common) / 2) if damped else 1) * max(correlation(pairs), 0)


def walk_endings(
    rating_rows, trust_rows, source, film, moves=6, hide_own=False, pace=lambda k: sigmoid(k / 2), damped=True
):
    """Every way that a walk can return, as (probability, member, film, rating)."""
    ratings, trust = by_member(rating_rows), by_member(trust_rows)
    distrusted = {other for other, value in trust[source].items() if value < 0}
    sims = {j: similarity(ratings, film, j, damped) for _, j, _ in rating_rows if j != film}

    def walk(member, step, chance):
        own = ratings.get(member, {})
        if film in own and not (hide_own and member == source):
            yield chance, member, film, own[film]
            return
        alike = {j: sims[j] for j in own if sims.get(j)}
        stop = pace(step) * max(alike.values(), default=0)
        for j, sim in alike.items():
            yield chance * stop * sim / sum(alike.values()), member, j, own[j]
        if step <= moves:
            onward = {v: t for v, t in trust[member].items() if t > 0 and v not in distrusted and v != member}
            for other, value in onward.items():
                yield from walk(other, step + 1, chance * (1 - stop) * value / sum(onward.values()))

    return list(walk(source, 1, 1.0))


def trustwalker(rating_rows, trust_rows, source, film, width, **options):
    endings = walk_endings(rating_rows, trust_rows, source, film, **options)
    returning = sum(ending[0] for ending in endings)
    if returning < 1e-4:
        return math.nan, math.nan
    mean = sum(chance * stars for chance, _, _, stars in endings) / returning
    variance = sum(chance * (stars - mean) ** 2 for chance, _, _, stars in endings) / returning
    return mean, 1 - variance / (width**2 / 4)


def _network(trust_rows, source):
    trust = by_member(trust_rows)
    graph = nx.DiGraph()
    graph.add_node(source)
    graph.add_weighted_edges_from((a, b, t) for a in trust for b, t in trust[a].items() if t > 0 and a != b)
    graph.remove_nodes_from([other for other, value in trust[source].items() if value < 0 and other != source])
    return graph


def tidal_trust(trust_rows, source, sink):
    if source == sink:
        return math.nan
    if sink in (direct := by_member(trust_rows)[source]):
        return direct[sink]
    graph = _network(trust_rows, source)
    if sink not in graph or not nx.has_path(graph, source, sink):
        return math.nan
    paths = list(nx.all_shortest_paths(graph, source, sink))
    threshold = max(min(graph[a][b]["weight"] for a, b in pairwise(path[:-1])) for path in paths)
    onward = defaultdict(dict)
    for path in paths:
        for a, b in pairwise(path):
            onward[a][b] = graph[a][b]["weight"]

    def report(node):
        if sink in onward[node]:
            return onward[node][sink]
        heard = [(t, report(other)) for other, t in onward[node].items() if t >= threshold]
        heard = [(t, value) for t, value in heard if value is not None]
        return sum(t * value for t, value in heard) / sum(t for t, _ in heard) if heard else None

    return report(source)


def tidal_prediction(rating_rows, trust_rows, source, film):
    distance = nx.single_source_shortest_path_length(_network(trust_rows, source), source)
    raters = {v: films[film] for v, films in by_member(rating_rows).items() if film in films and distance.get(v)}
    if not raters:
        return math.nan
    nearest = [v for v in raters if distance[v] == min(map(distance.get, raters))]
    return fmean([raters[v] for v in nearest], [tidal_trust(trust_rows, source, v) for v in nearest])


def correlation(pairs):
    divisor = math.sqrt(sum(x * x for x, _ in pairs) * sum(y * y for _, y in pairs))
    value = sum(x * y for x, y in pairs) / divisor if divisor else 0
    return value if abs(value) > 1e-9 else 0


def in_common(one, other, centred=False):
    """Two members' ratings of each film that both rated."""
    shift = (lambda films: fmean(films.values())) if centred else (lambda films: 0)
    return [(one[film] - shift(one), other[film] - shift(other)) for film in one if film in other]


def mole_trust(trust_rows, source, horizon=3, threshold=0.6):
    """The trust of everyone whom any reaches."""
    levels = {value for _, _, value in trust_rows if value > 0}
    top = max(levels) if len(levels) == 1 else 1 if max(levels, default=1) <= 1 else 10
    graph = _network(trust_rows, source)
    distance = nx.single_source_shortest_path_length(graph, source, horizon)
    trust = {source: 1}
    for member in sorted(distance, key=distance.get)[1:]:
        before = [p for p in graph.pred[member] if distance.get(p) == distance[member] - 1 and p in trust]
        if heard := [p for p in before if round(trust[p], 9) >= threshold]:
            trust[member] = fmean([graph[p][member]["weight"] / top for p in heard], [trust[p] for p in heard])
    del trust[source]
    return trust


def neighbour_prediction(rating_rows, member, film, weight, centred=True):
    """`weight` takes another member. The answer is not yet held to the scale."""
    ratings = dict(by_member(rating_rows))

    def usual(who):
        return fmean(ratings[who].values() if who in ratings else [row[2] for row in rating_rows]) if centred else 0

    raters = [v for v in ratings if v != member and film in ratings[v] and weight(v) > 0]
    if not raters:
        return math.nan
    return usual(member) + fmean([ratings[v][film] - usual(v) for v in raters], [weight(v) for v in raters])


def item_prediction(rating_rows, member, film, damped=False):
    ratings = dict(by_member(rating_rows))
    own = ratings.get(member, {})
    alike = {j: sim for j in own if j != film and (sim := similarity(ratings, film, j, damped))}
    return fmean([own[j] for j in alike], list(alike.values())) if alike else math.nan
