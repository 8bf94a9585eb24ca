"""A cluster's evidence, in plain words."""

from django.db.models import Count, Max, Min, Q
from django.utils.timesince import timesince

from filmtrust.films.models import Film
from filmtrust.screening.lockstep import Push
from filmtrust.screening.models import Cluster

MOST_FILMS_SHOWN = 30


def evidence(cluster: Cluster) -> list[str]:
    facts = cluster.suspects.aggregate(
        size=Count("pk"),
        loaded=Count("pk", filter=Q(member__source__isnull=False)),
        first=Min("member__date_joined"),
        last=Max("member__date_joined"),
    )
    if not facts["size"]:
        return ["All of its accounts have been deleted."]
    span = (
        "a minute"
        if (facts["last"] - facts["first"]).total_seconds() < 60
        else timesince(facts["first"], facts["last"])
    )
    joined = f"All {facts['size']:,} joined within {span}, from {facts['first']:%d %b %Y, %H:%M} UTC."
    lines = ["They were loaded by an admin, and did not sign up." if facts["loaded"] == facts["size"] else joined]
    if cluster.is_discreet:
        return [*lines, "They rate in lockstep. Their profiles are for friends only, so no film or follow is shown."]
    films = "one film" if len(cluster.pushes) == 1 else f"the same {len(cluster.pushes):,} films"
    return [
        *lines,
        f"They rate {films} in lockstep, and far from everyone else.",
        f"{_some(cluster.followed_inside)} followed from inside the cluster.",
        f"{_some(cluster.followed_outside)} followed from outside it.",
    ]


def pushed_films(cluster: Cluster) -> list[tuple[Film, Push]]:
    """The furthest pushed first."""
    pushes = [] if cluster.is_discreet else [Push(*push) for push in cluster.pushes[:MOST_FILMS_SHOWN]]
    films = Film.objects.in_bulk([push.film for push in pushes])
    return [(films[push.film], push) for push in pushes if push.film in films]


def _some(count: int) -> str:
    return {0: "None of them is", 1: "One of them is"}.get(count, f"{count:,} of them are")
