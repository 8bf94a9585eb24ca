"""Predictions that other guests may learn from. This is the only module here that knows the recommender.

A member's usual predictions rest on their exact levels and private ratings. These rest on neither: every follow is
its blurred copy, there is no distrust or trust by genre, and a rating is heard only if every guest may hear it.
"""

from collections.abc import Sequence

import numpy as np

from filmtrust.accounts.models import Member
from filmtrust.core.models import Site
from filmtrust.ratings.models import Rating
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.labels import fetch_labels
from filmtrust.recommendations.models import Change
from filmtrust.recommendations.tags import fetch_tags
from filmtrust.recommendations.vouching import unvouched_friends
from filmtrust.trust.selectors import evidence_links, shared_links
from filmtrust.trust.visibility import outside_networks
from recommender.arrays import Floats, Ints, lookup
from recommender.serving.circle import CIRCLE_SIZE
from recommender.serving.entries import Entries, Recent
from recommender.serving.forecast import Forecaster
from recommender.serving.labels import shared_genres
from recommender.serving.shelf import numbers_on
from recommender.serving.standpoint import Method, Standpoint
from recommender.serving.variety import kinship, varied
from recommender.serving.view import View

MORE_OF_THE_SAME = 0.3
"""The stars that a film loses for coming straight after one of its series. One by its director loses half as much."""
SAME_GENRES = 0.05


class Tastes:
    """Each table has a row for each member, and a column for each film."""

    def __init__(self, members: Sequence[Member]) -> None:
        ids = [member.pk for member in members]
        marked = Change.objects.values_list("member", flat=True)
        changed = sorted({*marked, *unvouched_friends(ids), *ids})
        self._snapshot = snapshots.load(snapshots.current_build())
        links = Recent(np.array(changed), snapshots.entries(shared_links().filter(truster__in=changed)))
        hidden = np.unique(np.concatenate(list(outside_networks(ids).values())))
        method = Method(Site.current().prediction_model)
        views, count = [self._view(member, links, hidden) for member in members], len(members)
        standpoints = Standpoint.of_each(views, [method] * count, [CIRCLE_SIZE * method.walks] * count)
        self._forecasters = [Forecaster(self._snapshot, standpoint, fetch_tags) for standpoint in standpoints]
        self.known_films = self._snapshot.best_known(least=2)
        """Those with enough ratings to judge by."""

    def stars(self, films: Ints) -> Floats:
        """What each member has given, or else is predicted to give."""
        rows = []
        for forecaster in self._forecasters:
            own = forecaster.standpoint.rater.own
            given = dict(zip(forecaster.ids[own.indices].tolist(), own.data.tolist(), strict=True))
            rows.append([*map(given.get, films.tolist(), forecaster.stars(films).tolist())])
        return np.array(rows)

    def rough_stars(self) -> Floats:
        """A quick estimate for all the `known_films`, from each member's own ratings and the crowd's."""
        numbers = lookup(self.known_films, self._snapshot.shelf.ids)
        return np.array([each.baseline(numbers) + each.blender.leanings(numbers) for each in self._forecasters])

    def in_varied_order(self, films: Ints, merit: Floats) -> list[int]:
        """The films' places, best first once each is marked down for being like those before it."""
        labels, numbers = fetch_labels(films), numbers_on([self._snapshot.shelf], films)
        losses = MORE_OF_THE_SAME * kinship(labels, self._snapshot.audiences(numbers))
        order: list[int] = varied(
            merit, losses + SAME_GENRES * shared_genres(labels[:, None], labels), len(films)
        ).tolist()
        return order

    def _view(self, member: Member, links: Recent, hidden: Ints) -> View:
        evidence = np.fromiter(evidence_links().filter(truster=member).values_list("trusted", flat=True), int)
        return View(
            self._snapshot,
            member.pk,
            links=links,
            evidence=evidence,
            unlevelled=evidence,  # whether a level has been stated is a secret too
            distrusted=np.empty(0, int),
            hidden=hidden[hidden != member.pk],
            fetch_ratings=_shared_ratings,
            fetch_tags=fetch_tags,
        )


def _shared_ratings(members: Ints) -> Entries:
    ratings = Rating.objects.pooled().filter(member__in=members.tolist())
    return snapshots.entries(ratings.values_list("member", "film", "stars"))
