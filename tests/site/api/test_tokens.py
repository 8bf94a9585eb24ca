import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from filmtrust.accounts.models import MOST_TOKENS, ApiToken
from filmtrust.accounts.services import create_api_token, issue_api_token
from filmtrust.community.membership import set_suspended
from filmtrust.core.errors import RefusedError
from tests.club import Browser, signed_in
from tests.site.api.conftest import Api


def status_with(token):
    return Browser().get("/api/v1/me/", headers={"Authorization": f"Bearer {token}"}).status_code


def test_a_token_is_shown_once_stored_hashed_and_revoked_by_its_owner_alone(browser, owner, boss):
    [secret] = re.findall(r"ft_[\w-]+", browser.post("/settings/tokens/new/", {"name": "My <phone>"}).text)
    token, page = ApiToken.objects.get(), browser.get("/settings/").text
    assert all(text in page for text in ("My &lt;phone&gt;", "never used"))
    assert secret[3:] not in page + str(list(ApiToken.objects.values()))
    assert "already have" in browser.post("/settings/tokens/new/", {"name": "My <phone>"}).text
    assert (status_with(secret), status_with(token.digest), owner.access_grants.exists()) == (200, 401, False)
    assert "last used on" in browser.get("/settings/").text
    signed_in(boss).post(reverse("revoke_token", args=[token.pk]))
    Api(boss).delete(reverse("api:token", args=[token.pk]))
    assert status_with(secret) == 200
    browser.post(reverse("revoke_token", args=[token.pk]))
    assert status_with(secret) == 401


def test_revoking_all_or_suspension_stops_a_token(owner, api, browser):
    set_suspended(owner, True)
    assert status_with(api.token) == 401
    set_suspended(owner, False)
    assert status_with(api.token) == 200
    signed_in(owner).post("/settings/tokens/revoke/")
    assert status_with(api.token) == 401


def test_last_use_is_written_once_an_hour(api, django_assert_num_queries):
    for queries in (2, 1):
        with django_assert_num_queries(queries):
            api.call("GET", "me/")
    ApiToken.objects.update(last_used_at=timezone.now() - timedelta(minutes=61))
    api.call("GET", "me/")
    assert timezone.now() - ApiToken.objects.get().last_used_at < timedelta(minutes=1)


def test_a_token_cannot_make_another_or_hide_an_admins(api, browser, owner, boss):
    issue_api_token(owner, by=boss)
    assert (api.status("POST", "tokens/", name="More"), api.status("POST", "me/access/seen/")) == (403, 403)
    assert api.call("GET", "me/")["has_unseen_access"]
    assert [grant["made_by"] for grant in api.every("me/access/")] == ["boss"]
    made = browser.post("/api/v1/tokens/", {"name": "More"}, content_type="application/json").json()
    assert [token["name"] for token in api.every("tokens/")] == ["More", "Made by boss", "Test 0"]
    assert status_with(made["token"]) == 200
    api.call("DELETE", f"tokens/{made['id']}/")
    assert status_with(made["token"]) == 401


def test_a_session_needs_its_csrf_token(owner):
    browser = Browser(enforce_csrf_checks=True)
    browser.force_login(owner)
    assert browser.post("/api/v1/tokens/", {"name": "x"}, content_type="application/json").status_code == 403


def test_there_is_a_limit(owner):
    for n in range(MOST_TOKENS):
        create_api_token(owner, str(n))
    with pytest.raises(RefusedError, match="limit"):
        create_api_token(owner, "One more")
