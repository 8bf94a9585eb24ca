"""Gives the demo account two friends whom it misjudges, so that its track record has something to say."""

from collections.abc import Sequence

import numpy as np
from django.db.models import Avg

from filmtrust.accounts.models import Member
from filmtrust.affinity.foresight import FILMS_FOR_A_NUDGE, NEARLY_SURE, Record
from filmtrust.affinity.pairs import pairs_with
from filmtrust.community.camps import FILM_BUFFS
from filmtrust.core.models import Site, Source
from filmtrust.ratings.models import Rating
from filmtrust.trust.levels import blur

UNDERRATED, OVERRATED = 4, 8


def add_misjudgements(source: Source, ids: Sequence[int]) -> None:
    """After the community's ratings and links are stored."""
    demo = Member.objects.get(pk=ids[FILM_BUFFS[0]])
    strangers = set(ids) - {demo.pk, *demo.links_out.values_list("trusted", flat=True)}
    averages = dict(Rating.objects.filter(source=source).values_list("film").annotate(Avg("stars")))
    records = {}
    for other, shared in pairs_with(demo, sorted(strangers)).items():
        if len(pairs := shared[~shared["is_later"]]) >= FILMS_FOR_A_NUDGE:
            crowd = np.array([averages[film] for film in pairs["film"]])
            records[other] = Record.of(pairs["mine"], pairs["theirs"], crowd)
    if len(records) < 2:
        return
    best = max(records, key=lambda other: records[other].bound(-NEARLY_SURE))
    worst = min(records.keys() - {best}, key=lambda other: records[other].bound(NEARLY_SURE))
    for other, level in ((best, UNDERRATED), (worst, OVERRATED)):
        blurred = blur(Site.current().blur_secret, demo.pk, other, level)
        demo.links_out.create(trusted_id=other, following=True, level=level, shared_level=blurred, source=source)
