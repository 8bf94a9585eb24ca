import re

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film
from tests.club import work


def everything_seen(browser):
    """Every page and API reply that a browser can read, by path, once the workers are idle."""
    browser.get("/")
    work()
    films = list(Film.objects.order_by("pk").values_list("pk", flat=True))
    paths = ["/", "/welcome/", "/films/", "/people/", "/settings/", "/invitations/"]
    paths += [f"/friends/?show={tab}" for tab in ("following", "followers", "mutual", "distrusted", "blocked")]
    paths += [
        "/api/v1/me/",
        "/api/v1/recommendations/",
        "/api/v1/predictions/?" + "&".join(f"film={pk}" for pk in films),
    ]
    for pk in films:
        paths += [f"/films/{pk}/", f"/films/{pk}/friends/", f"/api/v1/ratings/{pk}/"]
    for pk, name in Member.objects.values_list("pk", "username"):
        paths += [f"/people/{name}/", f"/people/{name}/following/", f"/api/v1/trust/{name}/"]
        paths += [f"/admin/accounts/member/{pk}/{view}/" for view in ("change", "delete")]
    responses = {path: browser.get(path) for path in paths}
    return {
        path: f"{response.status_code} " + re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", response.text)
        for path, response in responses.items()
    }


def differences(before, after):
    return {path for path in before if before[path] != after[path]}
