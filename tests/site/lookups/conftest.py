from datetime import timedelta

import pytest

from filmtrust.lookups import health
from filmtrust.lookups.models import Service
from tests import film_services
from tests.site.lookups.errands import configure


@pytest.fixture
def unpaced(monkeypatch):
    monkeypatch.setattr(health, "INTERVAL", dict.fromkeys(Service, timedelta()))


@pytest.fixture
def wikidata(site, settings, unpaced):
    with film_services.Wikidata() as mock:
        settings.WIKIDATA_URL = f"{mock.url}/w/api.php"
        configure(wikidata_on=True, contact="host@films.invalid")
        yield mock


@pytest.fixture
def tmdb(site, settings, unpaced, tmp_path):
    posters = {"BACKEND": settings.STORAGES["posters"]["BACKEND"], "OPTIONS": {"location": tmp_path / "posters"}}
    settings.STORAGES = settings.STORAGES | {"posters": posters}
    with film_services.Tmdb() as mock:
        settings.TMDB_URL, settings.TMDB_IMAGES_URL = f"{mock.url}/3", f"{mock.url}/t/p"
        configure(tmdb_on=True, tmdb_token=film_services.KEY, region="GB")
        yield mock
