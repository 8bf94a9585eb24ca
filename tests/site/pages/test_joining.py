import re

import pytest
from django.utils import timezone

from filmtrust.accounts.models import Invitation, Member
from filmtrust.accounts.services import invite
from filmtrust.community.membership import admit, setup_token
from filmtrust.core.errors import RefusedError
from filmtrust.trust.selectors import followers, friends
from tests.club import PASSWORD, Browser, change_site, signed_in

NEW_PASSWORD = "another long phrase"


def join(browser, username="newcomer", **extra):
    return browser.post("/accounts/signup/", {"username": username, "password1": PASSWORD, **extra})


def choose_password(link):
    browser = Browser()
    page = browser.get(link, follow=True)
    return browser.post(page.request["PATH_INFO"], {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})


def test_the_setup_link_makes_one_admin(visitor):
    link = f"/setup/{setup_token()}/"
    assert visitor.get("/setup/guess/").status_code == 404
    assert "too short" in visitor.post(link, {"username": "first", "password": "abc"}).text
    assert visitor.post(link, {"username": "first", "password": PASSWORD}).url == "/welcome/"
    assert visitor.get("/admin/").status_code == 200
    again = Browser().post(link, {"username": "second", "password": PASSWORD})
    assert (again.status_code, "already set up" in again.text) == (404, True)
    assert Member.objects.count() == 1


@pytest.mark.parametrize("offered", [True, False])
@pytest.mark.parametrize("accepted", [True, False])
def test_an_invitation_offers_the_friendship_both_ways(owner, browser, visitor, offered, accepted):
    page = browser.post("/invitations/", {"follow_invitee": "on"} if offered else {}, follow=True)
    link = re.search(r'value="(http\S+/join/\S+)"', page.text)[1]
    assert "The Owner invited you" in visitor.get(link, follow=True).text
    assert join(visitor, **({"follow": "on"} if accepted else {})).url == "/welcome/"
    assert (friends(owner).exists(), followers(owner).exists()) == (offered, accepted)
    assert Browser().get(link).status_code == 404


def test_two_people_cannot_share_an_invitation(owner):
    invitation = invite(owner)
    admit(Member(username="first"), invitation)
    with pytest.raises(RefusedError, match="has been used"):
        admit(Member(username="second"), invitation)


def test_an_expired_or_withdrawn_invitation_is_dead(owner, browser, stranger, visitor):
    old, withdrawn = invite(owner), invite(owner)
    Invitation.objects.filter(pk=old.pk).update(expires_at=timezone.now())
    signed_in(stranger).post(f"/invitations/{withdrawn.pk}/withdraw/")
    assert visitor.get(withdrawn.get_absolute_url()).status_code == 302
    browser.post(f"/invitations/{withdrawn.pk}/withdraw/")
    assert [visitor.get(one.get_absolute_url()).status_code for one in (old, withdrawn)] == [404, 404]
    assert "by invitation" in join(visitor).text


@pytest.mark.parametrize("username", ["OWNER", "member-1", "Sim-owl", "a/b", "two words"])
def test_taken_reserved_and_awkward_usernames_are_refused(owner, visitor, username):
    change_site(open_to_join=True)
    assert "errorlist" in join(visitor, username).text
    assert Member.objects.count() == 1


def test_signing_in_and_out(owner, visitor):
    assert "not correct" in visitor.post("/accounts/login/", {"login": "owner", "password": "wrong"}).text
    assert visitor.post("/accounts/login/", {"login": "Owner", "password": PASSWORD}).url == "/"
    visitor.post("/accounts/logout/")
    assert visitor.get("/").status_code == 302


def test_without_mail_an_admins_link_resets_a_password_once_and_the_member_is_told(owner, boss, visitor):
    assert "Ask an admin" in visitor.get("/accounts/password/reset/").text
    page = signed_in(boss).post("/admin/accounts/member/", {"action": "make_reset_links", "_selected_action": owner.pk})
    link = re.search(r"<code>(.+)</code>", page.text)[1]
    assert choose_password(link).status_code == 302
    assert "invalid" in Browser().get(link, follow=True).text
    page = visitor.post("/accounts/login/", {"login": "owner", "password": NEW_PASSWORD}, follow=True)
    assert "An admin made a way into your account" in page.text
    visitor.post("/settings/access/seen/")
    page = visitor.get("/settings/")
    assert "Password reset link, made by boss" in page.text
    assert "An admin made a way" not in page.text


def test_with_mail_a_member_resets_their_own_password(owner, visitor, settings, mailoutbox):
    settings.MAIL_IS_SET_UP = True
    Member.objects.update(email="owner@example.org")
    visitor.post("/accounts/password/reset/", {"email": "owner@example.org"})
    choose_password(re.search(r"http\S+/key/\S+", mailoutbox[0].body)[0])
    assert Member.objects.get().check_password(NEW_PASSWORD)


def test_an_admin_cannot_have_a_members_reset_link_mailed_to_them(owner, boss, visitor, settings, mailoutbox):
    settings.MAIL_IS_SET_UP = True
    address = {"user": owner.pk, "email": "boss@example.org", "verified": "on"}
    signed_in(boss).post("/admin/account/emailaddress/add/", address)
    signed_in(boss).post(f"/admin/accounts/member/{owner.pk}/change/", address)
    visitor.post("/accounts/password/reset/", address)
    assert mailoutbox == []


def test_a_member_who_was_signed_out_comes_back_to_the_page_they_were_on(owner, film, visitor):
    page, action = "http://testserver/welcome/", f"/films/{film.pk}/rate/"
    sign_in = visitor.post(action, {"stars": 3}, headers={"Referer": page}).url
    assert visitor.post(action, headers={"Referer": page, "HX-Request": "true"})["HX-Redirect"] == sign_in
    assert visitor.post(sign_in, {"login": "owner", "password": PASSWORD}).url == page


def test_an_inviter_is_told_when_a_link_would_not_open_elsewhere(owner, browser, settings):
    link = invite(owner).get_absolute_url()
    assert "only on this computer" in browser.get("/invitations/").text
    settings.SITE_URL = "https://films.example.org"
    page = browser.get("/invitations/").text
    assert (settings.SITE_URL + link in page, "only on this computer" in page) == (True, False)


def test_changing_a_password_signs_out_everywhere_else(owner, browser):
    elsewhere = signed_in(owner)
    form = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    assert browser.post("/accounts/password/change/", form).url == "/settings/"
    assert [one.get("/settings/").status_code for one in (browser, elsewhere)] == [200, 302]
