"""Turns cells into values that are safe to store, or raises `RowError`."""

import html
import re
from contextlib import suppress
from functools import lru_cache

from filmtrust.films.facts import FIRST_YEAR, LONGEST_RUNTIME, LONGEST_TITLE, Facts, last_year
from filmtrust.imports.history import Scale
from filmtrust.imports.readers.errors import RowError
from filmtrust.imports.readers.limits import MAX_ROWS
from filmtrust.imports.scales import read_score
from filmtrust.ratings.models import LONGEST_NOTE, LONGEST_REVIEW, LONGEST_TAG, MOST_TAGS

BLANKS = frozenset(("", "-", "--", "–", "—", "?", "??", "????", "n/a", "na", "#n/a", "null", "none", "nan", "\\n"))
YES = frozenset(("yes", "y", "true", "1", "x", "✓", "✔", "ja", "oui", "si", "sí", "rewatch", "wahr", "vrai"))
MOST_HTML_TAGS = 1000
"""The time that converting takes grows with the square of their number."""

_UNSAFE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff\u200b]")
_ENTITY = re.compile(r"&#?\w{1,10};")
_TAG = re.compile(r"</?(?:a|b|i|u|s|p|em|strong|br|blockquote|span|div|ul|ol|li|h[1-6]|img|cite)(?:\s[^<>]*)?/?>", re.I)
_STRAY_BRACKET = re.compile(r"<(?!/?[a-z][^<>]*>|!--[^<>]*-->)", re.I)
_YEAR = re.compile(r"(\d)[,.\s']?(\d{3})(?:[.,]0+|[-/]\d\d[-/]\d\d.*)?|(?:.{1,15}[-/. ])(\d{4})")
_WHOLE = re.compile(r"(?:(\d{1,10})|(\d{1,3}(?:[,.\s']\d{3}){1,3}))(?:[.,]0)?(?: ?min\w*)?")


def clean(text: str) -> str:
    """Without control characters or lone surrogates."""
    return _UNSAFE.sub("", text)


def is_blank(text: str) -> bool:
    return text.lower() in BLANKS


def shown(text: str) -> str:
    """A value for a message."""
    return repr(text if len(text) <= 60 else f"{text[:60]}…")


def one_line(text: str) -> str:
    return " ".join(_decode_entities(text).split())


def title(text: str) -> str:
    text = one_line(text)
    if not text:
        raise RowError("The title is missing.")
    if len(text) > LONGEST_TITLE:
        raise RowError(f"The title {shown(text)} is longer than {LONGEST_TITLE} characters.")
    return text


@lru_cache(maxsize=512)
def year(text: str) -> int | None:
    """From a year, or a date of release."""
    if is_blank(text):
        return None
    found = _YEAR.fullmatch(text.strip("()'"))
    number = int("".join(found.groups(""))) if found else 0
    if not FIRST_YEAR <= number <= last_year():
        raise RowError(f"The year {shown(text)} is not one from {FIRST_YEAR} to {last_year()}.")
    return number


def label(title_text: str, year_text: str) -> Facts:
    """What can be shown of a row that is skipped or has failed."""
    facts = Facts(one_line(title_text[:LONGEST_TITLE]))
    with suppress(RowError):
        facts.year = year(year_text)
    return facts


def score(text: str, scale: Scale) -> float | None:
    if is_blank(text):
        return None
    found = read_score(text)
    if found is None:
        raise RowError(f"The rating {shown(text)} is not a number.")
    value = found.on(scale)
    if not scale.low <= value <= scale.high:
        raise RowError(f"The rating {shown(text)} is outside the scale of {scale.low:g} to {scale.high:g}.")
    return value


def required_score(text: str, scale: Scale) -> float:
    value = score(text, scale)
    if value is None:
        raise RowError("The rating is missing.")
    return value


def whole(text: str, most: int = 2**31 - 1) -> int | None:
    """A positive number that a row can do without, so that a wrong one is merely dropped."""
    found = _WHOLE.fullmatch(text)
    number = int(found[1] or re.sub(r"\D", "", found[2])) if found else 0
    return number if 0 < number <= most else None


def position(text: str) -> int | None:
    return whole(text, MAX_ROWS)


def runtime(text: str) -> int | None:
    return whole(text, LONGEST_RUNTIME)


@lru_cache(maxsize=512)
def names(text: str) -> tuple[str, ...]:
    """Directors or genres, between commas or semicolons."""
    if is_blank(text):
        return ()
    return tuple(part for part in _parts(_decode_entities(text).replace(";", ",")) if len(part) <= LONGEST_TITLE)


def tags(text: str) -> list[str]:
    return checked_tags(_parts(text))


def checked_tags(found: list[str]) -> list[str]:
    if len(found) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in found):
        text = shown(", ".join(found))
        raise RowError(f"The tags {text} are over the limit of {MOST_TAGS}, of {LONGEST_TAG} characters each.")
    return found


def markdown(text: str, what: str = "review") -> str:
    """From plain text or HTML, with its line breaks."""
    if len(text) <= 5 * _longest(what):  # tags may make up the difference
        text = _from_html(text, what) if _TAG.search(text) else _decode_entities(text)
    return checked_text(text, what).strip()


def checked_text(text: str, what: str) -> str:
    if len(text) > _longest(what):
        raise RowError(f"The {what} {shown(text)} is longer than {_longest(what):,} characters.")
    return text


def _longest(what: str) -> int:
    return LONGEST_REVIEW if what == "review" else LONGEST_NOTE


def _parts(text: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, one_line(text).split(",")))))


def _from_html(text: str, what: str) -> str:
    from markdownify import markdownify  # slow to load, and a web process never needs it

    broken = _STRAY_BRACKET.sub("&lt;", re.sub(r"(?:<br ?/?>)?\r?\n", "<br/>", text))
    if broken.count("<") > MOST_HTML_TAGS:
        raise RowError(f"The {what} {shown(text)} has more than {MOST_HTML_TAGS:,} HTML tags and line breaks.")
    try:
        converted = markdownify(
            broken, escape_asterisks=False, escape_underscores=False, heading_style="atx", strip=["pre"]
        )
    except Exception:  # the parser has no one error for markup that it rejects
        raise RowError(f"The HTML in the {what} {shown(text)} cannot be read.") from None
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in clean(converted).split("\n")))


def _decode_entities(text: str) -> str:
    """Only those with a semicolon, which spares `Cut&copy`."""
    return clean(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text)) if "&" in text else text
