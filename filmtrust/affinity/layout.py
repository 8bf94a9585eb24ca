"""Places people on two rings around a member, near those they are tied to, and never on top of each other."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.arrays import Floats

INNER_PLACES, OUTER_PLACES = 12, 22
INNER, OUTER = (24.0, 26.0), (42.5, 44.0)
"""Each ring's reach across and down, in hundredths of the drawing."""
TALLNESS = 1.6
"""Places are evenly spaced when the drawing is this much taller than wide, as on a phone, where room is scarcest."""
STEPS = 50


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
    everyone, split = [*friends, *further], min(len(friends), INNER_PLACES)
    numbers = {pk: number for number, pk in enumerate([*everyone, centre])}
    springs = np.zeros((len(numbers), len(numbers)))
    for start, end in links:
        springs[numbers[start], numbers[end]] = springs[numbers[end], numbers[start]] = 1
    springs[-1, : len(friends)] = springs[: len(friends), -1] = 0.3
    sprung = _settle(springs)
    away = sprung[:-1] - sprung[-1]
    turns = dict(zip(everyone, (np.arctan2(away.real, away.imag) / (2 * np.pi) % 1).tolist(), strict=True))
    return _on_ring(everyone[:split], turns, INNER) | _on_ring(everyone[split:], turns, OUTER)


def _settle(springs: Floats) -> NDArray[np.complex128]:
    """Fruchterman and Reingold's layout: everyone repels, springs pull, and the steps shrink."""
    places = np.random.default_rng(0).random((len(springs), 2)) @ np.array([1, 1j])
    spacing = len(springs) ** -0.5
    pull = springs / spacing
    for step in np.linspace(0.1, 0, STEPS, endpoint=False):
        distances = np.maximum(np.abs(places[:, None] - places), 0.01)
        push = (spacing / distances) ** 2 - pull * distances
        force = places * push.sum(axis=1) - push @ places
        places += force * (step / np.maximum(np.abs(force), 0.01))
    return np.asarray(places)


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
