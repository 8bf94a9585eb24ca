"""Named lists, their films and their editors."""

from typing import Any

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
        return selectors.list_or_404(self.member, list_id)

    def editable(self, list_id: int) -> FilmList:
        return selectors.editable_or_404(self.member, list_id)

    def own(self, list_id: int) -> FilmList:
        return selectors.own_list_or_404(self.member, list_id)

    def in_full(self, film_list: FilmList) -> dict[str, Any]:
        return vars(film_list) | {
            "member": film_list.member,
            **selectors.overview(self.member, film_list)._asdict(),
            "reactions": reactions_to(self.member, [film_list])[0],
        }


class TheirLists(ListView):
    @operation(paged(ListReply), query=PageQuery)
    def get(self, username: str | None = None) -> Any:
        """Lists: yours and those you edit, unless the path names someone"""
        member, owner, window = self.member, self.profile(username), self.pager.window
        return self.pager.reply(
            self.pager.fetch(lambda: selectors.with_size(selectors.lists_of(member, owner))[window])
        )


class Lists(TheirLists):
    @operation(FullListReply, body=ListInput, status=201)
    def post(self, **given: Any) -> Any:
        """Make a list"""
        return self.in_full(services.create_list(self.member, **given))


class ListsForFilm(View):
    @operation(paged(ListForFilmReply), query=PageQuery)
    def get(self, film_id: int) -> Any:
        """The lists that you can add a film to, and which of them have it"""
        member, film, window = self.member, film_or_404(film_id), self.pager.window
        return self.pager.reply(self.pager.fetch(lambda: selectors.lists_for_film(member, film)[window]))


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
        film_list, window = self.visible(list_id), self.pager.window
        return self.pager.reply(self.pager.fetch(lambda: selectors.items_of(film_list)[window]))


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
        member, film_list, window = self.member, self.visible(list_id), self.pager.window
        if (owner := film_list.member) == member:
            editors = self.pager.fetch(lambda: selectors.editors_of(owner, film_list)[window])
        else:
            editors = self.pager.fetch(lambda: selectors.visible_editors(member, owner, film_list)[window])
        return self.pager.reply(acquaintances(member, editors))


class Editor(ListView):
    @operation()
    def put(self, list_id: int, username: str) -> None:
        """Let a friend edit a list of yours"""
        appoint_editor(self.member, self.own(list_id), self.other(username))

    @operation()
    def delete(self, list_id: int, username: str) -> None:
        """Remove an editor or, with your own name, step down"""
        services.remove_editor(self.member, self.editable(list_id), self.other(username))
