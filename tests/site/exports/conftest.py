from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from recommender.anonymity import exports
from recommender.anonymity.linkage import measure_risk
from tests.site.exports.club import CONSENTING, approved, fill_club


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(exports, "measure_risk", partial(measure_risk, trials=40))


@pytest.fixture(autouse=True)
def store(settings, tmp_path):
    """The folder of ZIPs."""
    options = {"OPTIONS": {"location": tmp_path / "store"}}
    settings.STORAGES = settings.STORAGES | {"exports": settings.STORAGES["exports"] | options}
    return tmp_path / "store"


@pytest.fixture
def raters(site):
    return fill_club(**CONSENTING)


@pytest.fixture
def researcher(owner, boss):
    return approved(owner, boss)


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on, which jobs then go by in place of the database's."""
    monkeypatch.setattr("filmtrust.jobs.clock.now", timezone.now)

    def wait(days):
        clock = timezone.datetime

        class Later(clock):
            @staticmethod
            def now(tz):
                return clock.now(tz) + timedelta(days=days)

        monkeypatch.setattr(timezone, "datetime", Later)

    return wait
