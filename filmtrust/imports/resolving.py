"""Decides what becomes of each record of a file. It writes nothing."""

from collections import Counter, defaultdict
from collections.abc import Sequence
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
    earlier = _earlier(member)
    resolutions = [_evident(record) or earlier.get(key_of(record)) for record in records]
    open_records = [record for record, resolution in zip(records, resolutions, strict=True) if not resolution]
    found = iter(_matched(open_records))
    return [resolution or next(found) for resolution in resolutions]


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
    resolutions = []
    for record, (film, candidates, fit) in zip(records, matches, strict=True):
        has_namesake = not record.film.has_id and len(keys[identity(record.film)] - {""}) > 1
        if film and has_namesake and claims[film] > 1:
            reason = "The file has more than one film of this title and year."
            resolutions.append(Resolution(Outcome.REVIEW, candidates=(film,), reason=reason))
        elif film:
            resolutions.append(Resolution(Outcome.MATCHED, film, is_loose=fit < Fit.OTHER_TITLE))
        elif candidates:
            resolutions.append(Resolution(Outcome.REVIEW, candidates=candidates))
        else:
            resolutions.append(Resolution(Outcome.CREATED, is_apart=has_namesake))
    return resolutions
