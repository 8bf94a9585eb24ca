"""Places people on two rings around a member, near those they are tied to, and never on top of each other."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from recommender.arrays import Floats

INNER_PLACES, OUTER_PLACES = 12, 22
INNER, OUTER = (24.0, 26.0), (42.5, 44.0)
"""Each ring's reach across and down, in hundredths of the drawing."""
TALLNESS = 1.6
"""Places are evenly spaced when the drawing is this much taller than wide, as on a phone, where room is scarcest."""


class Point(NamedTuple):
    """In hundredths of the drawing's width and height."""

    x: float
    y: float


CENTRE = Point(50, 49)


def lay_out(
    centre: int, friends: Sequence[int], further: Sequence[int], links: Iterable[tuple[int, int]]
) -> dict[int, Point]:
    """Springs settle who is beside whom, and the rings then space them out. The same network is always drawn alike."""
    if not friends:
        return {}
    import networkx  # a tenth of a second and many megabytes, which only this page needs

    graph: networkx.Graph[int] = networkx.Graph()
    graph.add_nodes_from([*friends, *further, centre])
    graph.add_edges_from(links)
    graph.add_edges_from(((centre, friend) for friend in friends), weight=0.3)
    sprung = networkx.spring_layout(graph, seed=0)
    turns = {pk: np.arctan2(*(at - sprung[centre])) / (2 * np.pi) % 1 for pk, at in sprung.items()}
    everyone, split = [*friends, *further], min(len(friends), INNER_PLACES)
    return _on_ring(everyone[:split], turns, INNER) | _on_ring(everyone[split:], turns, OUTER)


def _on_ring(people: list[int], turns: dict[int, float], reach: tuple[float, float]) -> dict[int, Point]:
    """In the order of their directions, with the ring turned to keep them nearest to those."""
    if not people:
        return {}
    people = sorted(people, key=turns.__getitem__)
    even = np.arange(len(people)) / len(people)
    drift = np.angle(np.exp(2j * np.pi * (np.array([turns[pk] for pk in people]) - even)).sum()) / (2 * np.pi)
    angles = _angles((even + drift) % 1, reach)
    across, down = CENTRE.x + reach[0] * np.sin(angles), CENTRE.y + reach[1] * np.cos(angles)
    return {
        pk: Point(round(x, 1), round(y, 1)) for pk, x, y in zip(people, across.tolist(), down.tolist(), strict=True)
    }


def _angles(shares: Floats, reach: tuple[float, float]) -> Floats:
    """The angles that lie these shares of the way round an ellipse."""
    angles = np.linspace(0, 2 * np.pi, 181)
    steps = np.hypot(reach[0] * np.diff(np.sin(angles)), TALLNESS * reach[1] * np.diff(np.cos(angles)))
    return np.asarray(np.interp(shares, np.append(0, steps.cumsum()) / steps.sum(), angles))
