"""Runs an evaluation from end to end."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any

from recommender.columns import TRUST
from recommender.data import Dataset, Rows, Scale
from recommender.errors import InputError
from recommender.evaluation.differences import differences
from recommender.evaluation.entrants import Entrant, Sweep, line_up
from recommender.evaluation.protocols import KFold, Protocol
from recommender.evaluation.ranking import Ranking, usual_liked
from recommender.evaluation.ratings import Ratings
from recommender.evaluation.report import Report, Result, Summary
from recommender.evaluation.trials import Answers, Questions, run_trials
from recommender.evaluation.views import by_confidence, far_from_average, scores
from recommender.models import DEFAULT_MODEL, Model
from recommender.tables import as_rows


def evaluate(
    ratings: Any,
    trust: Any = None,
    *,
    models: Iterable[str | Model[Any]] = (DEFAULT_MODEL,),
    protocol: Protocol | None = None,
    scale: tuple[float, float] | None = None,
    ranking: Ranking | None = None,
    sweep: Sweep | None = None,
    without_trust: bool = False,
) -> Report:
    """Scores models on ratings that were hidden from them, by default in five folds.

    `ratings` and `trust` are tables, as for `Model.fit`. A model is a name, or an instance whose parameters are
    copied. With `without_trust`, each model runs a second time with no trust links.
    """
    entrants, protocol = line_up(models, sweep, without_trust), protocol or KFold()
    if without_trust and trust is None:
        raise InputError("A comparison with and without trust needs trust links.")
    rated, links = Ratings.of(ratings), None if trust is None else as_rows(trust, TRUST)
    every_rating = protocol.with_test(rated)
    data = _summary(every_rating, links, scale)
    ranking = ranking or (Ranking() if protocol.ranks_by_default else Ranking(members=0))
    if ranking.liked is None:
        ranking = replace(ranking, liked=usual_liked(every_rating.stars, data.scale))
    asked, answers = run_trials(rated, links, None if scale is None else data.scale, entrants, protocol, ranking)
    return Report(
        data=data,
        protocol={"name": protocol.name, **protocol.settings(), "splits": len(asked.rankable)},
        ranking=ranking,
        notes=[protocol.describe(len(asked.stars), len(rated)), *_ranking_notes(asked, ranking)],
        results=[_result(asked, entrant, said, data) for entrant, said in zip(entrants, answers, strict=True)],
        control=far_from_average(asked, asked.member_mean, data.scale),
        differences=differences(asked, entrants, answers, protocol.seed),
    )


def _summary(ratings: Ratings, links: Rows | None, scale: tuple[float, float] | None) -> Summary:
    """Its scale serves the metrics alone. Unless one is stated, each model takes its own from its training part."""
    whole = Dataset.from_rows(ratings.rows(), links, scale)
    ends = Scale(*map(float, whole.scale))
    return Summary(whole.ratings.nnz, len(whole.members), len(whole.films), whole.links.nnz, ends)


def _result(asked: Questions, entrant: Entrant, answers: Answers, data: Summary) -> Result:
    return Result(
        label=entrant.label,
        model=entrant.model.name,
        parameters=asdict(entrant.model),
        trust=entrant.uses_trust and data.links > 0,
        swept=entrant.swept,
        series=entrant.series,
        all=scores(asked, answers, "all", data.scale),
        cold_start=scores(asked, answers, "cold_start", data.scale),
        far_from_average=far_from_average(asked, answers.ratings, data.scale),
        by_confidence=by_confidence(asked, answers),
        seconds=dict(zip(("fit", "predict", "rank"), answers.seconds.sum(axis=0).round(3).tolist(), strict=True)),
    )


def _ranking_notes(asked: Questions, ranking: Ranking) -> list[str]:
    if ranking.members == 0:
        return []
    ranked, rankable = len(asked.ranked_members), int(asked.rankable.sum())
    who = f"a test rating of {ranking.liked:g} or more"
    if not rankable:
        return [f"No picks were scored, as no member of the training data has {who}."]
    lists = f"{ranked:,}" if ranked == rankable else f"a random sample of {ranked:,} of the {rankable:,}"
    return [f"Top {ranking.top}: {lists} lists of picks scored, one for each member and split with {who}."]
