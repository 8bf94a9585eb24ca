import pytest
from django.core.exceptions import ImproperlyConfigured

from filmtrust import environment


def test_the_secret_is_made_once_and_kept_from_other_users(tmp_path):
    assert environment.secret_key(tmp_path) == environment.secret_key(tmp_path) != ""
    assert [(path.name, path.stat().st_mode & 0o077) for path in tmp_path.iterdir()] == [("secret_key", 0)]


@pytest.mark.parametrize("value", ["films.example.org", "https://example.org/films", "https://"])
def test_a_wrong_site_url_gets_a_hint(monkeypatch, value):
    monkeypatch.setenv("FILMTRUST_SITE_URL", value)
    with pytest.raises(ImproperlyConfigured, match=r"https://films\.example\.org"):
        environment.site_url()


def test_a_wrong_database_url_is_not_echoed(monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", "mysql://user:hunter2@localhost/db")
    with pytest.raises(ImproperlyConfigured, match="postgres://") as error:
        environment.database(tmp_path)
    assert "hunter2" not in str(error.value)
