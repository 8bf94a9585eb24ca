"""Named lists, their films and their editors."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework.serializers import BooleanField, CharField, DateTimeField, IntegerField

from filmtrust.api.base import View, operation
from filmtrust.api.diary import ReactionsReply
from filmtrust.api.fields import FilmReply, Id, MemberReply, PersonReply, Shape, optional_text
from filmtrust.api.paging import PageQuery, paged
from filmtrust.core.transactions import atomic
from filmtrust.films.selectors import film_or_404
from filmtrust.ratings.lists import selectors, services
from filmtrust.ratings.models import LONGEST_LIST_NAME, LONGEST_NOTE, MOST_ITEMS, FilmList
from filmtrust.social.selectors import reactions_to
from filmtrust.social.services import appoint_editor
from filmtrust.trust.selectors import acquaintances


class ListInput(Shape):
    name = CharField(max_length=LONGEST_LIST_NAME)
    description = optional_text(LONGEST_NOTE)
    is_ranked = BooleanField(required=False)
    private = BooleanField(required=False)


class BareListReply(Shape):
    id = Id()
    owner = MemberReply(source="member")
    name = CharField()
    description = CharField()
    is_ranked = BooleanField()
    private = BooleanField()
    created_at = DateTimeField()


class ListReply(BareListReply):
    size = IntegerField()


class FullListReply(ListReply):
    seen = IntegerField(help_text="How many of its films you have seen.")
    can_edit = BooleanField()
    reactions = ReactionsReply()


class ListForFilmReply(BareListReply):
    note = CharField(source="film_note", allow_null=True, help_text="The film's. Null if the list lacks the film.")


class ItemInput(Shape):
    note = optional_text(LONGEST_NOTE)
    place = IntegerField(min_value=1, max_value=MOST_ITEMS, required=False, help_text="Moves it there, or to the end.")


class ItemReply(Shape):
    film = FilmReply()
    note = CharField()


class ListView(View):
    def visible(self, list_id: int) -> FilmList:
        return get_object_or_404(selectors.visible_lists(self.member), pk=list_id)

    def editable(self, list_id: int) -> FilmList:
        return get_object_or_404(selectors.editable_lists(self.member), pk=list_id)

    def own(self, list_id: int) -> FilmList:
        return get_object_or_404(selectors.visible_lists(self.member), member=self.member, pk=list_id)

    def in_full(self, film_list: FilmList) -> dict[str, Any]:
        return vars(film_list) | {
            "member": film_list.member,
            "size": film_list.items.count(),
            "seen": selectors.count_seen(self.member, film_list),
            "can_edit": selectors.editable_lists(self.member).filter(pk=film_list.pk).exists(),
            "reactions": reactions_to(self.member, [film_list])[0],
        }


class TheirLists(ListView):
    @operation(paged(ListReply), query=PageQuery)
    def get(self, username: str | None = None) -> Any:
        """Lists: yours and those you edit, unless the path names someone"""
        lists = selectors.lists_of(self.member, self.profile(username))
        return self.pager.reply(self.pager.rows(lists.prefetch_related(None)))


class Lists(TheirLists):
    @operation(FullListReply, body=ListInput, status=201)
    def post(self, **given: Any) -> Any:
        """Make a list"""
        return self.in_full(services.create_list(self.member, **given))


class ListsForFilm(View):
    @operation(paged(ListForFilmReply), query=PageQuery)
    def get(self, film_id: int) -> Any:
        """The lists that you can add a film to, and which of them have it"""
        return self.pager.reply(self.pager.rows(selectors.lists_for_film(self.member, film_or_404(film_id))))


class OneList(ListView):
    @operation(FullListReply)
    def get(self, list_id: int) -> Any:
        """A list"""
        return self.in_full(self.visible(list_id))

    @operation(FullListReply, body=ListInput)
    def patch(self, list_id: int, **changes: Any) -> Any:
        """Change a list of yours"""
        film_list = self.own(list_id)
        present = {name: getattr(film_list, name) for name in ("name", "description", "is_ranked", "private")}
        services.edit_list(self.member, film_list, **present | changes)
        return self.in_full(film_list)

    @operation()
    def delete(self, list_id: int) -> None:
        """Delete a list of yours"""
        services.delete_list(self.member, self.own(list_id))


class Items(ListView):
    @operation(paged(ItemReply), query=PageQuery)
    def get(self, list_id: int) -> Any:
        """A list's films, in order"""
        return self.pager.reply(self.pager.rows(selectors.items_of(self.visible(list_id))))


class Item(ListView):
    @operation(ItemReply, body=ItemInput)
    @atomic
    def put(self, list_id: int, film_id: int, note: str | None = None, place: int | None = None) -> Any:
        """Add a film to a list, write its note, or move it"""
        film_list, film = self.editable(list_id), film_or_404(film_id)
        services.add_to_list(self.member, film_list, film)
        if note is not None:
            services.write_note(self.member, film_list, film, note)
        if place:
            services.move_film(self.member, film_list, film, to=place)
        return selectors.items_of(film_list).get(film=film)

    @operation()
    def delete(self, list_id: int, film_id: int) -> None:
        """Take a film off a list"""
        services.remove_from_list(self.member, self.editable(list_id), film_or_404(film_id))


class Editors(ListView):
    @operation(paged(PersonReply), query=PageQuery)
    def get(self, list_id: int) -> Any:
        """A list's editors"""
        film_list = self.visible(list_id)
        is_own = film_list.member == self.member
        editors = selectors.editors_of(film_list) if is_own else selectors.visible_editors(self.member, film_list)
        return self.pager.reply(acquaintances(self.member, self.pager.rows(editors)))


class Editor(ListView):
    @operation()
    def put(self, list_id: int, username: str) -> None:
        """Let a friend edit a list of yours"""
        appoint_editor(self.member, self.own(list_id), self.other(username))

    @operation()
    def delete(self, list_id: int, username: str) -> None:
        """Remove an editor or, with your own name, step down"""
        services.remove_editor(self.member, self.editable(list_id), self.other(username))
