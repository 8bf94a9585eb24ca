"""The site's own settings, kept away from any real site's data."""

import atexit
import os
import shutil
import tempfile

from tests import servers

for name in list(os.environ):
    if name.startswith(("DATABASE_URL", "REDIS_URL", "EMAIL_URL", "FILMTRUST_")):
        del os.environ[name]
for service in ("WIKIDATA", "TMDB", "TMDB_IMAGES", "CATALOGUE"):
    os.environ[f"FILMTRUST_{service}_URL"] = "none://"
os.environ["FILMTRUST_DATA_DIR"] = tempfile.mkdtemp(prefix="filmtrust-tests-")
atexit.register(shutil.rmtree, os.environ["FILMTRUST_DATA_DIR"], ignore_errors=True)
if servers.POSTGRESQL_WANTED and servers.find("initdb"):
    os.environ["DATABASE_URL"] = servers.postgresql()

from filmtrust.settings import *  # noqa: E402, F403

if "DATABASE_URL" not in os.environ:  # in a file, so that other threads can open it
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}  # noqa: F405
BROKER_URL = "memory://"
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
TEMPLATES[0]["OPTIONS"]["environment"] = "tests.rendering.environment"  # noqa: F405
