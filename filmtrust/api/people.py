"""Profiles, follows, trust and blocks."""

from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework.serializers import BooleanField, CharField, DictField, IntegerField

from filmtrust.accounts.models import Member
from filmtrust.accounts.selectors import named
from filmtrust.api.base import View, operation
from filmtrust.api.fields import Choice, HistogramReply, MemberReply, PersonReply, Shape, search_text
from filmtrust.api.paging import PageQuery, paged
from filmtrust.films.facts import GENRES
from filmtrust.ratings.lists.services import block
from filmtrust.ratings.selectors import histogram
from filmtrust.trust import selectors, services
from filmtrust.trust.levels import DISTRUST, LEVELS


class PeopleQuery(PageQuery):
    q = search_text("Part of a name. A hidden profile is found only by its whole username.")


class FriendsQuery(PageQuery):
    show = Choice([str(circle) for circle in selectors.Circle], default="following")


class ProfileReply(PersonReply):
    bio = CharField(source="member.bio")
    simulated = BooleanField(source="member.is_simulated")
    ratings = HistogramReply()


class LevelInput(Shape):
    level = Choice([*LEVELS, DISTRUST], help_text="-1 is distrust.")
    genre = Choice(GENRES, required=False, help_text="Sets it for this genre alone.")


class RemovalQuery(Shape):
    genre = Choice(GENRES, required=False, help_text="Removes this genre's level alone.")
    keep_follow = BooleanField(default=False)


class TrustReply(Shape):
    username = CharField()
    level = IntegerField()
    stated = BooleanField(help_text="False while the level is the default.")
    following = BooleanField()
    genres = DictField(child=IntegerField())


class People(View):
    @operation(paged(PersonReply), query=PeopleQuery)
    def get(self, q: str) -> Any:
        """Find people"""
        found = self.pager.rows(selectors.find_people(self.member, q))
        return self.pager.reply(selectors.acquaintances(self.member, found))


class Friends(View):
    @operation(paged(PersonReply), query=FriendsQuery)
    def get(self, show: str) -> Any:
        """The people you follow, or another of your circles"""
        member, circle, window = self.member, selectors.Circle(show), self.pager.window
        return self.pager.reply(selectors.acquaintances(member, self.pager.fetch(lambda: circle.of(member)[window])))


class Profile(View):
    @operation(ProfileReply)
    def get(self, username: str) -> Any:
        """A profile"""
        [person] = selectors.acquaintances(self.member, [self.profile(username)])
        return vars(person) | {"name": person.name, "ratings": histogram(self.member, person.member)}


class Following(View):
    @operation(paged(MemberReply), query=PageQuery)
    def get(self, username: str) -> Any:
        """The people someone follows"""
        member, owner, window = self.member, self.profile(username), self.pager.window
        return self.pager.reply(self.pager.fetch(lambda: selectors.followed_by(member, owner)[window]))


class Follow(View):
    @operation()
    def put(self, username: str) -> None:
        """Follow someone"""
        services.follow(self.member, self.other(username))

    @operation()
    def delete(self, username: str) -> None:
        """Stop following someone

        Distrust outlasts the follow. Any other level goes with it.
        """
        services.unfollow(self.member, self.other(username))


class Trust(View):
    @operation(TrustReply)
    def get(self, username: str) -> Any:
        """Your secret level for someone"""
        return self._stance(self.other(username))

    @operation(TrustReply, body=LevelInput)
    def put(self, username: str, level: int, genre: str = "") -> Any:
        """Set your level for someone

        A level from 1 to 10 follows them too.
        """
        other = self.other(username)
        if genre:
            services.set_genre_level(self.member, other, genre, level)
        else:
            services.set_level(self.member, other, level)
        return self._stance(other)

    @operation(query=RemovalQuery)
    def delete(self, username: str, keep_follow: bool, genre: str = "") -> None:
        """Remove your level for someone, and your follow"""
        other = self.other(username)
        if genre:
            services.clear_genre_level(self.member, other, genre)
        else:
            (services.clear_level if keep_follow else services.remove_link)(self.member, other)

    def _stance(self, other: Member) -> dict[str, Any]:
        link = selectors.own_link(self.member, other)
        if link is None:
            raise Http404
        stance = {"level": link.effective_level, "stated": link.level is not None, "following": link.following}
        return {"username": other.username, **stance, "genres": selectors.genre_levels_for(self.member, other)}


class Block(View):
    @operation()
    def put(self, username: str) -> None:
        """Block someone"""
        if not self._blocked(username).exists():
            block(self.member, self.other(username))

    @operation()
    def delete(self, username: str) -> None:
        """Unblock someone"""
        services.unblock(self.member, get_object_or_404(self._blocked(username)))

    def _blocked(self, username: str) -> Any:
        return selectors.blocked(self.member) & named(username)
