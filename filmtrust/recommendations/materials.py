"""What a build reads from the database."""

import numpy as np
from django.db.models import Value

from filmtrust.accounts.models import Member
from filmtrust.core.models import Site
from filmtrust.ratings.models import Rating
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.background import background_ratings
from filmtrust.recommendations.models import Background
from filmtrust.recommendations.tags import SharedRead
from filmtrust.recommendations.vouching import find_strangers
from filmtrust.trust.selectors import evidence_links, shared_links
from recommender.serving.entries import Entries
from recommender.serving.materials import Materials


def pooled_ratings() -> Entries:
    """Without those of suspended members."""
    ratings = snapshots.entries(Rating.objects.pooled().values_list("member", "film", "stars"))
    suspended = snapshots.ids(Member.objects.filter(is_active=False))
    return ratings[~np.isin(ratings["source"], suspended)] if len(suspended) else ratings


def gather_materials(ratings: Entries, background: Background | None) -> Materials:
    # On a closed site, every account was invited or loaded.
    unchecked = Member.objects.filter(source=None) if Site.current().open_to_join else Member.objects.none()
    films = SharedRead()
    return Materials.of(
        ratings,
        snapshots.entries(shared_links()),
        snapshots.SCALE,
        background=background_ratings(background),
        fetch_tags=films.tags,
        fetch_labels=films.labels,
        evidence=snapshots.entries(evidence_links().values_list("truster", "trusted", "shared_level")),
        admins=snapshots.ids(Member.objects.filter(is_superuser=True, is_active=True)),
        unchecked=snapshots.ids(unchecked),
        invitations=snapshots.entries(
            Member.objects.exclude(invited_by=None).values_list("invited_by", "pk", Value(1))
        ),
        strangers=np.fromiter(find_strangers(), np.int32),
    )
