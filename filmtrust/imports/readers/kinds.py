"""Tells films from series, episodes and the like, by the name of their type in any of IMDb's languages."""

import re
from functools import lru_cache

from filmtrust.core.text import fold

SERIES = "A series, not a film."
EPISODE = "An episode, not a film."
OTHER = "Not a film."

_PATTERNS = (
    (EPISODE, r"epi[sz]od|folge|aflevering|avsnitt|odcinek|jakso|bolum|capitulo"),
    (SERIES, r"seri[ea]|serij|sarja|dizi|show|season|^tv$"),
    (OTHER, r"game|\bjeu\b|gioco|juego|jogo|video ?spiel|podcast|musi[ck] ?video|video ?musi|clip|^(?:book|album)"),
    ("", r"film|movie|feature|pelicula|short|court|corto|curta|kurz|video|spe[cz]ial|especial|do[ck]ument"),
)


@lru_cache(maxsize=256)
def why_skipped(kind: str) -> str | None:
    """Empty for a film, and None for a type that is not known."""
    name = fold(kind[:100])
    return next((reason for reason, pattern in _PATTERNS if re.search(pattern, name)), None)
