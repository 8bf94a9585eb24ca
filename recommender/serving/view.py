from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, only, positions, row_of
from recommender.blend.tags import no_tags
from recommender.serving.entries import Entries, Recent
from recommender.serving.genres import NO_GENRE_TRUST, GenreTrust
from recommender.serving.labels import FetchLabels, no_labels
from recommender.serving.shelf import FetchTags
from recommender.serving.snapshot import Snapshot


@dataclass(frozen=True)
class View:
    """The site as one member may use it now."""

    snapshot: Snapshot
    owner: int
    links: Recent
    """Those of everyone who has changed. The owner is always among them, with exact levels."""
    evidence: Ints
    """The owner's friends by links that are evidence to learn from."""
    unlevelled: Ints
    """Those of them who have not since been given a level."""
    distrusted: Ints
    hidden: Ints
    """Those whose ratings and links the owner may not use."""
    fetch_ratings: Callable[[Ints], Entries]
    """The present ratings of a few members."""
    fetch_tags: FetchTags = no_tags
    fetch_labels: FetchLabels = no_labels
    genre_trust: GenreTrust = NO_GENRE_TRUST

    @cached_property
    def friends(self) -> tuple[Ints, Floats]:
        """Those whom the owner follows and may hear, in order, and the level of each."""
        if self.owner in self.links.members:
            own = np.sort(self.links.entries[self.links.entries["source"] == self.owner], order="target")
            friends, levels = own["target"], own["value"]
        else:
            friends, levels = row_of(self.snapshot.links, min(self.owner, self.snapshot.links.shape[0] - 1))
        is_heard = positions(friends, self.hidden) < 0
        return friends[is_heard], levels[is_heard]

    @cached_property
    def shut_out(self) -> Ints:
        """Those to whom no path leads."""
        return np.concatenate([[self.owner], self.distrusted, self.hidden])

    def links_of(self, members: Ints, left_out: Ints) -> Sparse:
        """`members` × member ids."""
        links = self.links.rows(self.snapshot.links, members)
        return only(links, positions(links.indices, left_out) < 0)

    def recent_ratings(self, members: Ints) -> Recent:
        changed = np.unique(members[positions(members, self.links.members) >= 0])
        return Recent(changed, self.fetch_ratings(changed))
