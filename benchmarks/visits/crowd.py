"""Many members at once, each on a connection of their own and with no pause."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

from django.urls import reverse

from benchmarks.visits.browsers import Served
from benchmarks.visits.cast import TEXT, Cast, catch_up
from benchmarks.visits.reads import Read, member_routes

READS = {
    **{"picks": 5, "film": 5, "feed": 3, "film_suggestions?q={title}": 3, "films?genre=Drama": 1, "similar_films": 1},
    **dict.fromkeys(["profile", "diary", "watchlist", "list", "read_review", "friends", "notifications", "night"], 1),
    **dict.fromkeys(["statistics", "together", "api:recommendations", "api:feed", "api:ratings"], 1),
}
"""How often each is asked for."""
WRITE_SHARE = 0.1


def scenes(count):
    """Members from across the whole range of activity, the heaviest among them."""
    cast = Cast()
    places = {round(at * (len(cast.members) - 1) / max(count - 1, 1)) for at in range(count)}
    return [cast.scene(cast.members[place], cast.films[-1]) | {"choice": cast.films[-300:]} for place in sorted(places)]


def furnish(count):
    catch_up([scene["member"] for scene in scenes(count)])


def gather(port, count, seconds):
    """The seconds of each read and of each write, a count of each error, and how long it all took."""
    routes = {route.name: route for route in member_routes()}
    reads = [Read(routes[name], query, of_friend=True) for name, _, query in (key.partition("?") for key in READS)]
    members, start = scenes(count), time.monotonic()
    with ThreadPoolExecutor(len(members)) as pool:
        visits = list(pool.map(lambda scene: list(_visit(port, scene, reads, start + seconds)), members))
    done = [request for visit in visits for request in visit]
    times = [[took for method, took, _ in done if (method != "GET") == is_write] for is_write in (False, True)]
    return *times, Counter(error for *_, error in done if error), time.monotonic() - start


def _visit(port, scene, reads, deadline):
    browser, chance = Served(port), random.Random(scene["username"])
    while time.monotonic() < deadline:
        scene["film_id"] = chance.choice(scene["choice"])
        if chance.random() < WRITE_SHARE:
            method, name, subject, body = _write(scene, chance)
            path = reverse(name, args=subject)
        else:
            [read] = chance.choices(reads, READS.values())
            method, name, path, body = "GET", read.route.name, read.path(scene), None
        start = time.perf_counter()
        try:
            status = browser.send(scene["session"], method, path, body).status
            error = f"{method} {name}: {status}" * (status >= 400)
        except (OSError, HTTPException) as failure:
            error = f"{method} {name}: {type(failure).__name__}"
        yield method, time.perf_counter() - start, error


def _write(scene, chance):
    film, stars = [scene["film_id"]], chance.randint(1, 10) / 2
    writes = [
        ("POST", "rate", film, {"stars": stars}),
        ("PUT", "api:rating", film, {"stars": stars}),
        ("POST", "want", film, {}),
        ("POST", "log_viewing", film, {"watched_on": "2024-05-06", "stars": stars, "review": TEXT}),
        ("PUT", "api:list_item", [scene["list_id"], *film], {}),
        ("POST", "trust", [scene["friend"]], {"level": chance.randint(1, 10)}),
        ("POST", "read_notifications", [], {}),
    ]
    return chance.choices(writes, [4, 2, 2, 2, 1, 1, 1])[0]
