"""The inputs for each pair of a member and a film, grouped by the part of an explanation that they belong to."""

from typing import NamedTuple, Self

import numpy as np

from recommender.arrays import Floats, Ints, Sparse, row_dots, row_numbers, row_sizes, with_values
from recommender.blend.crowd import Crowd, Profiles
from recommender.blend.network import Company
from recommender.blend.traits import FILM_DAMPING, Traits

PRIORS = np.array([1, 1, 0.5, 0.3, 0.5], np.float32)
"""The weight of the first column of each group."""


class Surroundings(NamedTuple):
    """Members as the links that are evidence describe them."""

    standing: Floats
    counts: Floats
    """Rows × (friends' number and mean bias, followers' number and mean bias)."""
    position: Floats
    """With `taste`, the mean over friends and followers."""
    taste: Floats

    @classmethod
    def of(cls, company: Company, standing: Floats, bias: Floats, position: Floats, taste: Floats) -> Self:
        """`standing` has the company's rows. The other arrays have one row for each of its columns."""
        counts = [
            column
            for links in (company.friends, company.followers)
            for column in (np.log1p(row_sizes(links)), links @ bias / (row_sizes(links) + 3))
        ]
        both = company.friends + company.followers
        share = with_values(both, both.data / (both.sum(axis=1) + 2)[row_numbers(both)])
        return cls(standing, np.column_stack(counts).astype(np.float32), share @ position, share @ taste)


class Features(NamedTuple):
    """Each group is pairs × columns. Apart from the first, a group is 0 where nothing is known."""

    everyone: Floats
    how_i_rate: Floats
    films_i_rated: Floats
    further: Floats
    friends: Floats

    def table(self) -> Floats:
        return np.hstack(self, dtype=np.float32)

    def priors(self) -> Floats:
        """Pairs × groups: what each adds to the mean, in deviations, before anything is learned."""
        return np.column_stack([group[:, 0] for group in self]) * PRIORS

    def tagged(self, fame: Floats, repute: Floats, taste: Floats) -> Self:
        """With what tags say: the bias to expect of the film, which its raters outweigh, and the member's taste.

        The networks get only totals, so a kind of tag that they seldom saw cannot throw them.
        """
        unknown = FILM_DAMPING / (np.expm1(fame) + FILM_DAMPING)
        everyone = np.column_stack([self.everyone, repute, unknown * repute])
        films_i_rated = np.column_stack([self.films_i_rated, taste, unknown * taste])
        everyone[:, 0] += unknown * repute / PRIORS[0]
        films_i_rated[:, 0] += taste / PRIORS[2]
        return self._replace(everyone=everyone, films_i_rated=films_i_rated)


def features_of(
    crowd: Crowd, profiles: Profiles, around: Surroundings, heard: Floats, members: Ints, films: Ints
) -> Features:
    """`members` are rows of `profiles` and `around`. `heard` is from `Company.features`."""
    member, film = profiles.traits.take(members), crowd.films.take(films)
    fame = film["fame"] - crowd.norms.fame
    usual_activity = crowd.norms.activity + film["audience_activity"]
    alike = crowd.likeness.features(profiles.slotted, members, films)

    def dots(by_member: Floats, by_film: Floats) -> Floats:
        return row_dots(by_member, members, by_film, films)

    everyone = [_columns(film), film["bias_slope"] * film["audience_bias"], film["activity_slope"] * usual_activity]
    how_i_rate = [
        _columns(member),
        member["bias_slope"] * (film["bias"] - member["film_bias"]),
        member["fame_slope"] * (fame - member["film_fame"]),
        film["bias_slope"] * member["bias"],
        film["activity_slope"] * member["activity"],
    ]
    films_i_rated = [
        alike[[1, 0, 2, 3, 4, 5]].T,
        row_dots(profiles.leanings, members, crowd.likeness.themes, crowd.likeness.slots[films]),
        dots(profiles.position, crowd.position),
        dots(profiles.taste, crowd.position),
        dots(profiles.position, crowd.response),
    ]
    further = [
        heard[2:].T,
        around.counts[members],
        dots(around.position, crowd.position),
        dots(around.taste, crowd.position),
        dots(around.standing, crowd.standing),
        dots(around.standing, crowd.standing_response),
    ]
    return Features(*map(np.column_stack, (everyone, how_i_rate, films_i_rated, further, [heard[:2].T])))


def opinions_of(by_film: Sparse, crowd: Crowd, film_bias: Floats, member_bias: Floats) -> Sparse:
    """Ratings (films × members) as `Company.features` takes them."""
    residuals = crowd.norms.standard(by_film.data) - film_bias[row_numbers(by_film)] - member_bias[by_film.indices]
    return with_values(by_film, (1 + 1j * residuals).astype(np.complex64))


def _columns(traits: Traits) -> Floats:
    return traits.view(np.float32).reshape(len(traits), traits.itemsize // 4)
