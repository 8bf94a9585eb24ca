"""The data sets that can be fetched by name. Nothing is fetched until an admin asks."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import requests
from django.conf import settings

from filmtrust.catalogue.sources.base import whole_number
from filmtrust.catalogue.sources.files import PIECE, Progress
from filmtrust.core.errors import RefusedError

TIMEOUT_SECONDS = 30
MOST_BYTES = 4 * 2**30


@dataclass(frozen=True)
class Download:
    label: str
    folder: str
    files: tuple[str, ...]


_GROUPLENS = "https://files.grouplens.org/datasets/movielens"
_IMDB_TABLES = ("title.basics", "title.ratings", "title.crew", "name.basics", "title.akas")
DOWNLOADS = {
    "ml-latest-small": Download("MovieLens, small: 9,700 films, 1 MB", _GROUPLENS, ("ml-latest-small.zip",)),
    "ml-32m": Download("MovieLens 32M: 87,000 films, 240 MB", _GROUPLENS, ("ml-32m.zip",)),
    "movietweetings": Download(
        "MovieTweetings: 38,000 films, 25 MB",
        "https://raw.githubusercontent.com/sidooms/MovieTweetings/master/latest",
        ("movies.dat", "ratings.dat"),
    ),
    "imdb": Download(
        "IMDb: two million films and shorts, 1 GB, no ratings",
        "https://datasets.imdbws.com",
        tuple(f"{table}.tsv.gz" for table in _IMDB_TABLES),
    ),
}


@contextmanager
def located(source: str, progress: Progress) -> Iterator[Path]:
    """A path as it is, or a named download, which is deleted afterwards."""
    if source not in DOWNLOADS:
        yield check_path(source)
        return
    download = DOWNLOADS[source]
    with tempfile.TemporaryDirectory(prefix="download-", dir=settings.DATA_DIR) as folder:
        paths = [Path(folder, name) for name in download.files]
        for path in paths:
            _fetch(f"{settings.CATALOGUE_MIRROR.rstrip('/') or download.folder}/{path.name}", path, progress)
        yield paths[0] if len(paths) == 1 else Path(folder)


def check_path(source: str) -> Path:
    if not os.access(source.replace("\0", ""), os.F_OK):
        raise RefusedError(f"There is no file or folder {source!r}. The downloads are {', '.join(DOWNLOADS)}.")
    return Path(source)


def _fetch(address: str, path: Path, progress: Progress) -> None:
    try:
        with requests.get(address, stream=True, timeout=TIMEOUT_SECONDS) as response, path.open("wb") as file:
            response.raise_for_status()
            size = whole_number(response.headers.get("Content-Length", "")) or 0
            for piece in response.iter_content(PIECE):
                file.write(piece)
                if file.tell() > MOST_BYTES:
                    raise RefusedError(f"{path.name} is over the limit of {MOST_BYTES >> 30} GB.")
                progress(f"Downloading {path.name}", file.tell(), max(size, file.tell()))
    except requests.HTTPError as error:
        raise RefusedError(
            f"Could not download {path.name}: the server answered {error.response.status_code}."
        ) from None
    except OSError as error:
        cause = type(error).__name__ if isinstance(error, requests.RequestException) else error.strerror
        raise RefusedError(f"Could not download {path.name} ({cause}). Try again, or load it from a path.") from None
