"""How a snapshot is built: steps that can run anywhere, each once those that it needs have run."""

from collections.abc import Callable
from functools import partial
from graphlib import TopologicalSorter
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from recommender.arrays import Floats, Sparse, padded, pattern, row_shares, row_sizes, with_values, without
from recommender.blend.appeal import Appeal, Viewings
from recommender.blend.crowd import Sources, network_standing
from recommender.blend.judge import Judge
from recommender.blend.network import Company, vouched_followers
from recommender.blend.perceptron import Perceptron
from recommender.blend.training import Examples, Lesson, Training, appeal_cut, judge_cut, train_appeal, train_judge
from recommender.serving.averages import Averages
from recommender.serving.materials import Materials
from recommender.serving.picks import general_ranking
from recommender.serving.site_blend import Portraits, SiteBlend
from recommender.serving.snapshot import Snapshot
from recommender.similarity import FilmSimilarity
from recommender.work import in_parallel, one_blas_thread

SIMILARITY_BUDGET = 32_000_000
"""The most similarities kept. Up to 5,600 rated films that is all of them; beyond, each film's greatest."""
BACKGROUND_SHARE = 0.25
"""Of that budget, what is kept where background ratings outnumber the members'."""
LIKELY_FILMS = 500
"""How many of the background's best-known films are ready to be compared before any member has rated them."""
PAIRS_PER_STEP, MOST_SIMILARITY_STEPS = 30_000_000, 24
SNAPSHOT = "snapshot"


class Step(NamedTuple):
    makes: Any
    """The type of its result, which `recommender.storage` can store."""
    needs: tuple[str, ...]
    run: Callable[..., Any]
    """It takes the materials, and the result of each step that it needs."""


class Network(NamedTuple):
    """What the blend reads of the follows. No level is among it."""

    onward: Sparse
    followers: Sparse
    standing: Floats


def recipe(materials: Materials, budget: int = SIMILARITY_BUDGET) -> dict[str, Step]:
    """The steps by name, with those first that the most work waits for. They depend on the materials alone."""
    pooled = materials.pooled
    pairs = int(np.square(row_sizes(pooled), dtype=np.int64).sum())
    slices = [f"similarity {n}" for n in range(min(1 + pairs // PAIRS_PER_STEP, MOST_SIMILARITY_STEPS))]
    lessons = [f"lesson {n}" for n in range(judge_cut(pooled).used)]
    examples = [f"examples {n}" for n in range(appeal_cut(pooled).used)]
    trained = ("network", "training", "company")
    parts = ("network", "training", "judge", "viewings", "appeal", "portraits", "averages", *slices)
    return {
        "network": Step(Network, (), _network),
        "training": Step(Training, ("network",), lambda *given: Training.begin(_sources(*given))),
        "company": Step(Company, ("network",), _company),
        **{name: Step(Examples, trained, partial(_examples, n)) for n, name in enumerate(examples)},
        **{name: Step(Lesson, trained, partial(_lesson, n)) for n, name in enumerate(lessons)},
        "judge": Step(Judge, tuple(lessons), lambda _, *given: train_judge(given)),
        "appeal": Step(Perceptron, tuple(examples), lambda _, *given: train_appeal(given)),
        "viewings": Step(Viewings, ("network", "training"), _viewings),
        "averages": Step(Averages, (), Averages.of),
        **{name: Step(Sparse, ("averages",), partial(_alike, budget, n, len(slices))) for n, name in enumerate(slices)},
        "portraits": Step(Portraits, ("training",), _portraits),
        SNAPSHOT: Step(Snapshot, parts, _assemble),
    }


@one_blas_thread()
def build_snapshot(materials: Materials, budget: int = SIMILARITY_BUDGET) -> Snapshot:
    """Runs every step in this process."""
    steps, results = recipe(materials, budget), dict[str, Any]()
    order = TopologicalSorter({name: step.needs for name, step in steps.items()})
    order.prepare()
    while ready := order.get_ready():
        made = in_parallel(lambda name: steps[name].run(materials, *map(results.get, steps[name].needs)), ready)
        results.update(zip(ready, made, strict=True))
        order.done(*ready)
    return results[SNAPSHOT]


def _network(materials: Materials) -> Network:
    evidence = materials.evidence
    return Network(
        row_shares(pattern(evidence)), vouched_followers(evidence, materials.vouched), network_standing(evidence)
    )


def _stated(materials: Materials) -> Sparse:
    """The follows that state a level. Here and below, background raters have empty rows after the members'."""
    return padded(without(pattern(materials.links), materials.evidence), materials.background.shape[0])


def _company(materials: Materials, network: Network) -> Company:
    background, stated = materials.background.shape[0], _stated(materials)
    friends, followers, onward = (
        padded(links, background) for links in (materials.evidence, network.followers, network.onward)
    )
    return Company.of(friends, followers, onward, stated + csr_array(eye_array(stated.shape[0])))


def _sources(materials: Materials, network: Network) -> Sources:
    background = materials.background.shape[0]
    vouched = np.pad(materials.vouched, (0, background), constant_values=True)
    standing, tags = np.pad(network.standing, ((0, background), (0, 0))), np.pad(materials.shelf.tags, ((0, 1), (0, 0)))
    return Sources(materials.pooled, materials.scale, vouched, standing, tags, background)


def _lesson(number: int, materials: Materials, network: Network, training: Training, company: Company) -> Lesson:
    sources = _sources(materials, network)
    return training.lesson(sources, company, next(islice(training.judge_folds(sources), number, None)))


def _examples(number: int, materials: Materials, network: Network, training: Training, company: Company) -> Examples:
    sources = _sources(materials, network)
    fold = next(islice(training.appeal_folds(sources), number, None))
    return training.examples(sources, company, _stated(materials), fold)


def _viewings(materials: Materials, network: Network, training: Training) -> Viewings:
    return training.viewings(_sources(materials, network))


def _portraits(materials: Materials, training: Training) -> Portraits:
    profiles = training.crowd.profiles(materials.ratings)
    return Portraits(profiles.traits["bias"].copy(), profiles.position, profiles.taste)


def _alike(budget: int, part: int, parts: int, materials: Materials, averages: Averages) -> Sparse:
    """A film is only ever compared with ones that members have rated, so the rest need no column of similarities."""
    films, pooled = averages.films, materials.pooled
    wanted = films["members"]["raters"] > 0
    wanted[np.argsort(-films["background"]["raters"], kind="stable")[:LIKELY_FILMS]] = True
    share = BACKGROUND_SHARE if materials.background.nnz > materials.ratings.nnz else 1
    similarity = FilmSimilarity(with_values(pooled, pooled.data.astype(np.float64)), among=wanted)
    return similarity.table(int(budget * share) // max(1, len(films) - 1), part, parts)


def _assemble(
    materials: Materials,
    network: Network,
    training: Training,
    judge: Judge,
    viewings: Viewings,
    appeal: Perceptron,
    portraits: Portraits,
    averages: Averages,
    *similarity: Sparse,
) -> Snapshot:
    return Snapshot(
        shelf=materials.shelf,
        ratings=materials.ratings,
        links=materials.links,
        similarity=vstack(similarity, format="csr"),
        films=averages.films,
        ranked=general_ranking(averages.films[:-1], materials.scale),
        mean=averages.mean,
        scale=materials.scale,
        blend=SiteBlend(training.crowd, judge, Appeal(viewings, appeal), *network, *portraits),
    )
