import io
import re
import zipfile

from django.test import Client

from filmtrust.films.models import Film
from tests.club import work
from tests.privacy.routes import routes

VARIANTS = (
    *(f"/friends/?show={tab}" for tab in ("followers", "mutual", "distrusted", "blocked")),
    *("/?genre=Drama", "/people/owner/?sort=difference", "/friends/network/?trust=1", "/friends/suggested/?whole=1"),
)
UNCOMPARED = ("export", "api:export", "api:schema", "api:docs", "admin:jsi18n", "admin:status")
"""A member's export is their own. The status page moves with the clock, so has its own tests. The rest hold no data."""


def plain(browser):
    """The same session in a client that does not stop to validate each page."""
    client = Client()
    client.cookies = browser.cookies
    return client


def text_of(response):
    content = response.getvalue()
    if response.get("Content-Type") == "application/zip":
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            content = b"".join(map(archive.read, archive.namelist()))
    text = re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", content.decode())
    return f"{response.status_code} {response.get('Location', '')} {text}"


def everything_seen(browser, *, admin=False):
    """Every page and API reply that a browser can read, by path, once the workers are idle."""
    client, areas = plain(browser), ("api:", "admin:") if admin else ("api:",)
    for visit in ("/", "/notifications/"):
        client.get(visit)
    work()
    read = (one for one in routes() if one.is_page or (one.name.startswith(areas) and one.takes_get))
    paths = [path for route in read if route.name not in UNCOMPARED for path in route.paths()]
    films = "&".join(f"film={pk}" for pk in Film.objects.order_by("pk").values_list("pk", flat=True))
    return {path: text_of(client.get(path)) for path in (*paths, *VARIANTS, f"/api/v1/predictions/?{films}")}


def differences(before, after):
    return {path for path in before if before[path] != after[path]}
