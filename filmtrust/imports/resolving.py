"""Decides what becomes of each record of a file. It writes nothing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from filmtrust.accounts.models import Member
from filmtrust.films.identity import identity
from filmtrust.films.matching import Fit, match
from filmtrust.imports.history import Record
from filmtrust.imports.models import IMPORTED, Item, Outcome


@dataclass(slots=True)
class Resolution:
    outcome: Outcome
    film: int | None = None
    candidates: tuple[int, ...] = ()
    reason: str = ""
    is_loose: bool = False
    is_apart: bool = False


def key_of(record: Record) -> str:
    return f"{identity(record.film)} {record.key}"


def resolve(member: Member, records: Sequence[Record]) -> list[Resolution]:
    """The records must be a whole file, as what one of them matches can put another in doubt."""
    earlier, evident = _earlier(member), [_evident(record) for record in records]
    films = [record for record, resolution in zip(records, evident, strict=True) if not resolution]
    found = (earlier.get(key_of(record), fresh) for record, fresh in zip(films, _matched(films), strict=True))
    return [resolution or next(found) for resolution in evident]


def _evident(record: Record) -> Resolution | None:
    if record.error:
        return Resolution(Outcome.ERROR, reason=record.error)
    return Resolution(Outcome.SKIPPED, reason=record.skipped) if record.skipped else None


def _earlier(member: Member) -> dict[str, Resolution]:
    """What the member's other imports made of the same films. A changed catalogue must not split them in two."""
    items = Item.objects.filter(of__member=member).order_by("is_settled", "pk")
    imported = items.filter(outcome__in=IMPORTED, film__isnull=False).exclude(effect="")
    left_out = items.filter(outcome=Outcome.SKIPPED, is_settled=True)
    rows = (imported | left_out).values_list("key", "film", "reason", "is_loose")
    return {
        key: Resolution(Outcome.MATCHED if film else Outcome.SKIPPED, film, reason=reason, is_loose=is_loose)
        for key, film, reason, is_loose in rows
    }


def _matched(records: Sequence[Record]) -> list[Resolution]:
    matches = match([record.film for record in records])
    keys = defaultdict(set)
    for record in records:
        keys[identity(record.film)].add(record.key)
    claims = Counter(found.film for found in matches)
    rivals: dict[int | None, dict[object, Fit]] = defaultdict(dict)
    for record, found in zip(records, matches, strict=True):
        if found.film and (name := _name(record)):
            rivals[found.film][name] = found.fit
    resolutions = []
    for record, (film, candidates, fit) in zip(records, matches, strict=True):
        has_namesake = not record.film.has_id and len(keys[identity(record.film)] - {""}) > 1
        if film and has_namesake and claims[film] > 1:
            reason = "The file has more than one film of this title and year."
            resolutions.append(Resolution(Outcome.REVIEW, candidates=(film,), reason=reason))
        elif film and _is_outdone(record, fit, rivals[film]):
            reason = "Another film in the file fits this one at least as well."
            resolutions.append(Resolution(Outcome.REVIEW, candidates=(film,), reason=reason))
        elif film:
            resolutions.append(Resolution(Outcome.MATCHED, film, is_loose=fit < Fit.OTHER_TITLE))
        elif candidates:
            resolutions.append(Resolution(Outcome.REVIEW, candidates=candidates))
        else:
            resolutions.append(Resolution(Outcome.CREATED, is_apart=has_namesake))
    return resolutions


def _name(record: Record) -> object:
    """Where two records have one each, and they differ, the file says that they are two films."""
    return record.film.imdb_id or record.key


def _is_outdone(record: Record, fit: Fit, rivals: Mapping[object, Fit]) -> bool:
    name = _name(record)
    return bool(name) and fit < Fit.BY_ID and any(its >= fit for other, its in rivals.items() if other != name)
