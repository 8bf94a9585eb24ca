"""The catalogue that a new site starts with. Its rows run roughly from the most widely seen film to the least."""

import csv
from pathlib import Path

from django.db import transaction

from filmtrust.core.models import Source
from filmtrust.films.facts import Facts
from filmtrust.films.recording import create_films


@transaction.atomic
def load_starter_catalogue() -> None:
    """Loads it once in a site's life."""
    source, is_new = Source.objects.get_or_create(kind=Source.Kind.STARTER)
    if not is_new:
        return
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    create_films([_facts(**row) for row in rows], source)


def _facts(title: str, original_title: str, year: str, director: str, country: str, genres: str, runtime: str) -> Facts:
    return Facts(
        title,
        int(year),
        original_title,
        directors=tuple(director.split("|")),
        genres=tuple(genres.split("|")),
        runtime=int(runtime),
        country=country,
    )
