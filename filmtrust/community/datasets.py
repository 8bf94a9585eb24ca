"""Loads a research data set as members of the site."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial

import numpy as np
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import transaction
from django.utils import timezone

from filmtrust.accounts.models import Member, Visibility
from filmtrust.accounts.usernames import DATASET_PREFIX
from filmtrust.core.bulk import copy_rows, indexed_afterwards, insert_rows, overwriting
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Source
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film
from filmtrust.films.recording import create_films
from filmtrust.ratings.averages import forget_tallies
from filmtrust.ratings.models import STARS, Rating
from filmtrust.recommendations.services import request_build
from filmtrust.trust.levels import DEFAULT_LEVEL, DISTRUST, band
from filmtrust.trust.models import Link
from recommender import Dataset
from recommender.arrays import Floats, Ints, row_numbers

LONGEST_ID = 140
_UNSTATED = 0
_UNLESS_RETYPED = "WHERE old.source_id = excluded.source_id"


@dataclass(frozen=True)
class Loaded:
    members: int
    films: int
    ratings: int
    links: int


@transaction.atomic
def load_dataset(data: Dataset, *, rescale: bool = False) -> Loaded:
    """Loading again updates what the data set brought before, but nothing that has since been changed on the site."""
    stars, levels = _stars(data, rescale), _levels(data)
    _check_ids(data)
    source = Source.objects.get_or_create(kind=Source.Kind.DATASET)[0]
    members, films = _member_ids(data, source), _film_ids(data, source)
    origin, now = {"source_id": source.pk}, timezone.now()
    with _storing(Rating, "member_id, film_id", ["stars"]) as store:
        rows = _rows(members[row_numbers(data.ratings)], films[data.ratings.indices], stars)
        store(["member_id", "film_id", "stars"], rows, common={"private": False, "rated_at": now, **origin})
    trusters, trusted = members[row_numbers(data.links)], members[data.links.indices]
    with _storing(Link, "truster_id, trusted_id", _stance(_UNSTATED)) as store:
        for level in np.unique(levels).tolist():
            rows = _rows(trusters[levels == level], trusted[levels == level])
            store(["truster_id", "trusted_id"], rows, common={**_stance(level), "created_at": now, **origin})
    forget_tallies()
    request_build()
    return Loaded(len(members), len(films), data.ratings.nnz, data.links.nnz)


@contextmanager
def _storing(model: type[Rating | Link], key: str, updated: Iterable[str]) -> Iterator[Callable[..., object]]:
    """A table's first rows can clash with nothing, and go in by the fastest way."""
    if model.objects.exists():
        yield partial(insert_rows, model, on_conflict=f"{overwriting(key, updated)} {_UNLESS_RETYPED}")
    else:
        with indexed_afterwards(model):
            yield partial(copy_rows, model)


def _rows(*columns: Ints | Floats) -> Iterator[tuple[float, ...]]:
    return zip(*(column.tolist() for column in columns), strict=True)


def _stars(data: Dataset, rescale: bool) -> Floats:
    """Ratings to the nearest half star. Rescaling maps the ends of the data's scale to the ends of ours."""
    (low, high), stars = data.scale, data.ratings.data
    if rescale:
        stars = np.interp(stars, (low, high), (STARS[0], STARS[-1]))
    elif low < STARS[0] or high > STARS[-1]:
        raise RefusedError(f"Ratings run from {low:g} to {high:g}, outside 0.5-5. Give their scale: --scale LOW HIGH.")
    halves: Floats = np.floor(stars * 2 + 0.5) / 2
    return halves


def _levels(data: Dataset) -> Ints:
    """Each link's level. Trust is on 0-1 if no value exceeds 1, and states no level if it is the same throughout."""
    values = data.links.data
    top = values.max(initial=0)
    if top > 10:
        raise RefusedError(f"Trust runs up to {top:g}. It must be on 0-1 or 1-10, with negative values for distrust.")
    levels = np.clip(np.floor(values * (10 if top <= 1 else 1) + 0.5), 1, 10).astype(int)
    return np.where(values < 0, DISTRUST, np.where(data.states_levels | (values == 0), levels, _UNSTATED))


def _stance(level: int) -> dict[str, int | None]:
    """The links are public already, so their shared copy is not blurred."""
    return {
        "following": level != DISTRUST,
        "level": level or None,
        "shared_level": band(level) if level == DISTRUST else level or DEFAULT_LEVEL,
        "is_evidence": level == _UNSTATED,
    }


def _check_ids(data: Dataset) -> None:
    for name in map(str, (*data.members.ids, *data.films.ids)):
        if len(name) > LONGEST_ID:
            raise RefusedError(f"The id {name[:30]!r}… is longer than {LONGEST_ID} characters.")
    for name in map(str, data.members.ids):
        if "/" in name or not name.isprintable():
            raise RefusedError(f"The user id {name!r} cannot be part of a username: it holds a slash or a line break.")


def _member_ids(data: Dataset, source: Source) -> Ints:
    usernames = [f"{DATASET_PREFIX}{name}" for name in data.members.ids]
    defaults = {
        "password": UNUSABLE_PASSWORD_PREFIX,
        "date_joined": timezone.now(),
        "visibility": Visibility.MEMBERS.value,
        "source_id": source.pk,
    }
    defaults |= dict.fromkeys(["email", "display_name", "search_key", "bio"], "")
    defaults |= dict.fromkeys(["is_staff", "is_superuser", "has_unseen_access", "network_only"], False)
    defaults |= dict.fromkeys(["is_active", "in_anonymised_research", "in_pseudonymised_research"], True)
    insert_rows(Member, ["username"], zip(usernames), common=defaults)
    ids = dict(Member.objects.filter(source=source).values_list("username", "pk"))
    if clash := next((name for name in usernames if name not in ids), None):
        raise RefusedError(f"The username {clash!r} is taken, perhaps by an id that differs only in letter case.")
    return np.array([ids[name] for name in usernames])


def _film_ids(data: Dataset, source: Source) -> Ints:
    known = dict(Film.objects.filter(source=source).values_list("source_key", "pk"))
    new = [key for key in data.films.ids if key not in known]
    known |= zip(new, create_films([Facts(f"Item {key}") for key in new], source, keys=new), strict=True)
    return np.array([known[key] for key in data.films.ids])
