"""Every read that a member can make, found from the URL configuration, with the queries that change its cost."""

import html
import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.urls import reverse

from tests.privacy.routes import Route, routes

BARE = "/api/v1/me/"
DOWNLOADS = {"export", "api:export", "api:schema"}
"""Files, which are timed but are neither pages nor lists."""
SEARCHES = ["q={prefix}", "q=the", "q={title}", "q={slip}", "q=zzqxj"]
FILTERS = [
    "genre=Drama",
    "genre=Western&decade=1950",
    "director={director}",
    "genre=Film Noir&decade=1890&runtime=long",
]
BROWSING = [*SEARCHES, *FILTERS, "order=newest", "genre=Drama&order=oldest", "q=the&genre=Drama"]
PEOPLE = ["q=a", "q={name}", "q=zzqxj"]
ORDERS = ("stars", "title", "average", "difference")
DIARY = ["year={year}", "tag=cinema", "tag=zzqxj", "film={film_id}"]
TABS = ["show=followers", "show=mutual", "show=distrusted"]
DEEP = "page=20"
QUERIES = {
    "picks": [*FILTERS, "page=4"],
    "overlooked": FILTERS[:1],
    "api:recommendations": [*FILTERS, "kind=overlooked", "kind=overrated"],
    "api:predictions": ["film={film_id}", "film={films}"],
    "films": [*BROWSING, DEEP, f"genre=Drama&{DEEP}"],
    "api:films": BROWSING,
    "film_suggestions": SEARCHES,
    "choose_film_to_log": ["q={title}"],
    "arrange_list": ["q={title}"],
    "choose_film": ["q={slip}"],
    "import": ["q={prefix}"],
    "api:import_items": ["q={prefix}", "outcome=review"],
    "people": [*PEOPLE, DEEP],
    "api:people": PEOPLE,
    "night_guests": PEOPLE[:1],
    "api:invitable": PEOPLE[:1],
    "friends": TABS,
    "api:friends": TABS,
    "profile": [*(f"sort={order}" for order in ORDERS), DEEP],
    "api:films_seen": [f"order={order}" for order in ORDERS],
    "diary": [*DIARY, DEEP],
    "api:diary": DIARY,
    "watchlist": ["sort=predicted", "sort=added"],
    "api:watchlist": ["order=predicted"],
    "both_rated": ["sort=closest"],
    "api:both_rated": ["order=closest"],
    "network": ["trust=1"],
    "api:network": ["trust=true"],
    **{name: [DEEP] for name in ("welcome", "reviews", "list", "notifications", "film")},
}
OWNED = {"username", "review_id", "list_id", "comment_id", "post_id", "subject_id"}
"""A route with one of these is read for the member's own, and for a friend's."""
OWN_FILMS = {"list_note": "listed", "api:own_review": "reviewed"}
LEADS = {
    "next page": (r'"next":"([^"]+)"|href="([^"]*[?;](?:page=2\b|comments=2\b|before=)[^"]*)"', False),
    "poll": (r'hx-get="([^"]*version=[^"]*)"', True),
}
"""Where a reply leads on to, and whether by htmx."""


def address(route, scene, query=""):
    """Raises KeyError if the scene has no such record."""
    kind = route.pattern.default_args.get("kind")
    names = [f"{kind}_id" if name in ("post_id", "subject_id") else name for name in route.parameters]
    values = [scene[name] for name in names]
    pairs = [(name, scene[value[1:-1]] if value[0] == "{" else value) for name, value in parse_qsl(query)]
    return reverse(route.name, args=values) + f"?{urlencode(pairs, doseq=True)}" * bool(pairs)


def shape(route):
    """Such as /films/<film_id>/."""
    markers = {name: str(987_650 + at) for at, name in enumerate(route.parameters)}
    path = reverse(route.name, args=list(markers.values()))
    for name, marker in markers.items():
        converter = route.pattern.pattern.converters.get(name)
        path = path.replace(str(converter.to_url(marker)) if converter else marker, f"<{name}>")
    return path


def member_routes():
    return [route for route in routes() if not route.name.startswith("admin:")]


@dataclass(frozen=True)
class Read:
    route: Route
    query: str = ""
    of_friend: bool = False
    htmx: bool = False

    @property
    def label(self):
        path = shape(self.route).replace("<username>", "<friend>" if self.of_friend else "<self>")
        whose = " of a friend" * (self.of_friend and "<friend>" not in path)
        return path + f"?{self.query}" * bool(self.query) + whose + " htmx" * self.htmx

    @property
    def has_subject(self):
        """It shows a film or another member, so it may be heavy for anyone."""
        return self.of_friend or "film_id" in self.route.parameters

    def path(self, scene):
        film = {"film_id": scene[OWN_FILMS.get(self.route.name, "film_id")]}
        return address(self.route, scene | scene["theirs" if self.of_friend else "mine"] | film, self.query)

    def leads(self, path, reply):
        """The label, path and manner of each request that follows from a plain one."""
        for name, (pattern, htmx) in () if self.query or self.htmx else LEADS.items():
            if found := re.search(pattern, reply.text):
                url = urlsplit(html.unescape(found[found.lastindex]))
                yield f"{self.label} {name}", f"{url.path or path}?{url.query}", htmx


def reads():
    known = member_routes()
    if unknown := set(QUERIES) - {route.name for route in known}:
        raise LookupError(f"There are queries for routes that have gone: {unknown}")
    return [
        Read(route, query, of_friend, htmx)
        for route in known
        if route.takes_get
        for of_friend in (False, True)[: 1 + bool(OWNED.intersection(route.parameters))]
        for query in ["", *QUERIES.get(route.name, [])]
        for htmx in (False, True)[: 1 + route.is_page]
    ]
