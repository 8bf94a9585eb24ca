"""Members' words, numbers and dates, ready to show."""

import datetime
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.template.defaultfilters import floatformat
from django.utils import dateformat
from django.utils.text import get_text_list
from markupsafe import Markup

from filmtrust.accounts.models import Member
from filmtrust.ratings.markup import to_html


def markdown(text: str) -> Markup:
    return Markup(f'<div class="prose">{to_html(text)}</div>' if text else "")


def names(members: Sequence[Member], first: str = "") -> str:
    """As in "you, Ann and Bo"."""
    return str(get_text_list([*filter(None, [first]), *map(str, members)], "and"))


@lru_cache(maxsize=256)
def number(value: float) -> str:
    """As in 1,250 and 3.5."""
    return f"{value:,}" if isinstance(value, int) else floatformat(value, "g")


def tenths(value: float) -> str:
    return f"{value + 1e-9:.1f}"


def signed(stars: float) -> str:
    return f"{stars:+.1f}".replace("-", "\N{MINUS SIGN}") if stars else "±0"


def date(day: datetime.date | None, pattern: str) -> str:
    """The pattern is in Django's letters."""
    return dateformat.format(day, pattern) if day else ""


def runs(items: Iterable[Any], attribute: str, pattern: str = "") -> list[tuple[Any, list[Any]]]:
    """Neighbours that have the same attribute, or with a `pattern` the same date when so written."""
    read = attrgetter(attribute)
    groups = groupby(items, lambda item: date(read(item), pattern) if pattern else read(item))
    return [(key, list(group)) for key, group in groups]


FILTERS = (markdown, names, number, tenths, signed, date, runs)
