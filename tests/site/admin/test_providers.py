import html
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from allauth.socialaccount.models import SocialAccount, SocialApp, SocialToken

from filmtrust.accounts.models import Invitation, Member
from filmtrust.accounts.services import invite, withdraw_invitation
from filmtrust.community.membership import set_suspended
from filmtrust.trust.selectors import followers, friends
from tests.club import PASSWORD, Browser, change_site, signed_in
from tests.provider import CLIENT_SECRET, Provider, totp
from tests.site.admin.test_two_factor import is_in, turn_on, with_password

PROVIDERS, START, SIGNUP = (
    "/admin/socialaccount/socialapp/",
    "/accounts/oidc/work/login/",
    "/accounts/providers/signup/",
)


@pytest.fixture
def provider(boss):
    with Provider() as server:
        assert signed_in(boss).post(f"{PROVIDERS}add/", server.form).status_code == 302
        yield server


def through(provider, browser, start=START):
    address = html.unescape(re.search(r'url=([^"]+)"', browser.post(start).text)[1])
    assert address.startswith(f"{provider.url}/authorization?")
    return browser.get(provider.approve(dict(parse_qsl(urlsplit(address).query))), follow=True)


def connect(provider, member):
    return through(provider, with_password(member), f"{START}?process=connect")


@pytest.fixture
def ada(provider, visitor):
    """A member with no password, who signed in long ago."""
    change_site(open_to_join=True)
    through(provider, visitor)
    visitor.post(SIGNUP, {"username": "ada"})
    return signed_in(Member.objects.get(username="ada"))


def test_a_provider_is_not_called_until_its_button_is_pressed(provider, boss, visitor):
    assert "Sign in with Work" in visitor.get("/accounts/login/").text
    assert "Continue with Work" in visitor.get(START).text
    assert "/accounts/oidc/work/login/callback/" in signed_in(boss).get(PROVIDERS).text
    assert provider.requests == []
    assert "form-action 'self';" in visitor.post(START)["Content-Security-Policy"] + ";"
    assert visitor.post("/accounts/oidc/other/login/").status_code == 404


def test_its_secret_is_kept_unseen_and_its_address_is_for_good(provider, boss):
    browser, page = signed_in(boss), f"{PROVIDERS}{SocialApp.objects.get().pk}/change/"
    assert CLIENT_SECRET not in browser.get(page).text
    moved = {"name": "Job", "provider_id": "job", "issuer": "http://127.0.0.1:1", "client_id": "new"}
    browser.post(page, moved)
    app = SocialApp.objects.get()
    assert (app.name, app.provider_id, app.secret) == ("Job", "work", CLIENT_SECRET)
    assert app.settings == {"server_url": provider.url}


@pytest.mark.parametrize("wrong", [{}, {"provider_id": "new", "issuer": "http://id.example.org"}])
def test_a_taken_name_or_an_unencrypted_address_is_refused(provider, boss, wrong):
    page = signed_in(boss).post(f"{PROVIDERS}add/", provider.form | wrong).text
    assert ("errorlist" in page, CLIENT_SECRET in page) == (True, False)


def test_a_new_provider_does_not_inherit_a_deleted_namesakes_members(provider, boss, owner, visitor):
    connect(provider, owner)
    signed_in(boss).post(f"{PROVIDERS}{SocialApp.objects.get().pk}/delete/", {"post": "yes"})
    assert not SocialAccount.objects.exists()
    signed_in(boss).post(f"{PROVIDERS}add/", provider.form)
    through(provider, visitor)
    assert not is_in(visitor)


def test_a_closed_site_takes_an_invitation(provider, owner, visitor):
    assert "by invitation" in through(provider, visitor).text
    visitor.post(SIGNUP, {"username": "ada"})
    assert not SocialAccount.objects.exists()

    visitor.get(invite(owner).get_absolute_url())
    assert 'value="ada"' in through(provider, visitor).text
    assert visitor.post(SIGNUP, {"username": "ada", "follow": "on"}).url == "/welcome/"
    assert [one.get().username for one in (friends(owner), followers(owner))] == ["ada", "ada"]
    assert not Invitation.objects.exists()
    assert (Member.objects.get(username="ada").email, SocialToken.objects.count()) == ("", 0)
    through(provider, again := Browser())
    assert is_in(again)


def test_an_invitation_withdrawn_on_the_way_admits_nobody(provider, owner, visitor):
    invitation = invite(owner)
    visitor.get(invitation.get_absolute_url())
    through(provider, visitor)
    withdraw_invitation(owner, invitation.pk)
    assert "by invitation" in visitor.post(SIGNUP, {"username": "ada"}).text


def test_a_matching_email_or_name_opens_no_account(provider, owner, visitor):
    change_site(open_to_join=True)
    Member.objects.filter(pk=owner.pk).update(email="ada@example.org")
    owner.emailaddress_set.create(email="ada@example.org", verified=True)
    provider.person["preferred_username"] = "owner"
    through(provider, visitor)
    for form in ({"username": "ada", "email": "ada@example.org"}, {"username": "OWNER"}, {"username": "sim-ada"}):
        assert "errorlist" in visitor.post(SIGNUP, form).text
    assert (is_in(visitor), SocialAccount.objects.count()) == (False, 0)


def test_an_identity_belongs_to_one_member(provider, owner, stranger):
    assert "ada@example.org" in connect(provider, owner).text
    assert "another member" in connect(provider, stranger).text
    assert SocialAccount.objects.get().user == owner


def test_connecting_takes_more_than_an_old_session(provider, browser):
    assert "Confirm that it is you" in through(provider, browser, f"{START}?process=connect").text
    assert not SocialAccount.objects.exists()
    browser.post("/accounts/reauthenticate/", {"password": PASSWORD})
    assert SocialAccount.objects.exists()


def test_a_provider_gets_past_neither_a_second_factor_nor_a_suspension(provider, owner, visitor):
    connect(provider, owner)
    secret, _ = turn_on(owner)
    assert "Enter your code" in through(provider, visitor).text
    assert not is_in(visitor)
    set_suspended(owner, True)
    visitor.post("/accounts/2fa/authenticate/", {"code": totp(secret, 1)})
    assert not is_in(visitor)
    assert "suspended" in through(provider, Browser()).text


@pytest.mark.parametrize(
    ("signer", "claims"),
    [("forger", {}), (None, {}), *(("own", wrong) for wrong in ({"aud": "x"}, {"iss": "x"}, {"exp": 1}, {"sub": "x"}))],
)
def test_a_bad_id_token_signs_nobody_in(provider, owner, visitor, signer, claims):
    connect(provider, owner)
    provider.signer, provider.claims = signer, claims
    assert "did not work" in through(provider, visitor).text
    assert not is_in(visitor)


def test_a_provider_that_fails_or_an_answer_nobody_asked_for_is_explained(provider, visitor):
    assert "did not work" in visitor.get(f"{START}callback/?code=x&state=x").text
    SocialApp.objects.update(settings={"server_url": f"{provider.url}/nothing"})
    assert "did not work" in visitor.post(START).text


def confirmed(provider, browser, path):
    page = browser.get(path, follow=True).text
    assert "Confirm that it is you" in page
    return through(provider, browser, html.unescape(re.search(r'action="(/accounts/oidc[^"]+)"', page)[1]))


def test_a_member_with_no_password_can_set_one(provider, ada):
    assert "Set a password" in confirmed(provider, ada, "/accounts/password/change/").text
    disconnect = {"account": SocialAccount.objects.get().pk}
    assert "no password" in ada.post("/accounts/providers/", disconnect).text
    ada.post("/accounts/password/set/", {"password1": PASSWORD, "password2": PASSWORD})
    ada.post("/accounts/providers/", disconnect)
    assert not SocialAccount.objects.exists()
    assert is_in(with_password(Member.objects.get(username="ada")))


def test_a_member_with_no_password_can_leave(provider, ada):
    assert "/accounts/leave/" in ada.get("/settings/leave/").text
    assert "reauthenticate" in ada.post("/accounts/leave/", {"username": "ada"}).url
    confirmed(provider, ada, "/accounts/leave/")
    assert "not your username" in ada.post("/accounts/leave/", {"username": "eve"}).text
    ada.post("/accounts/leave/", {"username": "ada"})
    assert (Member.objects.filter(username="ada").count(), SocialAccount.objects.count()) == (0, 0)


def test_a_member_with_a_password_must_type_it_to_leave(owner):
    assert with_password(owner).post("/accounts/leave/", {"username": "owner"}).url == "/settings/leave/"
