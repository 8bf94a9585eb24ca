"""The catalogue that a new site starts with. Its rows run roughly from the most widely seen film to the least."""

import csv
from pathlib import Path

from django.db import transaction

from filmtrust.core.models import Source
from filmtrust.films.models import Film, Genre
from filmtrust.films.services import create_films


@transaction.atomic
def load_starter_catalogue() -> None:
    """Loads it once in a site's life."""
    source, is_new = Source.objects.get_or_create(kind=Source.Kind.STARTER)
    if not is_new:
        return
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    genre_names = [row.pop("genres").split("|") for row in rows]
    films = [Film(**row | {"director": row["director"].replace("|", ", ")}, source=source) for row in rows]
    create_films(films)
    genres = {name: Genre.objects.get_or_create(name=name)[0] for name in sorted(set().union(*genre_names))}
    Film.genres.through.objects.bulk_create(
        Film.genres.through(film=film, genre=genres[name])
        for film, names in zip(films, genre_names, strict=True)
        for name in names
    )
