"""Lists and the watchlist. A list is known by its name, and new films go after those that it has."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Exists, F, Max, OuterRef, Subquery
from django.utils import timezone

from filmtrust.core.bulk import insert_rows, stored
from filmtrust.imports.models import Effect, Import, Status
from filmtrust.imports.writing.terms import Records, is_private
from filmtrust.ratings.models import FilmList, ListItem


def write(job: Import, records: Records) -> list[Effect | None]:
    numbers = {place.list_number for _, record in records for place in record.places}
    if not numbers:
        return [None] * len(records)
    lists = make_lists(job, numbers)
    items = ListItem.objects.filter(film_list__in=lists.values())
    taken = set(items.filter(film__in=[film for film, _ in records]).values_list("film_list", "film"))
    leaving = Import.objects.filter(member=job.member_id, status=Status.UNDOING).values_list("source", flat=True)
    ends = dict(items.exclude(source__in=[job.source_id, *leaving]).values_list("film_list").annotate(Max("position")))
    rows, filled, now = [], set(), timezone.now()
    effects: list[Effect | None] = [None] * len(records)
    for at, (film, record) in enumerate(records):
        for place in record.places:
            if ((pk := lists[place.list_number]), film) not in taken:
                taken.add((pk, film))
                filled.add(place.list_number)
                added_at = place.at or job.history.lists[place.list_number].at or now
                rows.append((pk, film, ends.get(pk, -1) + 1 + place.position, place.note, stored(added_at)))
                effects[at] = Effect.ADDED
    insert_rows(
        ListItem, ["film_list_id", "film_id", "position", "note", "added_at"], rows, common={"source_id": job.source_id}
    )
    secret = [lists[number] for number in filled if is_private(job, job.history.lists[number].private)]
    FilmList.objects.filter(pk__in=secret).update(private=True)  # private films must not show in a shared list
    return effects


def make_lists(job: Import, numbers: Collection[int]) -> dict[int, int]:
    """The id of the member's list for each of these lists of the file. Namesakes pair off in order."""
    existing = defaultdict(list)
    owned = FilmList.objects.filter(member=job.member_id).order_by("-pk")
    for pk, name, is_watchlist in owned.values_list("pk", "name", "is_watchlist"):
        existing[None if is_watchlist else name].append(pk)
    ids = {}
    for number, named in enumerate(job.history.lists):
        namesakes = existing[None if named.is_watchlist else named.name]
        if not namesakes and number in numbers:
            created = FilmList.objects.create(
                member_id=job.member_id,
                source_id=job.source_id,
                name=named.name,
                description=named.description,
                is_ranked=named.is_ranked,
                is_watchlist=named.is_watchlist,
                created_at=named.at or timezone.now(),
                private=is_private(job, named.private),
            )
            namesakes.append(created.pk)
        if namesakes:
            ids[number] = namesakes[-1] if named.is_watchlist else namesakes.pop()
    return {number: ids[number] for number in numbers}


def withdraw(job: Import, film_ids: Collection[int]) -> None:
    ListItem.objects.filter(source=job.source_id, film__in=film_ids).delete()


def spare_lists_in_use(job: Import) -> None:
    """A list that has gained films from elsewhere outlives the import that made it, and belongs with them."""
    others = ListItem.objects.filter(film_list=OuterRef("pk")).exclude(source=job.source_id)
    heir = Subquery(others.order_by(F("source").asc(nulls_first=True)).values("source")[:1])
    FilmList.objects.filter(Exists(others), source=job.source_id).update(source=heir)
