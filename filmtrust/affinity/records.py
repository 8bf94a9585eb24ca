"""Friends' track records, and the nudges that come of them. A nudge reads a level, so it is for its author alone."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from filmtrust.accounts.models import Member
from filmtrust.affinity.foresight import FILMS_FOR_A_RECORD, LIKELY, Record, Verdict, damped_average
from filmtrust.affinity.models import Advice, Dismissal
from filmtrust.affinity.pairs import Pairs, pairs_with
from filmtrust.recommendations import snapshots
from filmtrust.trust.models import Link
from filmtrust.trust.visibility import may_see
from recommender.arrays import Floats, lookup
from recommender.serving.snapshot import Snapshot

MOST_FRIENDS = 1_000
"""In the overview: the latest followed."""


@dataclass(frozen=True)
class Standing:
    member: Member
    films: int
    """Those that count: both rated them, and theirs is not known to have come second."""
    record: Record | None
    nudge: Advice | None


def record_of(member: Member, other: Member, pairs: Pairs) -> Record | None:
    return _record(_snapshot(), member, other, pairs)


def standing_of(member: Member, other: Member, pairs: Pairs) -> Standing:
    levels = dict(member.links_out.filter(trusted=other, following=True).values_list("trusted", "level"))
    return _standings(member, {other: pairs}, levels)[0]


def standings(member: Member) -> list[Standing]:
    """Every friend whose profile the member may see, from the best guide down. No level goes into the order."""
    links = Link.objects.filter(may_see(member, "trusted"), truster=member, following=True).order_by("-pk")
    columns = ("trusted", "trusted__username", "trusted__display_name", "trusted__source", "level")
    rows = links.values_list(*columns)[:MOST_FRIENDS]
    levels = {row[0]: row[-1] for row in rows}
    pairs = pairs_with(member, levels)
    friends = {
        Member(pk=pk, username=username, display_name=name, source_id=source): pairs[pk]
        for pk, username, name, source, _ in rows
    }
    return sorted(_standings(member, friends, levels), key=_rank)


def _standings(member: Member, others: Mapping[Member, Pairs], levels: Mapping[int, int | None]) -> list[Standing]:
    """Only those in `levels`, whom the member follows, can bring a nudge."""
    dismissals = Dismissal.objects.filter(member=member, advice__in=[Advice.TRUST_MORE, Advice.TRUST_LESS])
    dismissed, snapshot = set(dismissals.values_list("about", "advice")), _snapshot()
    found = []
    for other, shared in others.items():
        record, films = _record(snapshot, member, other, shared), int((~shared["is_later"]).sum())
        nudge = record.nudge(levels[other.pk]) if record and other.pk in levels else None
        found.append(Standing(other, films, record, None if (other.pk, nudge) in dismissed else nudge))
    return found


def _rank(standing: Standing) -> tuple[int, float, str]:
    record = standing.record
    if record is None or record.verdict is Verdict.EARLY:
        return len(Verdict), -standing.films, standing.member.username
    return list(Verdict).index(record.verdict), -record.bound(-LIKELY), standing.member.username


def _snapshot() -> Snapshot:
    return snapshots.load_or_empty(snapshots.current_build())


def _record(snapshot: Snapshot, member: Member, other: Member, shared: Pairs) -> Record | None:
    pairs = shared[~shared["is_later"]]
    if len(pairs) < FILMS_FOR_A_RECORD:
        return None
    return Record.of(pairs["mine"], pairs["theirs"], _crowd(snapshot, pairs, without=(member.pk, other.pk)))


def _crowd(snapshot: Snapshot, pairs: Pairs, without: tuple[int, int]) -> Floats:
    """Each film's average at the last build, less two members' own part in it."""
    numbers = lookup(pairs["film"], snapshot.shelf.ids)  # -1 finds the empty last row
    films = snapshot.films[numbers]
    kinds = (films["members"], films["background"])
    raters = kinds[0]["raters"] + kinds[1]["raters"]
    total = np.nansum([kind["raters"] * kind["average"] for kind in kinds], axis=0)
    for member in without:
        is_rated, stars = snapshots.part_in_crowd(snapshot, member, numbers)
        raters[is_rated] -= 1
        total[is_rated] -= stars
    return damped_average(total, raters, snapshot.mean)
