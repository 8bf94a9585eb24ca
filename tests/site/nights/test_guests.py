from datetime import date, timedelta

import pytest
from django.utils import timezone

from filmtrust.community.membership import delete_member, set_suspended
from filmtrust.core.errors import RefusedError
from filmtrust.films.browsing import Wish
from filmtrust.nights import services, voting
from filmtrust.nights.models import MOST_GUESTS, MOST_OPEN_NIGHTS, Guest, Night, SentInvitation
from filmtrust.nights.selectors import nights_of
from filmtrust.ratings.services import rate
from filmtrust.trust.services import block, follow, unfollow
from tests.club import new_member, set_visibility, signed_in
from tests.site.nights.party import draw, look, night_of, pages_seen, titles, url


def told(member):
    return list(member.notifications.order_by("pk").values_list("text", flat=True))


def test_an_invitee_sees_no_shortlist_and_shapes_none_until_they_accept(owner, friend, film, browser):
    rate(friend, film, 4)
    browser.post("/nights/new/", {"name": "<b>Friday</b>", "invitees": ["friend"]})
    night, theirs = Night.objects.get(), signed_in(friend)
    assert titles(night) == ["Harbour Lights"]
    page = theirs.get(url("night", night)).text
    assert "What accepting shares" in page
    assert "Harbour" not in page
    assert "<b>Friday" not in page
    with pytest.raises(RefusedError, match="Accept"):
        voting.vote(friend, night, film)

    theirs.post(url("reply_to_night", night), {"reply": "yes"})
    assert titles(night) == []


def test_only_guests_find_a_night_and_only_the_host_runs_it(owner, friend, stranger, boss, film):
    night = night_of(owner, friend)
    for outsider in map(signed_in, (stranger, boss)):
        assert outsider.get(url("night", night)).status_code == 404
        for path in (url("reply_to_night", night), url("log_night", night), url("night_film", night, film.pk)):
            assert outsider.post(path, {"reply": "yes", "do": "vote"}).status_code == 404
    for name in ("edit_night", "cancel_night", "change_night_guest", "night_filters", "reopen_night", "night_guests"):
        assert signed_in(friend).post(url(name, night)).status_code == 404
    with pytest.raises(RefusedError, match="Only the host"):
        voting.settle(friend, night, film)
    with pytest.raises(RefusedError, match="Only the host"):
        services.set_filters(friend, night, Wish(), allows_rewatches=True)
    with pytest.raises(RefusedError, match="not invited"):
        services.accept(stranger, night)
    with pytest.raises(RefusedError, match="people you follow"):
        services.invite(owner, night, [stranger])
    with pytest.raises(RefusedError, match="cancel the night"):
        services.decline(owner, night)


def test_limits(owner):
    crowd = [new_member(f"guest{n}") for n in range(MOST_GUESTS)]
    for guest in crowd:
        follow(owner, guest)
    night = services.create_night(owner, name="Full", invitees=crowd[1:])
    with pytest.raises(RefusedError, match="20 people at most"):
        services.invite(owner, night, crowd[:1])
    services.decline(crowd[1], night)
    services.invite(owner, night, crowd[:1])
    Night.objects.bulk_create(Night(host=owner, name="More") for _ in range(MOST_OPEN_NIGHTS - 1))
    with pytest.raises(RefusedError, match="20 nights at once"):
        services.create_night(owner, name="Too many")


@pytest.mark.parametrize(
    "part",
    [
        lambda host, guest, night: services.decline(guest, night),
        lambda host, guest, night: services.remove_guest(host, night, guest),
        lambda host, guest, night: block(guest, host),
        lambda host, guest, night: block(host, guest),
        lambda host, guest, night: set_suspended(guest, True),
        lambda host, guest, night: delete_member(guest),
    ],
    ids=["leaves", "is removed", "blocks the host", "is blocked", "is suspended", "is deleted"],
)
def test_a_guest_who_goes_takes_their_vote_and_taste_at_once(owner, friend, film, part):
    night = night_of(owner, friend)
    voting.vote(friend, night, film)
    part(owner, friend, night)
    assert look(owner, night).options == []
    draw()
    assert [option.voters for option in look(owner, night).options] == [[]]
    assert friend.pk is None or not Night.objects.visible_to(friend).exists()


@pytest.mark.parametrize("end", [lambda host: set_suspended(host, True), delete_member])
def test_a_night_goes_with_its_host(owner, friend, end):
    night, theirs = night_of(owner, friend), signed_in(friend)
    end(owner)
    assert theirs.get(url("night", night)).status_code == 404
    assert theirs.htmx(url("night", night))["HX-Redirect"] == "/nights/"


def test_unfollowing_ends_an_invitation_but_not_an_acceptance(owner, friend, stranger):
    night = night_of(owner, friend)
    follow(owner, stranger)
    services.invite(owner, night, [stranger])
    assert "stranger" not in pages_seen(friend, night)[1]
    for guest in (friend, stranger):
        unfollow(owner, guest)
    assert [Night.objects.visible_to(guest).exists() for guest in (friend, stranger)] == [True, False]


def test_a_block_between_guests_hides_each_from_the_other_and_nothing_from_the_host(owner, friend, stranger, film):
    night = night_of(owner, friend, stranger)
    voting.vote(friend, night, film)
    before = pages_seen(owner, night)
    block(friend, stranger)
    assert pages_seen(owner, night) == before
    assert look(stranger, night).options[0].voters == []
    listed, blocked_sees, _ = pages_seen(stranger, night)
    assert "2&nbsp;going" in listed
    assert "2 going" in blocked_sees
    assert "/people/friend/" not in blocked_sees
    assert "you have blocked" not in blocked_sees
    blocker_sees = pages_seen(friend, night)[1]
    assert "Someone you have blocked is going" in blocker_sees
    assert "stranger" not in blocker_sees


def test_a_hidden_profile_goes_by_its_username(owner, friend):
    shy = new_member("shy", display_name="Real Name")
    set_visibility(shy, "friends")
    pages = "".join(pages_seen(friend, night_of(owner, friend, shy)))
    assert "shy" in pages
    assert "Real Name" not in pages


def test_guests_are_told_what_matters_and_untold_what_is_taken_back(owner, friend, stranger, film, browser):
    night = night_of(owner, friend)
    follow(owner, stranger)
    browser.post(url("change_night_guest", night), {"invite": "stranger"})
    browser.post(url("edit_night", night), {"name": "Friday", "date": "2100-01-01"})
    voting.settle(owner, night, film)
    invitation = "invited you to a movie night, “Friday”"
    assert told(owner) == ["said yes to “Friday”"]
    assert told(friend) == [invitation, "moved “Friday” to Friday 1 January", "chose Harbour Lights for “Friday”"]
    assert told(stranger) == [invitation]
    browser.post(url("cancel_night", night))
    assert (told(owner), told(friend), told(stranger)) == ([], ["cancelled “Friday”"], [])
    assert not Guest.objects.exists()


def test_nights_run_from_the_next_to_the_undated_and_then_back_in_time(owner):
    days = [date(2100, 1, 1), date(2100, 2, 1), None, date(2020, 2, 1), date(2020, 1, 1)]
    for at in (2, 4, 1, 3, 0):
        services.create_night(owner, name="A night", date=days[at])
    assert [summary.night.date for summary in nights_of(owner, 1, 10).items] == days


def test_inviting_again_and_again_is_refused_until_the_next_day(owner, friend, stranger):
    for _ in range(3):
        services.cancel_night(owner, services.create_night(owner, name="Again", invitees=[friend]))
    night = services.create_night(owner, name="Again")
    with pytest.raises(RefusedError, match="same person 3 times a day"):
        services.invite(owner, night, [friend])
    assert told(friend) == []
    follow(owner, stranger)
    services.invite(owner, night, [stranger])
    SentInvitation.objects.update(created_at=timezone.now() - timedelta(hours=25))
    services.invite(owner, night, [friend])
    assert SentInvitation.objects.count() == 1


def test_a_host_sends_only_so_many_invitations_a_day(owner, friend, stranger):
    follow(owner, stranger)
    SentInvitation.objects.bulk_create(SentInvitation(host=owner, invitee=owner) for _ in range(99))
    with pytest.raises(RefusedError, match="100 invitations"):
        services.create_night(owner, name="Big", invitees=[friend, stranger])
    assert not Night.objects.exists()
    services.create_night(owner, name="Small", invitees=[friend])


def test_no_verdict_is_shown_before_the_first_shortlist_is_drawn_up(owner, film):
    night = services.create_night(owner, name="Friday")
    night.candidates.create(film=film, position=0)
    assert (look(owner, night).options, look(owner, night).is_working) == ([], True)
