"""Turns figures into the shapes that templates draw."""

from collections.abc import Mapping
from math import sqrt
from typing import Any

from filmtrust.affinity.layout import CENTRE, INNER, OUTER, Point
from filmtrust.affinity.network import Network
from filmtrust.affinity.pairs import CLOSE
from filmtrust.ratings.models import STARS

STAR_WIDTH = 60
"""In the plot's units. It is five stars square."""
LARGEST_DOT, SMALLEST_DOT = 14, 4
MOST_THREADS = 120
"""Between friends, until one is pointed at. More would be a blur."""


def scatter(counts: Mapping[tuple[float, float], int]) -> dict[str, Any]:
    """Mine run across and theirs run up. A dot's area grows with its films."""
    most = max(4, *counts.values())
    dots = [
        {
            "x": _along(mine),
            "y": 5 * STAR_WIDTH - _along(theirs),
            "r": f"{max(SMALLEST_DOT, LARGEST_DOT * sqrt(count / most)):.1f}",
            "kind": "close" if abs(mine - theirs) <= CLOSE else "lower" if mine > theirs else "higher",
            "mine": f"{mine:g}",
            "theirs": f"{theirs:g}",
            "count": count,
        }
        for (mine, theirs), count in sorted(counts.items(), reverse=True)
    ]
    ticks = [{"stars": int(stars), "x": _along(stars), "y": 5 * STAR_WIDTH - _along(stars)} for stars in STARS[1::2]]
    return {"dots": dots, "ticks": ticks}


def _along(stars: float) -> int:
    return round((stars - 0.25) * STAR_WIDTH)


def web(network: Network) -> dict[str, Any]:
    """Lines are given as the data of paths, on a grid of 100 by 100."""
    nodes = {node.member.pk: node for node in (*network.friends.items, *network.further)}
    near = {
        pk: [nodes[other].at for other in dict.fromkeys(member.pk for member in (*node.follows, *node.followers))]
        for pk, node in nodes.items()
    }
    spelt = {node.at: f"{node.at.x} {node.at.y}" for node in nodes.values()} | {CENTRE: f"{CENTRE.x} {CENTRE.y}"}

    def line(start: Point, end: Point) -> str:
        return f"M{spelt[start]}L{spelt[end]}"

    threads = [(node.at, other) for pk, node in nodes.items() for other in near[pk] if node.at < other]
    every = len(threads) // (MOST_THREADS + 1) + 1
    people = [
        {
            "node": node,
            "spoke": line(CENTRE, node.at),
            "ties": "".join(line(node.at, other) for other in near[pk]),
        }
        for pk, node in nodes.items()
    ]
    return {
        "people": people,
        "threads": "".join(line(*ends) for ends in threads[::every]),
        "centre": CENTRE,
        "rings": (INNER, OUTER),
    }
