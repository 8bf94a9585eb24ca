"""Changes to ratings and trust through the API, timed until the member's picks are fresh."""

import json
import random
import time
from itertools import islice

from benchmarks.visits.browsers import Served
from benchmarks.visits.cast import Cast, session_of
from benchmarks.visits.reads import BARE
from filmtrust.accounts.models import Member
from filmtrust.jobs.models import Job, Kind
from filmtrust.recommendations.services import request_build
from tests.servers import wait_until


class Visitor:
    def __init__(self, port, member):
        self.browser, self.session = Served(port), session_of(member)

    def call(self, method, path, body=None):
        reply = self.browser.send(self.session, method, f"/api/v1/{path}", body)
        assert reply.status < 300, (path, reply.text)
        return json.loads(reply.text or "null")

    def fresh_picks(self):
        page = wait_until(lambda: (page := self.call("GET", "recommendations/"))["fresh"] and page, 600, 0.01)
        return [pick["film"]["id"] for pick in page["results"]]

    def until_fresh(self, path, **change):
        time.sleep(random.uniform(0.1, 0.2))  # so that changes do not fall into step with the worker's polls
        start = time.perf_counter()
        self.call("PUT", path, change)
        return self.fresh_picks(), time.perf_counter() - start


def measure(port, count, during_build):
    """Seconds by kind of change, for members drawn at random and last for the heaviest. Each change is then undone."""
    ranked, times = Cast().members, {"rating": [], "trust": [], "bare": []}
    drawn = _with_picks(port, random.Random(0).sample(ranked, len(ranked)))
    for member in [*islice(drawn, count - 1), next(_with_picks(port, reversed(ranked)))]:
        visitor = Visitor(port, member)
        top = visitor.fresh_picks()[0]
        link = member.links_out.filter(following=True, trusted__visibility="members").order_by("pk").first()
        rating, trust = f"ratings/{top}/", f"trust/{link.trusted.username}/"

        _keep_building(during_build)
        picks, seconds = visitor.until_fresh(rating, stars=4.5)
        assert top not in picks
        times["rating"].append(seconds)
        _keep_building(during_build)
        times["trust"].append(visitor.until_fresh(trust, level=10 if link.level == 1 else 1)[1])
        times["bare"].append(visitor.browser.send(visitor.session, "GET", BARE).seconds)

        visitor.call("DELETE", rating)
        if link.level:
            visitor.call("PUT", trust, {"level": link.level})
        else:
            visitor.call("DELETE", f"{trust}?keep_follow=true")
        visitor.fresh_picks()
    return times


def _with_picks(port, ids):
    """Someone who has seen every film has none."""
    members = (Member.objects.get(pk=pk) for pk in ids)
    return (member for member in members if Visitor(port, member).fresh_picks())


def _keep_building(is_wanted):
    """Asks for another build whenever one ends."""
    jobs = Job.objects.filter(kind__in=[Kind.BUILD, Kind.STEP, Kind.PICK])

    def is_running():
        if not jobs.under_way().exists():
            request_build()
        return jobs.exclude(lease=None).exists()

    if is_wanted:
        wait_until(is_running, seconds=600)
