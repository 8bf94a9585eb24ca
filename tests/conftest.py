import os

import pytest
from hypothesis import settings

from tests import servers

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
pytest.register_assert_rewrite("tests.club", "tests.prepared", "tests.live.site")
pytest_plugins = ["tests.club", "tests.prepared", "tests.open_club"]


def require(program, package):
    """A program's path. Without it a test is skipped, or in CI fails."""
    if path := servers.find(program):
        return path
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop(f"Needs {program}. Install it, for example with `apt-get install {package}`.")


@pytest.fixture(scope="session", autouse=True)
def database_server():
    if servers.POSTGRESQL_WANTED:
        require("initdb", "postgresql")
