"""Small pieces that a page repeats many times. They draw what they are given, and look nothing up."""

import zlib
from functools import lru_cache
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString
from markupsafe import escape

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film
from filmtrust.pages import posters
from filmtrust.pages.rendering.drawing import drawn_by
from filmtrust.ratings.averages import FilmHistogram
from filmtrust.ratings.models import STARS
from filmtrust.ratings.selectors import Histogram
from filmtrust.recommendations.reasons import Reason
from filmtrust.trust.levels import LEVELS


def poster(film: Film) -> SafeString:
    return posters.poster(film.pk, film.title, film.year, film.director, film.poster)


def marquee() -> SafeString:
    return SafeString("".join(posters.poster(*film) for film in posters.MARQUEE))


def avatar(name: object) -> SafeString:
    initials = "".join(word[0] for word in str(name).split()[:2]).upper()
    palette = zlib.crc32(str(name).encode()) % posters.PALETTES
    return SafeString(f'<span class="avatar palette-{palette}" aria-hidden="true">{escape(initials)}</span>')


def member_link(member: Member) -> SafeString:
    return SafeString(_word(member) + ' <span class="badge">simulated</span>' * member.is_simulated)


@lru_cache(maxsize=16)
def stars(value: float) -> SafeString:
    glyphs = "★" * int(value) + "½" * (value % 1 > 0)
    return format_html('<span class="given" role="img" aria-label="{} stars">{}</span>', f"{value:g}", glyphs)


def star_buttons(film: Film, current: float | None) -> SafeString:
    """Ten submit buttons, each over half a star. The ids let htmx give the focus back after a swap."""
    return SafeString(_star_buttons(current).replace("FILM", str(film.pk)))


@lru_cache(maxsize=16)
def _star_buttons(current: float | None) -> str:
    return "".join(
        f'<button name="stars" value="{value:g}" id="stars-FILM-{value * 2:g}" aria-label="{value:g} stars" '
        f'aria-pressed="{str(value == current).lower()}"></button>'
        for value in STARS
    )


def level_buttons(member: Member, current: int | None, row: str = "") -> SafeString:
    """`row` tells apart the ids of several controls for one member."""
    return SafeString(_level_buttons(current).replace("WHO", escape(f"{member.pk}{row and '-'}{row}")))


@lru_cache(maxsize=16)
def _level_buttons(current: int | None) -> str:
    return "".join(
        f'<button name="level" value="{level}" id="level-WHO-{level}" '
        f'aria-pressed="{str(level == current).lower()}">{level}</button>'
        for level in LEVELS
    )


def sentence(reason: Reason) -> SafeString:
    return SafeString("".join(map(_word, reason.words)))


def _word(word: str | Member | Film) -> str:
    if isinstance(word, Film):
        return f'<a href="{escape(word.get_absolute_url())}"><cite>{escape(word.title)}</cite></a>'
    if isinstance(word, Member):
        return f'<a href="{escape(word.get_absolute_url())}">{escape(word)}</a>'
    return str(escape(word))


@drawn_by("components/histogram.html")
def histogram_chart(histogram: Histogram | FilmHistogram) -> dict[str, Any]:
    tallest = max(histogram.counts.values()) or 1
    heights = [max(1, round(60 * count / tallest)) for count in histogram.counts.values()]
    bars = [
        {"x": at * 24, "y": 60 - height, "height": height, "label": f"{value:g} stars: {count:,}"}
        for at, (height, (value, count)) in enumerate(zip(heights, histogram.counts.items(), strict=True))
    ]
    return {"histogram": histogram, "bars": bars}


FILTERS = (poster, avatar, member_link, stars, sentence)
FUNCTIONS = (marquee, star_buttons, level_buttons, histogram_chart)
