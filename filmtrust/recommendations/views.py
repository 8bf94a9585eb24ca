"""The site as each member may use it: their own levels and ratings exactly, and others' blurred and shared."""

from collections.abc import Collection, Sequence

import numpy as np
from django.db.models import QuerySet

from filmtrust.core.grouping import by_first
from filmtrust.ratings.models import Rating
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.genres import genre_trusts
from filmtrust.recommendations.labels import fetch_labels
from filmtrust.recommendations.tags import fetch_tags
from filmtrust.recommendations.vouching import unvouched_friends
from filmtrust.trust.levels import DEFAULT_LEVEL, DISTRUST
from filmtrust.trust.models import Link
from filmtrust.trust.selectors import shared_links
from filmtrust.trust.visibility import outside_networks
from recommender.arrays import Ints, groups
from recommender.serving.entries import ENTRY, Entries, Recent
from recommender.serving.snapshot import Snapshot
from recommender.serving.view import View

_NOTHING = np.empty(0, ENTRY)


def views_of(members: Sequence[int], snapshot: Snapshot, changed: Collection[int]) -> list[View]:
    """`changed` are those whose shared ratings or follows may differ from the snapshot. The queries serve all views."""
    changed = {*changed, *unvouched_friends(members)}
    their_links, recent = snapshots.entries(shared_links().filter(truster__in=changed)), np.fromiter(changed, int)
    hidden, by_genre, shared = outside_networks(members), genre_trusts(members), dict[int, Entries]()
    own_ratings = _by_member(Rating.objects.filter(member__in=members))
    own_links = by_first(
        Link.objects.filter(truster__in=members).values_list("truster", "trusted", "level", "is_evidence")
    )

    def shared_ratings(others: list[int]) -> list[Entries]:
        if unread := [other for other in others if other not in shared]:
            shared.update(
                dict.fromkeys(unread, _NOTHING) | _by_member(Rating.objects.pooled().filter(member__in=unread))
            )
        return [shared[other] for other in others]

    def view(member: int) -> View:
        def fetch_ratings(people: Ints) -> Entries:
            return np.concatenate(
                [own_ratings.get(member, _NOTHING), *shared_ratings(people[people != member].tolist())]
            )

        links = own_links[member]
        levels = [(member, other, level or DEFAULT_LEVEL) for other, level, _ in links if level != DISTRUST]
        entries = np.concatenate([np.array(levels, ENTRY), their_links[their_links["source"] != member]])
        return View(
            snapshot,
            member,
            links=Recent(recent if member in changed else np.append(recent, member), entries),
            evidence=np.array([other for other, _, is_evidence in links if is_evidence], int),
            unlevelled=np.array([other for other, level, is_evidence in links if is_evidence and level is None], int),
            distrusted=np.array([other for other, level, _ in links if level == DISTRUST], int),
            hidden=hidden[member],
            fetch_ratings=fetch_ratings,
            fetch_tags=fetch_tags,
            fetch_labels=fetch_labels,
            genre_trust=by_genre[member],
        )

    return list(map(view, members))


def _by_member(ratings: QuerySet[Rating]) -> dict[int, Entries]:
    entries = snapshots.entries(ratings.values_list("member", "film", "stars"))
    return {member: entries[at] for member, at in groups(entries["source"])}
