"""Small pieces that a page repeats many times. They draw what they are given, and look nothing up."""

import zlib
from functools import lru_cache
from typing import Any

from django import template
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film
from filmtrust.pages import posters
from filmtrust.ratings.averages import FilmHistogram
from filmtrust.ratings.models import STARS
from filmtrust.ratings.selectors import Histogram
from filmtrust.recommendations.reasons import Reason
from filmtrust.trust.levels import LEVELS

register = template.Library()


@register.filter
def poster(film: Film) -> SafeString:
    return posters.poster(film.pk, film.title, film.year, film.director, film.poster)


@register.simple_tag
def marquee() -> SafeString:
    return mark_safe("".join(posters.poster(*film) for film in posters.MARQUEE))


@register.filter
def avatar(name: object) -> SafeString:
    initials = "".join(word[0] for word in str(name).split()[:2]).upper()
    palette = zlib.crc32(str(name).encode()) % posters.PALETTES
    return format_html('<span class="avatar palette-{}" aria-hidden="true">{}</span>', palette, initials)


@register.filter
def member_link(member: Member) -> SafeString:
    badge = mark_safe(' <span class="badge">simulated</span>' if member.is_simulated else "")
    return format_html('<a href="{}">{}</a>{}', member.get_absolute_url(), member, badge)


@register.filter
@lru_cache(maxsize=16)
def stars(value: float) -> SafeString:
    glyphs = "★" * int(value) + "½" * (value % 1 > 0)
    return format_html('<span class="given" role="img" aria-label="{} stars">{}</span>', f"{value:g}", glyphs)


@register.filter
def tenths(value: float) -> str:
    return f"{value + 1e-9:.1f}"


@register.simple_tag
def star_buttons(film: Film, current: float | None) -> SafeString:
    """Ten submit buttons, each over half a star. The ids let htmx give the focus back after a swap."""
    return mark_safe(_star_buttons(current).replace("FILM", str(film.pk)))


@lru_cache(maxsize=16)
def _star_buttons(current: float | None) -> str:
    return "".join(
        f'<button name="stars" value="{value:g}" id="stars-FILM-{value * 2:g}" aria-label="{value:g} stars" '
        f'aria-pressed="{str(value == current).lower()}"></button>'
        for value in STARS
    )


@register.simple_tag
def level_buttons(member: Member, current: int | None, row: str = "") -> SafeString:
    """`row` tells apart the ids of several controls for one member."""
    return format_html_join(
        "",
        '<button name="level" value="{0}" id="level-{1}-{0}" aria-pressed="{2}">{0}</button>',
        ((level, f"{member.pk}{row and '-'}{row}", str(level == current).lower()) for level in LEVELS),
    )


@register.filter
def sentence(reason: Reason) -> SafeString:
    return mark_safe("".join(map(_word, reason.words)))


def _word(word: str | Member | Film) -> str:
    if isinstance(word, Film):
        return format_html('<a href="{}"><cite>{}</cite></a>', word.get_absolute_url(), word.title)
    return (
        format_html('<a href="{}">{}</a>', word.get_absolute_url(), word) if isinstance(word, Member) else escape(word)
    )


@register.inclusion_tag("components/histogram.html")
def histogram_chart(histogram: Histogram | FilmHistogram) -> dict[str, Any]:
    tallest = max(histogram.counts.values()) or 1
    heights = [max(1, round(60 * count / tallest)) for count in histogram.counts.values()]
    bars = [
        {"x": at * 24, "y": 60 - height, "height": height, "label": f"{value:g} stars: {count:,}"}
        for at, (height, (value, count)) in enumerate(zip(heights, histogram.counts.items(), strict=True))
    ]
    return {"histogram": histogram, "bars": bars}
