from django.db.models import Count, F, Max

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.core.transactions import a_moment_ago, atomic, take_turn
from filmtrust.films.models import Film
from filmtrust.ratings.checks import check_length, check_owner
from filmtrust.ratings.lists.selectors import IN_ORDER
from filmtrust.ratings.models import (
    LONGEST_LIST_NAME,
    LONGEST_NOTE,
    MOST_EDITORS,
    MOST_ITEMS,
    MOST_LISTS,
    FilmList,
    ListEditor,
    ListItem,
)
from filmtrust.trust import services as trust
from filmtrust.trust.selectors import friends


@atomic
def create_list(
    member: Member, *, name: str, description: str = "", is_ranked: bool = False, private: bool = False
) -> FilmList:
    take_turn("lists", member.pk)
    own = FilmList.objects.named().filter(member=member)
    same = own.filter(name=name, description=description, is_ranked=is_ranked, private=private, source=None)
    if twin := same.filter(created_at__gt=a_moment_ago()).first():
        return twin
    if own.count() >= MOST_LISTS:
        raise RefusedError(f"You can have {MOST_LISTS:,} lists at most.")
    film_list = FilmList(member=member)
    edit_list(member, film_list, name=name, description=description, is_ranked=is_ranked, private=private)
    return film_list


def edit_list(
    member: Member, film_list: FilmList, *, name: str, description: str, is_ranked: bool, private: bool
) -> None:
    check_owner(member, film_list)
    if not name.strip():
        raise RefusedError("A list needs a name.")
    check_length(name, LONGEST_LIST_NAME, "A list's name")
    check_length(description, LONGEST_NOTE, "A description")
    film_list.name, film_list.description, film_list.is_ranked = name, description, is_ranked
    film_list.private, film_list.source = private, None
    film_list.save()


def delete_list(member: Member, film_list: FilmList) -> None:
    check_owner(member, film_list)
    film_list.delete()


@atomic
def add_to_list(member: Member, film_list: FilmList, film: Film) -> None:
    """At the end, unless it is there already."""
    _take_in_hand(member, film_list)
    if film_list.items.filter(film=film).exists():
        return
    before = film_list.items.aggregate(count=Count("*"), last=Max("position", default=0))
    if before["count"] >= MOST_ITEMS:
        raise RefusedError(f"A list can hold {MOST_ITEMS:,} films at most.")
    editor = None if member.pk == film_list.member_id else member
    film_list.items.create(film=film, position=before["last"] + 1, added_by=editor)


@atomic
def remove_from_list(member: Member, film_list: FilmList, film: Film) -> None:
    _take_in_hand(member, film_list)
    if item := _item_in_care(member, film_list, film):
        item.delete()


@atomic
def write_note(member: Member, film_list: FilmList, film: Film, note: str) -> None:
    check_length(note, LONGEST_NOTE, "A note")
    _take_in_hand(member, film_list)
    if (item := _item_in_care(member, film_list, film)) is None:
        raise RefusedError("That film is no longer on the list.")
    if member.pk == film_list.member_id:
        item.added_by = None  # the owner's words do not go when an editor deletes their account
    item.note, item.source = note, None
    item.save()


@atomic
def move_film(member: Member, film_list: FilmList, film: Film, *, to: int | None = None, by: int = 0) -> int:
    """Moves a film to a place, counted from 1, or by some places. It stops at either end. Returns its new place."""
    _take_in_hand(member, film_list)
    items = film_list.items.all()
    rows = list(items.order_by(*IN_ORDER).values_list("film", "position", "pk"))
    films, positions = [row[0] for row in rows], [row[1] for row in rows]
    if film.pk not in films:
        raise RefusedError("That film is no longer on the list.")
    if len(set(positions)) < len(positions):
        positions = list(range(1, len(rows) + 1))
        untied = [ListItem(pk=row[2], position=position) for row, position in zip(rows, positions, strict=True)]
        ListItem.objects.bulk_update(untied, ["position"], batch_size=500)
    start = films.index(film.pk)
    end = min(max(start + by if to is None else to - 1, 0), len(rows) - 1)
    passed = items.filter(position__range=sorted((positions[start], positions[end]))).exclude(film=film)
    passed.update(position=F("position") + (1 if end < start else -1))
    items.filter(film=film).update(position=positions[end], source=None)
    return end + 1


@atomic
def add_editor(member: Member, film_list: FilmList, friend: Member) -> None:
    check_owner(member, film_list)
    _take_in_hand(member, film_list)
    if film_list.private or film_list.is_watchlist:
        raise RefusedError("Friends can edit only a list that you share.")
    if not friends(member).filter(pk=friend.pk).exists():
        raise RefusedError("Only people you follow can edit your lists.")
    if film_list.editors.exclude(member=friend).count() >= MOST_EDITORS:
        raise RefusedError(f"A list can have {MOST_EDITORS} editors at most.")
    film_list.editors.get_or_create(member=friend)


def remove_editor(member: Member, film_list: FilmList, editor: Member) -> None:
    """The owner removes an editor, or an editor steps down. What they added stays."""
    if member != editor:
        check_owner(member, film_list)
    film_list.editors.filter(member=editor).delete()


@atomic
def block(member: Member, other: Member) -> None:
    """A block, after which neither edits the other's lists, even if they follow each other again."""
    trust.block(member, other)
    ListEditor.objects.filter(member__in=[member, other], film_list__member__in=[member, other]).delete()


@atomic
def add_to_watchlist(member: Member, film: Film) -> None:
    add_to_list(member, _watchlist(member), film)


def drop_from_watchlist(member: Member, film: Film) -> None:
    ListItem.objects.filter(film_list__member=member, film_list__is_watchlist=True, film=film).delete()


@atomic
def set_watchlist_private(member: Member, private: bool) -> None:
    FilmList.objects.filter(pk=_watchlist(member).pk).update(private=private, source=None)


def _watchlist(member: Member) -> FilmList:
    return FilmList.objects.get_or_create(member=member, is_watchlist=True, defaults={"name": "Watchlist"})[0]


def _take_in_hand(member: Member, film_list: FilmList) -> None:
    """Undoing an import now leaves the list. The write also makes changes to one list take turns."""
    if not FilmList.objects.editable_by(member).filter(pk=film_list.pk).update(source=None):
        raise RefusedError("You cannot change this list.")


def _item_in_care(member: Member, film_list: FilmList, film: Film) -> ListItem | None:
    item = film_list.items.filter(film=film).first()
    if item and not item.is_in_care_of(member):
        raise RefusedError("Only the list's owner can change a film that you did not add.")
    return item
