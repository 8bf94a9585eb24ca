"""Movie nights."""

from dataclasses import asdict
from functools import partial
from typing import Any

from rest_framework.serializers import BooleanField, CharField, DateField, IntegerField, ListField

from filmtrust.api.base import View, operation
from filmtrust.api.diary import OwnEntryReply, own_entry
from filmtrust.api.fields import Choice, FilmReply, Id, PersonReply, Shape, film_id, search_text, stars
from filmtrust.api.paging import PageQuery, paged
from filmtrust.api.picks import StreamingWishInput, wish_of
from filmtrust.films.selectors import film_or_404
from filmtrust.nights import afterwards, selectors, services, voting
from filmtrust.nights.models import LONGEST_NAME, MOST_GUESTS, Night, Reply
from filmtrust.nights.shortlist import shortlist_at
from filmtrust.trust.selectors import acquaintances


class NightInput(Shape):
    name = CharField(max_length=LONGEST_NAME)
    date = DateField(allow_null=True, required=False)


class NewNightInput(NightInput):
    invitees = ListField(child=CharField(), max_length=MOST_GUESTS, default=list, help_text="Your friends' usernames.")


class FiltersInput(StreamingWishInput):
    allows_rewatches = BooleanField(default=False)


class InvitableQuery(PageQuery):
    q = search_text("Part of a name.")


class AnswerInput(Shape):
    going = BooleanField()


class VoteInput(Shape):
    veto = BooleanField(default=False, help_text="Rules the film out for everyone.")


class ChoiceInput(Shape):
    film = film_id()


class NightLogInput(Shape):
    film = film_id(required=False, help_text="The one that you mean. If the host has changed it, nothing is logged.")
    watched_on = DateField(required=False, help_text="Left out, it is the night's.")
    stars = stars(optional=True)
    is_rewatch = BooleanField(required=False, help_text="Left out, it goes by your diary.")
    private = BooleanField(required=False)


class GuestReply(Shape):
    username = CharField(source="member.username")
    name = CharField()
    reply = Choice(Reply.values)


class NightReply(Shape):
    id = Id(source="night.pk")
    name = CharField(source="night.name")
    date = DateField(source="night.date", allow_null=True)
    host = CharField(source="night.host.username")
    is_over = BooleanField(source="night.is_over")
    going = BooleanField(help_text="False while you are only invited.")
    film = FilmReply(allow_null=True, help_text="What the host chose, once you are going.")
    guests = GuestReply(many=True)


class FiltersReply(Shape):
    genre = CharField()
    decade = IntegerField(allow_null=True)
    runtime = CharField()
    director = CharField()
    streaming = BooleanField(help_text="Whether it is narrowed to streaming services.")
    allows_rewatches = BooleanField()


class OptionReply(Shape):
    film = FilmReply()
    reasons = ListField(child=CharField())
    voters = ListField(child=CharField())
    has_my_vote = BooleanField()


class VetoReply(Shape):
    film = FilmReply()
    mine = BooleanField()


class FullNightReply(NightReply):
    has_blocked = BooleanField(help_text="Whether someone whom you have blocked is going.")
    filters = FiltersReply(allow_null=True)
    shortlist = OptionReply(many=True, help_text="Best first, whatever the votes.")
    ruled_out = VetoReply(many=True)
    working = BooleanField(help_text="Whether a new shortlist is on its way.")


class NightView(View):
    def visible(self, night_id: int) -> Night:
        return selectors.night_or_404(self.member, night_id)

    def hosted(self, night_id: int) -> Night:
        return selectors.hosted_or_404(self.member, night_id)

    def in_full(self, night: Night) -> dict[str, Any]:
        company = selectors.company_at(self.member, night)
        summary = selectors.Summary(night, company.going, company.is_invitation)
        shortlist, wish, filters = shortlist_at(self.member, night, company), summary.wish, None
        if wish is not None:
            filters = asdict(wish) | {"streaming": bool(wish.streaming), "allows_rewatches": night.allows_rewatches}
        return _outline(summary) | {
            "guests": company.people,
            "has_blocked": company.has_blocked,
            "filters": filters,
            "shortlist": shortlist.options,
            "ruled_out": [{"film": film, "mine": mine} for film, mine in shortlist.ruled_out],
            "working": shortlist.is_working,
        }


class Nights(NightView):
    @operation(paged(NightReply), query=PageQuery)
    def get(self) -> Any:
        """Your nights and invitations: those to come, then those that are over"""
        found = self.pager.numbered(partial(selectors.nights_of, self.member))
        return self.pager.reply(list(map(_outline, found)))

    @operation(FullNightReply, body=NewNightInput, status=201)
    def post(self, invitees: list[str], **given: Any) -> Any:
        """Plan a night"""
        return self.in_full(services.create_night(self.member, invitees=list(map(self.other, invitees)), **given))


class OneNight(NightView):
    @operation(FullNightReply)
    def get(self, night_id: int) -> Any:
        """A night, with its shortlist once you are going"""
        return self.in_full(self.visible(night_id))

    @operation(FullNightReply, body=NightInput)
    def patch(self, night_id: int, **changes: Any) -> Any:
        """Rename or move a night that you host"""
        night = self.hosted(night_id)
        present: dict[str, Any] = {"name": night.name, "date": night.date}
        services.edit_night(self.member, night, **present | changes)
        return self.in_full(night)

    @operation()
    def delete(self, night_id: int) -> None:
        """Cancel a night that you host"""
        services.cancel_night(self.member, self.hosted(night_id))


class Filters(NightView):
    @operation(body=FiltersInput)
    def put(self, night_id: int, allows_rewatches: bool, **filters: Any) -> None:
        """Replace the shortlist's filters"""
        night = self.hosted(night_id)
        services.set_filters(self.member, night, wish_of(self.member, **filters), allows_rewatches=allows_rewatches)


class Invitable(NightView):
    @operation(paged(PersonReply), query=InvitableQuery)
    def get(self, night_id: int, q: str) -> Any:
        """The friends whom you could still invite"""
        friends = self.pager.numbered(partial(selectors.invitable, self.member, self.hosted(night_id), q))
        return self.pager.reply(acquaintances(self.member, friends))


class Guest(NightView):
    @operation()
    def put(self, night_id: int, username: str) -> None:
        """Invite a friend"""
        services.invite(self.member, self.hosted(night_id), [self.other(username)])

    @operation()
    def delete(self, night_id: int, username: str) -> None:
        """Remove a guest"""
        services.remove_guest(self.member, self.hosted(night_id), self.other(username))


class Answer(NightView):
    @operation(body=AnswerInput)
    def put(self, night_id: int, going: bool) -> None:
        """Accept an invitation, or decline or leave

        Accepting lets the shortlist use your ratings, diary, watchlist and follows, but nothing private. The other
        guests can then tell which shortlisted films you have seen or want to see.
        """
        (services.accept if going else services.decline)(self.member, self.visible(night_id))


class Vote(NightView):
    @operation(body=VoteInput)
    def put(self, night_id: int, film_id: int, veto: bool) -> None:
        """Vote for a film, or veto it"""
        (voting.veto if veto else voting.vote)(self.member, self.visible(night_id), film_or_404(film_id))

    @operation()
    def delete(self, night_id: int, film_id: int) -> None:
        """Take back your vote or veto"""
        voting.withdraw(self.member, self.visible(night_id), film_or_404(film_id))


class ChosenFilm(NightView):
    @operation(body=ChoiceInput)
    def put(self, night_id: int, film: int) -> None:
        """Settle on a film from the shortlist"""
        voting.settle(self.member, self.hosted(night_id), film_or_404(film))

    @operation()
    def delete(self, night_id: int) -> None:
        """Reopen the vote"""
        voting.reopen(self.member, self.hosted(night_id))


class Log(NightView):
    @operation(OwnEntryReply, body=NightLogInput)
    def post(self, night_id: int, **given: Any) -> Any:
        """Put the night's film in your diary, unless it is there"""
        return own_entry(afterwards.log_night(self.member, self.visible(night_id), **given))


def _outline(summary: selectors.Summary) -> dict[str, Any]:
    return {"night": summary.night, "guests": summary.going, "going": not summary.is_invitation, "film": summary.film}
