import re

from django.urls import reverse

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film
from filmtrust.ratings.models import FilmList, Review, Viewing
from tests.club import work

PAGES_OF = {
    Viewing: ["edit_viewing"],
    Review: ["read_review", "edit_review"],
    FilmList: ["list", "edit_list", "share_list", "arrange_list"],
}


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
    paths += [f"/films/{pk}/{view}/" for pk in films[:1] for view in ("log", "lists", "shortcuts")]
    paths += ["/people/owner/?sort=difference"]
    for pk, name in Member.objects.values_list("pk", "username"):
        paths += [f"/people/{name}/", f"/people/{name}/following/", f"/api/v1/trust/{name}/"]
        paths += [f"/people/{name}/{tab}/" for tab in ("diary", "reviews", "watchlist", "lists")]
        paths += [f"/admin/accounts/member/{pk}/{view}/" for view in ("change", "delete")]
    for model, views in PAGES_OF.items():
        paths += [reverse(view, args=[pk]) for pk in model.objects.values_list("pk", flat=True) for view in views]
    responses = {path: browser.get(path) for path in paths}
    return {
        path: f"{response.status_code} " + re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", response.text)
        for path, response in responses.items()
    }


def differences(before, after):
    return {path for path in before if before[path] != after[path]}
