import pytest

from tests import servers
from tests.conftest import require
from tests.faults.disks import small_disk

pytest.register_assert_rewrite("tests.faults.club")

from tests.faults.club import Club  # noqa: E402

embedded_only = pytest.mark.skipif(servers.POSTGRESQL_WANTED, reason="For the embedded set-up.")
servers_only = pytest.mark.skipif(not servers.POSTGRESQL_WANTED, reason="For TEST_DATABASE=postgresql.")


@pytest.fixture(scope="package")
def one_club(tmp_path_factory):
    if servers.POSTGRESQL_WANTED:
        require("redis-server", "redis-server")
    club = Club(tmp_path_factory.mktemp("faults"))
    with small_disk(club.data), small_disk(club.data / "snapshots"), club:
        club.found()
        yield club


@pytest.fixture
def club(one_club):
    """One site goes through every fault, and each test leaves it working."""
    yield one_club
    one_club.clear_traps()
