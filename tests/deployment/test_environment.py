import runpy
import socket

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import ConnectionHandler

from filmtrust import environment
from filmtrust.core.errors import RefusedError
from filmtrust.server import preparation
from tests.live.site import MANAGE, LiveSite


def read_settings(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    runpy.run_path(MANAGE.parent / "filmtrust/api/settings.py")
    return runpy.run_path(MANAGE.parent / "filmtrust/settings.py")


def test_the_secret_is_made_once_and_kept_from_other_users(tmp_path):
    assert environment.secret_key(tmp_path) == environment.secret_key(tmp_path) != ""
    assert [(path.name, path.stat().st_mode & 0o077) for path in tmp_path.iterdir()] == [("secret_key", 0)]


def test_machines_that_share_stored_files_share_a_generated_key(monkeypatch, tmp_path):
    monkeypatch.setenv("FILMTRUST_STORAGE_DIR", str(tmp_path))
    one, other = (read_settings(monkeypatch, FILMTRUST_DATA_DIR=str(tmp_path / name)) for name in "ab")
    assert (one["SECRET_KEY"], one["STORAGES"]) == (other["SECRET_KEY"], other["STORAGES"])


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("FILMTRUST_SITE_URL", "films.example.org", "https://films.example.org"),
        ("FILMTRUST_SITE_URL", "https://example.org/films", "no path"),
        ("FILMTRUST_SITE_URL", "https://", "https://films.example.org"),
        ("FILMTRUST_SITE_URL", "https://example.org:99999", "https://films.example.org"),
        ("FILMTRUST_SITE_URL", "https://me:hunter2@example.org", "https://films.example.org"),
        ("FILMTRUST_SITE_URL", "https://[::1", "https://films.example.org"),
        ("DATABASE_URL", "mysql://user:hunter2@localhost/db", "postgres://"),
        ("DATABASE_URL", "postgres://user:hunter2/x@localhost/db", "percent-encoded"),
        ("DATABASE_URL", "postgres://user:12#hunter2@localhost/db", "percent-encoded"),
        ("DATABASE_URL", "postgres://user:hunter2@localhost", "database's name"),
        ("REDIS_URL", "redis://:hunter2@localhost:port/0", "6379"),
        ("REDIS_URL", "redis://:hunter2@localhost/films", "number"),
        ("EMAIL_URL", "smtp://me:hunter2@localhost:mail", "587"),
        ("FILMTRUST_FROM_EMAIL", "club", "club@example.org"),
        ("FILMTRUST_SECRET_KEY", "hunter2", "openssl rand"),
        ("FILMTRUST_SECRET_KEY", "x" * 60, "openssl rand"),
        ("FILMTRUST_SECRET_KEY", "change-me-to-a-long-random-string-before-going-live-hunter2", "openssl rand"),
        ("FILMTRUST_API_RATE", "lots", "whole number"),
        ("FILMTRUST_API_RATE", "0", "whole number"),
        ("FILMTRUST_PROXIES", "nginx", "10.0.0.7"),
        ("FILMTRUST_PROXIES", "0.0.0.0/0", "10.0.0.7"),
        ("FILMTRUST_DEBUG", "yes", "1 or 0"),
        ("FILMTRUST_STORAGE_DIR", "/dev/null/files", "Cannot make"),
        ("FILMTRUST_SITEURL", "https://example.org", "Did you mean FILMTRUST_SITE_URL?"),
        ("FILMTRUST_DATABASE_URL", "postgres://user:hunter2@localhost/db", "Did you mean DATABASE_URL?"),
    ],
)
def test_a_wrong_setting_gets_a_line_with_its_name_and_a_hint_but_no_password(monkeypatch, name, value, hint):
    with pytest.raises(ImproperlyConfigured) as error:
        read_settings(monkeypatch, **{name: value})
    assert [part in str(error.value) for part in (name, hint, "hunter2", "\n")] == [True, True, False, False]


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("https://Films.Example.org:443/", "https://films.example.org"),
        ("http://kinö.lan:81", "http://xn--kin-una.lan:81"),
    ],
)
def test_the_site_url_is_spelt_as_browsers_spell_it(monkeypatch, given, origin):
    assert read_settings(monkeypatch, FILMTRUST_SITE_URL=given)["CSRF_TRUSTED_ORIGINS"] == [origin]


def test_debugging_is_refused_on_a_public_address(monkeypatch, settings):
    assert read_settings(monkeypatch, FILMTRUST_DEBUG="1", FILMTRUST_SITE_URL="http://localhost:8000")["DEBUG"]
    with pytest.raises(ImproperlyConfigured, match="FILMTRUST_DEBUG"):
        read_settings(monkeypatch, FILMTRUST_SITE_URL="https://films.example.org")
    settings.DEBUG = True
    with pytest.raises(CommandError, match="FILMTRUST_DEBUG"):
        call_command("web", host="0.0.0.0")


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (["web", "--host", "films"], "an IP address"),
        (["web", "--host", "0.0.0.0"], "set FILMTRUST_SITE_URL"),
        (["web", "--port", "70000"], "0 to 65535"),
        (["worker", "sight"], "members, site, errands"),
        (["health", "wbe"], "web, scheduler"),
    ],
)
def test_a_wrong_argument_gets_a_hint(arguments, hint):
    with pytest.raises(CommandError, match=hint):
        call_command(*arguments)


def test_a_database_that_never_answers_is_given_up_on(monkeypatch, tmp_path, django_db_blocker):
    with socket.socket() as closed, django_db_blocker.unblock():
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("DATABASE_URL", f"postgres://user:hunter2@127.0.0.1:{closed.getsockname()[1]}/db")
        config = environment.database(tmp_path)
        monkeypatch.setattr(preparation, "connection", ConnectionHandler({"default": config})["default"])
        with pytest.raises(RefusedError, match=r"^PostgreSQL does not answer.*DATABASE_URL\.$"):
            preparation.prepare_site(patience=0.1)


def test_older_code_refuses_a_newer_database(db):
    MigrationRecorder(connection).record_applied("core", "9999_future")
    with pytest.raises(RefusedError, match="newer FilmTrust"):
        preparation.prepare_site()


def test_djangos_deployment_check_is_clean(tmp_path):
    site = LiveSite(tmp_path, FILMTRUST_SITE_URL="https://films.example.org")
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_every_variable_is_documented():
    docs = "".join(path.read_text() for path in MANAGE.parent.glob("docs/*.md"))
    assert [name for name in environment.VARIABLES if name not in docs] == []
