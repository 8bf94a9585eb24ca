"""Films that the member is not interested in."""

from collections.abc import Collection

from django.utils import timezone

from filmtrust.core.bulk import insert_rows
from filmtrust.imports.models import Effect, Import
from filmtrust.imports.writing.terms import Records
from filmtrust.recommendations.models import Dismissal


def write(job: Import, records: Records) -> list[Effect | None]:
    new = {film for film, record in records if record.is_dismissed}
    new -= set(Dismissal.objects.filter(member=job.member_id, film__in=new).values_list("film", flat=True))
    common = {"member_id": job.member_id, "source_id": job.source_id, "created_at": timezone.now()}
    insert_rows(Dismissal, ["film_id"], zip(sorted(new)), common=common)
    return [Effect.ADDED if film in new else None for film, _ in records]


def withdraw(job: Import, film_ids: Collection[int]) -> None:
    Dismissal.objects.filter(source=job.source_id, film__in=film_ids).delete()
