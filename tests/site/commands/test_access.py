import pytest
from django.core.management import CommandError, call_command

from filmtrust.accounts.selectors import live_token


def test_api_token_prints_the_token_alone_and_the_member_is_told(owner, browser, capsys):
    call_command("api_token", "Owner")
    assert live_token(capsys.readouterr().out.removesuffix("\n")).member == owner
    assert "API token, made on the server" in browser.get("/settings/").text


def test_reset_link_opens_the_form(owner, visitor, capsys):
    call_command("reset_link", "owner")
    assert 'name="password1"' in visitor.get(capsys.readouterr().out.strip(), follow=True).text


def test_an_unknown_member_is_named(site):
    with pytest.raises(CommandError, match="no member named 'ghost'"):
        call_command("api_token", "ghost")
