import re

import pytest
from django.core.management import call_command

from filmtrust.accounts.second_factor import has_second_factor
from filmtrust.accounts.services import issue_reset_link
from filmtrust.community.roles import set_moderator
from tests.club import PASSWORD, Browser, signed_in
from tests.provider import totp

ACTIVATE, CODE = "/accounts/2fa/totp/activate/", "/accounts/2fa/authenticate/"


def with_password(member, path="/accounts/login/"):
    browser = Browser()
    browser.post(path, {"login": member.username, "password": PASSWORD})
    return browser


def is_in(browser):
    return "_auth_user_id" in browser.session and browser.get("/accounts/2fa/").status_code == 200


def turn_on(member):
    """Returns the key and the recovery codes."""
    browser = with_password(member)
    secret = re.search(r'id="key">(\w+)', browser.get(ACTIVATE).text)[1]
    return secret, re.findall(r"<code>(\d+)", browser.post(ACTIVATE, {"code": totp(secret)}, follow=True).text)


def test_signing_in_takes_a_code_which_works_once(owner):
    secret, _ = turn_on(owner)
    browser, code = with_password(owner), totp(secret, 1)
    assert "Incorrect" in browser.post(CODE, {"code": totp(secret, 5)}).text
    assert browser.post(CODE, {}).status_code == 200
    assert not is_in(browser)
    browser.post(CODE, {"code": code})
    assert is_in(browser)
    assert "Incorrect" in with_password(owner).post(CODE, {"code": code}).text


def test_a_recovery_code_works_once(owner):
    _, codes = turn_on(owner)
    browser = with_password(owner)
    browser.post(CODE, {"code": codes[0]})
    assert "9 recovery codes left" in browser.get("/accounts/2fa/").text
    assert "Incorrect" in with_password(owner).post(CODE, {"code": codes[0]}).text


def test_guessing_is_cut_short(owner):
    _, codes = turn_on(owner)
    browser = with_password(owner)
    for _ in range(5):
        browser.post(CODE, {"code": "1"})
    assert "Too many" in browser.post(CODE, {"code": codes[0]}).text


def test_an_old_session_must_confirm_before_seeing_codes_or_turning_it_off(owner, browser):
    turn_on(owner)
    for path in ("recovery-codes/", "recovery-codes/download/", "totp/deactivate/"):
        assert "Confirm that it is you" in browser.get(f"/accounts/2fa/{path}", follow=True).text
    browser.post("/accounts/reauthenticate/", {"password": PASSWORD})
    browser.post("/accounts/2fa/totp/deactivate/")
    assert not has_second_factor(owner)


def test_the_admin_has_no_door_without_a_code(boss, owner, visitor):
    secret, _ = turn_on(boss)
    set_moderator(owner, True)
    for browser in (visitor, signed_in(owner)):  # Django's own form would serve staff who are signed in
        browser.post("/admin/login/", {"username": "boss", "password": PASSWORD})
        assert browser.session.get("_auth_user_id") != str(boss.pk)
    browser = with_password(boss, visitor.get("/admin/", follow=True).redirect_chain[-1][0])
    assert browser.get("/admin/").status_code == 302
    assert browser.post(CODE, {"code": totp(secret, 1)}).url == "/admin/"


def test_a_reset_link_does_not_get_past_it(owner, boss, visitor):
    turn_on(owner)
    owner.refresh_from_db()
    form = visitor.get(issue_reset_link(owner, by=boss)).url
    assert visitor.post(form, {"password1": "a stolen account", "password2": "a stolen account"}).url == CODE
    assert (is_in(visitor), has_second_factor(owner)) == (False, True)


def clear(staff, member):
    action = {"action": "clear_second_factors", "_selected_action": member.pk}
    signed_in(staff).post("/admin/accounts/member/", action)


@pytest.mark.parametrize("by", ["by boss", "on the server"])
def test_clearing_a_lost_factor_is_shown_to_the_member(owner, boss, by, monkeypatch):
    monkeypatch.setattr("filmtrust.server.management.commands.clear_second_factor.prepare_site", lambda: None)
    turn_on(owner)
    clear(boss, owner) if by == "by boss" else call_command("clear_second_factor", "owner")
    page = with_password(owner).get("/settings/").text
    assert "An admin made a way into your account" in page
    assert f"Removal of two-factor sign-in, made {by}" in page
    assert "owner" in signed_in(boss).get("/admin/accounts/accessgrant/").text


def test_moderators_cannot_clear_one_nor_admins_their_own(owner, boss):
    turn_on(boss)
    set_moderator(owner, True)
    clear(owner, boss)
    clear(boss, boss)
    assert has_second_factor(boss)
