"""Reads every route of the members' site and the API, so that a new one is covered as soon as it exists."""

import re
from itertools import product

from django.test import Client
from django.urls import URLResolver, reverse
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.api import urls as api
from filmtrust.films.models import Film
from filmtrust.imports.models import Import, Item
from filmtrust.lookups.models import Search
from filmtrust.nights.models import Night
from filmtrust.pages import urls as pages
from filmtrust.ratings.models import FilmList, Review, Viewing
from filmtrust.social.models import Comment, Report
from tests.club import work

MODELS = {"film": Film, "viewing": Viewing, "review": Review, "list": FilmList, "comment": Comment, "night": Night}
MODELS |= {"report": Report, "import": Import, "item": Item, "search": Search}
UNREAD = {
    "export": "It holds the reader's own levels, as it should.",
    "setup": "It takes a secret link.",
    "invitation": "It takes a secret link.",
    "poster": "It is an image.",
    "healthz": "It is a constant.",
}
FOR_EVERY_FILM = {"film", "friends_ratings", "rating"}
TABS = ("following", "followers", "mutual", "distrusted", "blocked")


def routes(patterns):
    for pattern in patterns:
        yield from routes(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern]


def takes_get(route):
    view = getattr(route.callback, "cls", None)
    return hasattr(view, "get") if view else not getattr(route.callback, "is_action", False)


def values_of(name, route):
    """Fails on a kind of parameter that it does not know."""
    if name == "username":
        return Member.objects.values_list("username", flat=True)
    if name == "year":
        return [timezone.now().year]
    kind = route.default_args["kind"] if name in ("post_id", "subject_id") else name.removesuffix("_id")
    ids = MODELS[kind].objects.order_by("pk").values_list("pk", flat=True)
    return ids[:1] if kind == "film" and route.name not in FOR_EVERY_FILM else ids


def every_path():
    for prefix, module in (("", pages), ("api:", api)):
        for route in routes(module.urlpatterns):
            if route.name not in UNREAD and takes_get(route):
                for values in product(*(values_of(name, route) for name in route.pattern.converters)):
                    yield reverse(prefix + route.name, args=values)
    yield from (f"/friends/?show={tab}" for tab in TABS)
    yield from (
        "/?genre=Drama",
        "/people/owner/?sort=difference",
        "/friends/network/?trust=1",
        "/friends/suggested/?whole=1",
    )
    yield "/api/v1/predictions/?" + "&".join(
        f"film={pk}" for pk in Film.objects.order_by("pk").values_list("pk", flat=True)
    )
    for pk in Member.objects.values_list("pk", flat=True):
        yield from (f"/admin/accounts/member/{pk}/{view}/" for view in ("change", "delete"))


def everything_seen(browser):
    """Every page and API reply that a browser can read, by path, once the workers are idle."""
    reader = Client()  # which does not stop to validate each page
    reader.cookies = browser.cookies
    reader.get("/")
    reader.get("/notifications/")
    work()
    responses = {path: reader.get(path) for path in every_path()}
    return {
        path: f"{response.status_code} " + re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", response.text)
        for path, response in responses.items()
    }


def differences(before, after):
    return {path for path in before if before[path] != after[path]}
