"""Reads MovieLens', MovieTweetings' and IMDb's files. Nothing here touches the site's database."""

from pathlib import Path

from filmtrust.catalogue.sources.base import Catalogue
from filmtrust.catalogue.sources.files import Progress, Role, tables_at
from filmtrust.catalogue.sources.imdb import Imdb
from filmtrust.catalogue.sources.movielens import MovieLens
from filmtrust.core.errors import RefusedError


def open_catalogue(path: Path, progress: Progress) -> Catalogue:
    """From a folder, a ZIP, or one file, which brings along those beside it."""
    tables = tables_at(path)
    if not (films := [role for role in tables if role in (Role.MOVIES, Role.TITLES)]):
        raise RefusedError(
            f"{path} holds no catalogue. It needs MovieLens' movies.csv, a movies.dat, or IMDb's title.basics.tsv.gz."
        )
    return (Imdb if films[0] is Role.TITLES else MovieLens)(tables, progress)
