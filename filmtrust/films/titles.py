"""How other catalogues write a title."""

import re

from filmtrust.films.facts import Facts

_YEAR = re.compile(r"\s*\(((?:18|19|20)\d\d)(?:[-–](?:\d{4})? ?|/[IVX]+)?\)\s*$")
_ASIDE = re.compile(r"(?<!\b[Oo]r)\s+\((?:a\.?k\.?a\.? )?((?:[^()]|\([^()]*\))+)\)$")
_ARTICLES = "The|An?|L[aeo]s?|L'|Il|El|I|Gli|Une?|Un[ao]|Der|Die|Das|Eine?|De[nt]?|Het|Ett|En|Os?|As|Az"
_INVERTED = re.compile(rf"^(.+?), ({_ARTICLES})($|: .+| - .+)")


def with_year(text: str) -> Facts:
    """From `Heat (1995)`, or a title alone."""
    text = " ".join(text.split())
    dated = _YEAR.search(text)
    return Facts(text[: dated.start()].strip(), int(dated[1])) if dated and dated.start() else Facts(text)


def movielens_title(text: str) -> Facts:
    """From `City of Lost Children, The (Cité des enfants perdus, La) (1995)`."""
    facts = with_year(text)
    title = facts.title
    others: list[str] = []
    while aside := _ASIDE.search(title):
        title = title[: aside.start()]
        others.insert(0, article_first(aside[1].strip()))
    return Facts(article_first(title), facts.year, other_titles=tuple(others))


def article_first(title: str) -> str:
    """`Matrix, The` as `The Matrix`."""
    found = _INVERTED.match(title)
    if not found:
        return title
    rest, article, subtitle = found.groups()
    return (article if article == "L'" else f"{article} ") + rest + subtitle
