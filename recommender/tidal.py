"""TidalTrust (Golbeck 2005): how far one member would trust others, along the strongest shortest paths."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recommender.arrays import (
    Floats,
    Ints,
    Sparse,
    entries_of,
    groups,
    only,
    positions,
    row_of,
    rows_of,
    sparse,
    with_values,
)
from recommender.data import Dataset

NOBODY = np.empty(0, np.int32)


@dataclass(frozen=True)
class Layer:
    """The members at one distance from the source, with the links that reach them from the layer before."""

    members: Ints
    previous: "Layer | None"
    tails: Ints
    """Each link's start, as a position in the layer before."""
    heads: Ints
    """Each link's end, as a position in this layer."""
    values: Floats

    def _links(self) -> Sparse:
        before = len(self.previous.members) if self.previous else 1
        return sparse(self.tails, self.heads, self.values, (before, len(self.members)))

    def _best(self, per_link: Floats) -> Floats:
        best = np.zeros(len(self.members))
        np.maximum.at(best, self.heads, per_link)
        return best

    def _strength_of_tails(self) -> Floats:
        """For each link, the greatest strength (weakest link) of a shortest path to its start."""
        if self.previous is None:
            return np.full(len(self.tails), np.inf)
        before = self.previous
        return before._best(np.minimum(before._strength_of_tails(), before.values))[self.tails]

    def trust_in(self, sinks: Ints) -> Floats:
        """The source's trust in the members at these positions of the layer."""
        if self.values.min() == self.values.max():
            return np.full(len(sinks), self.values[0])  # a mean of equal reports
        thresholds, tier = np.unique(self._best(self._strength_of_tails())[sinks], return_inverse=True)
        last_links, earlier, layer = self._links().T.tocsr(), [], self
        while layer.previous:
            layer = layer.previous
            earlier.append(layer._links())
        trust = np.empty(len(sinks))
        for number, at in groups(tier):
            reports = rows_of(last_links, sinks[at]).T.tocsr()
            for links in earlier:
                # The imaginary part sums the weights of those who have something to report.
                sums = only(links, links.data >= thresholds[number]) @ with_values(reports, reports.data + 1j)
                reports = with_values(sums, sums.data.real / sums.data.imag)
            trust[at] = reports.toarray()[0]
        return trust


def layers(trust: Sparse, source: int, left_out: Ints = NOBODY) -> Iterator[Layer]:
    """Everyone the source can reach without passing `left_out`, nearest first."""
    unseen = np.ones(trust.shape[0], bool)
    unseen[source] = unseen[left_out] = False
    layer, members = None, np.array([source])
    while True:
        tails, reached, values = entries_of(trust, members)
        onward = np.flatnonzero(unseen[reached])
        if not len(onward):
            return
        reached = reached[onward]
        members = np.flatnonzero(np.bincount(reached))
        unseen[members] = False
        layer = Layer(members, layer, tails[onward], positions(reached, members), values[onward])
        yield layer


def trust_from(trust: Sparse, source: int, sinks: Ints, left_out: Ints = NOBODY) -> Floats:
    """The source's trust in each sink, or NaN where there is no path."""
    answers = np.full(len(sinks), np.nan)
    for layer in layers(trust, source, left_out):
        at = positions(sinks, layer.members)
        if (found := at >= 0).any():
            answers[found] = layer.trust_in(at[found])
        if not np.isnan(answers).any():
            break
    return answers


def infer_trust(data: Dataset, sources: Ints, sinks: Ints) -> Floats:
    """Trust for pairs of member numbers (-1 for an unknown member). A direct link is the answer, distrust too."""
    answers = np.full(len(sources), np.nan)
    known = np.flatnonzero((sources >= 0) & (sinks >= 0))
    for source, at in groups(sources[known]):
        pairs = known[at]
        linked, values = row_of(data.links, source)
        link = positions(sinks[pairs], linked)
        answers[pairs[link >= 0]] = values[link[link >= 0]]
        if len(further := pairs[link < 0]):
            answers[further] = trust_from(data.trust, source, sinks[further], data.distrusted_by(source))
    return answers
