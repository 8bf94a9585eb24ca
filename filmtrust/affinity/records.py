"""Friends' track records, and the nudges that come of them. A nudge reads a level, so it is for its author alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from filmtrust.accounts.models import Member
from filmtrust.affinity.foresight import FILMS_FOR_A_RECORD, LIKELY, Record, Verdict, damped_average
from filmtrust.affinity.models import Advice, Dismissal
from filmtrust.affinity.pairs import PAIR, Pairs, pairs_with
from filmtrust.core.prepared import fetch
from filmtrust.recommendations import snapshots
from filmtrust.trust.models import Link
from filmtrust.trust.visibility import may_see
from recommender.arrays import Floats, Ints, lookup

MOST_FRIENDS = 1_000
"""In the overview: the latest followed."""
NUDGES = (Advice.TRUST_MORE, Advice.TRUST_LESS)


class Friend(NamedTuple):
    """Enough to name a member. It is much quicker to make, and only a page of them is shown."""

    pk: int
    username: str
    display_name: str
    source_id: int | None


@dataclass(frozen=True)
class Standing:
    friend: Friend
    films: int
    """Those that count: both rated them, and theirs is not known to have come second."""
    record: Record | None
    nudge: Advice | None

    @cached_property
    def member(self) -> Member:
        return Member(**self.friend._asdict())


def record_of(member: Member, other: Member, pairs: Pairs) -> Record | None:
    return _records(member, {other.pk: pairs})[0][1]


def standing_of(member: Member, other: Member, pairs: Pairs) -> Standing:
    levels = dict(fetch(lambda: member.links_out.filter(trusted=other, following=True).values_list("trusted", "level")))
    friend = Friend(other.pk, other.username, other.display_name, other.source_id)
    return _standings(member, {friend: pairs}, levels)[0]


def standings(member: Member) -> list[Standing]:
    """Every friend whose profile the member may see, from the best guide down. No level goes into the order."""
    rows = fetch(lambda: _friends(member)[:MOST_FRIENDS])
    levels = {row[0]: row[-1] for row in rows}
    pairs = pairs_with(member, levels)
    friends = {Friend(*row[:-1]): pairs[row[0]] for row in rows}
    return sorted(_standings(member, friends, levels), key=_rank)


def _friends(member: Member) -> QuerySet[Link, tuple[Any, ...]]:
    links = Link.objects.filter(may_see(member, "trusted"), truster=member, following=True).order_by("-pk")
    return links.values_list("trusted", "trusted__username", "trusted__display_name", "trusted__source", "level")


def _standings(member: Member, others: Mapping[Friend, Pairs], levels: Mapping[int, int | None]) -> list[Standing]:
    """Only those in `levels`, whom the member follows, can bring a nudge."""
    dismissed = set(
        fetch(lambda: Dismissal.objects.filter(member=member, advice__in=NUDGES).values_list("about", "advice"))
    )
    records = _records(member, {other.pk: shared for other, shared in others.items()})
    found = []
    for other, (films, record) in zip(others, records, strict=True):
        nudge = record.nudge(levels[other.pk]) if record and other.pk in levels else None
        found.append(Standing(other, films, record, None if (other.pk, nudge) in dismissed else nudge))
    return found


def _rank(standing: Standing) -> tuple[int, float, str]:
    record = standing.record
    if record is None or record.verdict is Verdict.EARLY:
        return len(Verdict), -standing.films, standing.friend.username
    return list(Verdict).index(record.verdict), -record.bound(-LIKELY), standing.friend.username


def _records(member: Member, others: Mapping[int, Pairs]) -> list[tuple[int, Record | None]]:
    """For each, the number of films that count, and the record if they are enough."""
    sizes = np.array([len(shared) for shared in others.values()], int)
    if not sizes.any():
        return [(0, None)] * len(others)
    pairs = np.concatenate([shared.view(np.uint8) for shared in others.values()]).view(PAIR)  # as bytes, it is quick
    owners, counts = np.repeat(np.arange(len(others)), sizes), ~pairs["is_later"]
    films = np.bincount(owners[counts], minlength=len(others))
    is_enough = films >= FILMS_FOR_A_RECORD
    records: dict[int, Record] = {}
    if is_enough.any():
        kept = counts & is_enough[owners]
        rated = dict(zip(compress(others, is_enough), films[is_enough].tolist(), strict=True))
        crowd = _crowd(pairs["film"][kept], member.pk, rated)
        found = Record.of_each(pairs["mine"][kept], pairs["theirs"][kept], crowd, films[is_enough])
        records = dict(zip(rated, found, strict=True))
    return [(count, records.get(other)) for other, count in zip(others, films.tolist(), strict=True)]


def _crowd(film_ids: Ints, member: int, others: Mapping[int, int]) -> Floats:
    """Each film's average at the last build, less the member's part in it and the other's, who has so many in turn."""
    snapshot = snapshots.load_or_empty(snapshots.current_build())
    numbers = lookup(film_ids, snapshot.shelf.ids)  # -1 finds the empty last row
    films = snapshot.films.take(numbers)
    kinds = (films["members"], films["background"])
    raters = kinds[0]["raters"] + kinds[1]["raters"]
    total = np.nansum([kind["raters"] * kind["average"] for kind in kinds], axis=0)
    parts = (slice(end - size, end) for size, end in zip(others.values(), accumulate(others.values()), strict=True))
    for rater, part in [(member, slice(None)), *zip(others, parts, strict=True)]:
        is_rated, stars = snapshots.part_in_crowd(snapshot, rater, numbers[part])
        raters[part] -= is_rated
        total[part][is_rated] -= stars
    return damped_average(total, raters, snapshot.mean)
