"""A generated poster for a film that has none: shapes and colours drawn from its id, always the same."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache
from random import Random

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from filmtrust.core.links import path_to

PALETTES = 12
"""The stylesheet defines each, as a ground and the inks a, b and c."""

MARQUEE = (
    (10, "Tokyo Story", 1953, "Yasujirō Ozu"),
    (3, "Metropolis", 1927, "Fritz Lang"),
    (16, "Sunset Boulevard", 1950, "Billy Wilder"),
    (1, "Vertigo", 1958, "Alfred Hitchcock"),
    (4, "Moonlight", 2016, "Barry Jenkins"),
)
"""The posters at the door. They are fixed, since a visitor may learn nothing of a closed site's catalogue."""

Shapes = Iterator[str]


@lru_cache(maxsize=4096)
def poster(number: int, title: str, year: int | None, director: str, image: str = "") -> SafeString:
    """Films with neighbouring numbers, which are often shown together, never share a palette or a motif.

    A cached `image` lies on top, so the drawing shows while it loads, or if it is lost.
    """
    random = Random(number)
    longest_word = max(map(len, title.split()), default=0)
    return format_html(
        '<span class="poster palette-{}" aria-hidden="true"><svg viewBox="0 0 200 190">{}</svg>'
        '<span class="lettering"><b class="{}">{}</b><small>{}</small></span>{}</span>',
        (number * 5 + number // PALETTES) % PALETTES,
        mark_safe("".join(_MOTIFS[number * 3 % len(_MOTIFS)](random))),
        "long" if len(title) > 34 else "medium" if len(title) > 12 or longest_word > 10 else "short",
        title,
        " · ".join(str(part) for part in (director.split(",")[0], year) if part),
        image and format_html('<img src="{}" alt="" title="{}" loading="lazy">', path_to("poster", image), title),
    )


def _circle(x: float, y: float, radius: float, ink: str) -> str:
    return f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{radius:.0f}" class="{ink}"/>'


def _path(steps: str, ink: str) -> str:
    return f'<path d="{steps}" class="{ink}"/>'


def _sunset(random: Random) -> Shapes:
    yield _circle(random.randint(70, 130), 105, random.randint(58, 72), "a")
    for band in range(5):
        yield _path(f"M0 {112 + band * 17}h200v{4 + band * 3}H0z", "ground")
    yield _circle(random.choice([32, 168]), random.randint(24, 40), 7, "b")


def _rings(random: Random) -> Shapes:
    x, y, drift = random.randint(85, 115), random.randint(88, 100), random.uniform(-7, 7)
    for ring, ink in enumerate("cbacb"):
        yield _circle(x + ring * drift, y + ring * 5, 76 - ring * 15, ink)


def _peaks(random: Random) -> Shapes:
    yield _circle(random.randint(40, 160), random.randint(40, 60), random.randint(18, 28), "a")
    for top, ink in ((62, "b"), (100, "c"), (145, "ground")):
        ridge = " ".join(f"{x * 50} {top + random.randint(0, 18) + 34 * ((x + top // 50) % 2)}" for x in range(5))
        yield _path(f"M0 191L{ridge} 200 191z", ink)


def _beams(random: Random) -> Shapes:
    x, count = random.randint(50, 150), random.choice([5, 7, 9])
    for beam in range(count):
        edges = (math.pi * (1 + (2 * beam + side + 0.5) / (2 * count)) for side in (0, 1))
        corners = " ".join(f"{x + 300 * math.cos(angle):.0f} {170 + 300 * math.sin(angle):.0f}" for angle in edges)
        yield _path(f"M{x} 170L{corners}z", "bc"[beam % 2])
    yield _path(f"M{x - 36} 170a36 36 0 0 1 72 0z", "a")


def _doorway(random: Random) -> Shapes:
    x = random.randint(85, 115)
    for arch, ink in enumerate(("c", "b", "a", "ground")):
        half = 68 - arch * 17
        yield _path(f"M{x - half} 176V92a{half} {half} 0 0 1 {2 * half} 0v84z", ink)


def _tiles(random: Random) -> Shapes:
    for cell in range(9):
        x, y = 19 + cell % 3 * 54, 18 + cell // 3 * 54
        quarters = (
            f"M{x} {y}h54a54 54 0 0 1-54 54z",
            f"M{x} {y}h54v54a54 54 0 0 1-54-54z",
            f"M{x} {y}a54 54 0 0 1 54 54h-54z",
        )
        ink = random.choice("abc")
        yield _path(random.choice(quarters), ink) if random.random() < 0.75 else _circle(x + 27, y + 27, 24, ink)


def _waves(random: Random) -> Shapes:
    yield _circle(random.randint(50, 150), 70, random.randint(30, 42), "a")
    for wave, ink in enumerate(("b", "c", "b", "ground")):
        yield _path(f"M{-random.randint(0, 80)} {88 + wave * 27}q25-18 50 0{' t50 0' * 5}V191H-80z", ink)


def _skyline(random: Random) -> Shapes:
    yield _circle(random.randint(50, 150), random.randint(55, 75), random.randint(34, 46), "a")
    for lowest, ink in ((120, "c"), (172, "ground")):
        roofs = "".join(f"V{lowest - random.randint(0, 52)}h20" for _ in range(10))
        yield _path(f"M0 191{roofs}V191z", ink)


_MOTIFS: tuple[Callable[[Random], Shapes], ...] = (_sunset, _rings, _peaks, _beams, _doorway, _tiles, _waves, _skyline)
