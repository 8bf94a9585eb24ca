"""Kills a site's processes at random while members write, and counts what is lost. The members are simulated.

python -m benchmarks.kills [--postgresql] [--kills 100] [--seed 0]
"""

import argparse
import http.client
import json
import os
import random
import signal
import statistics
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import count

from tests import servers
from tests.live.site import TITLES, Api, LiveSite
from tests.servers import wait_until

WRITERS = 4
FILMS = 40
PAUSE_SECONDS = 0.3
PATIENCE_SECONDS = 180
FOUNDING = f"""
import json
from filmtrust.accounts.models import Member
from filmtrust.accounts.services import create_api_token
from filmtrust.trust.services import follow
members = [Member.objects.create(username=f"m{{n}}") for n in range({2 * WRITERS})]
for writer, reader in zip(members[:{WRITERS}], members[{WRITERS}:]):
    follow(reader, writer)
print(json.dumps([create_api_token(member, "kills")[1] for member in members]))
"""


class Writer(threading.Thread):
    """Rates films again and again, and keeps a diary. One other member follows them, and does nothing else."""

    def __init__(self, number, api, follower, films):
        super().__init__(daemon=True)
        self.api, self.follower, self.films, self.chance = api, follower, films, random.Random(number)
        self.name, self.is_done, self.replies = f"m{number}", threading.Event(), Counter()
        self.notes, self.lost_ratings, self.last_written = set(), 0, 0.0
        self.possible = {film: {None} for film in films}
        """For each film, the last stars that were acknowledged, and any sent since that got no answer."""

    def run(self):
        for number in count():
            if self.is_done.wait(self.chance.uniform(0, 2 * PAUSE_SECONDS)):
                return
            film, note = self.chance.choice(self.films), f"{self.name}-{number}"
            if number % 2:
                self.rate(film)
            elif self.write("POST", "diary/", film=film, note=note):
                self.notes.add(note)

    def rate(self, film):
        """It reads first, as the next rating would hide the loss of the last."""
        status, content = self.send("GET", f"ratings/{film}/")
        if status in (200, 404):
            self.lost_ratings += json.loads(content).get("stars") not in self.possible[film]
            stars = self.chance.randint(1, 10) / 2
            is_saved = self.write("PUT", f"ratings/{film}/", stars=stars)
            self.possible[film] = {stars} if is_saved else {stars, *self.possible[film]}

    def write(self, method, path, **body):
        began, (status, _) = time.monotonic(), self.send(method, path, body)
        self.replies[status] += 1
        if is_saved := status in (200, 201):
            self.last_written = began
        return is_saved

    def send(self, method, path, body=None):
        try:
            return self.api.send(method, f"/api/v1/{path}", body)
        except (OSError, http.client.HTTPException):
            return "no answer", b""

    def audit(self, site):
        """How many acknowledged writes are missing, how many are doubled, and how many of the follower's are stale."""
        own = f"member_id = (SELECT id FROM accounts_member WHERE username = '{self.name}')"
        ratings = dict(site.query(f"SELECT film_id, stars FROM ratings_rating WHERE {own}"))
        notes = [note for (note,) in site.query(f"SELECT note FROM ratings_viewing WHERE {own}")]
        lost = self.lost_ratings + sum(ratings.get(film) not in stars for film, stars in self.possible.items())
        reply = self.follower.call("GET", "recommendations/?limit=100")
        shown = {pick["film"]["id"]: pick["network"] for pick in reply["results"] if reply["fresh"]}
        stale = sum(shown.get(film) != stars for film, stars in ratings.items())
        doubled = len(notes) - len(set(notes))
        return Counter(lost=lost + len(self.notes - set(notes)), doubled=doubled, stale=stale, picks=len(ratings))


def kill(site, victim, backing):
    """`serve` restarts its own processes. This stands in for whatever restarts `serve` and the servers."""
    if victim in backing:
        backing[victim].kill()
        backing[victim].start()
    elif victim == "the whole site":
        site.stop()
        wait_until(lambda: not site.processes())
        site.serve(site.port)
    else:
        with suppress(ProcessLookupError):
            os.kill(site.pid_of(victim), signal.SIGKILL)


def wait_for_writes(site, writers):
    for part in (*TITLES, "web worker"):
        site.pid_of(part)
    since = time.monotonic()
    wait_until(lambda: all(writer.last_written > since for writer in writers), PATIENCE_SECONDS)


class Watcher(threading.Thread):
    """Notes the longest that any one lease or due time stays in the job table."""

    def __init__(self, site):
        super().__init__(daemon=True)
        self.site, self.longest = site, 0.0

    def run(self):
        first_seen = {}
        while True:
            time.sleep(0.5)
            with suppress(Exception):  # the database may be the victim
                now, jobs = time.monotonic(), self.site.work_in_hand()
                keys = [lease or (pk, due_at) for pk, lease, due_at in jobs]
                first_seen = {key: first_seen.get(key, now) for key in keys}
                self.longest = max(self.longest, now - min(first_seen.values(), default=now))


def measure(site, backing, kills, chance):
    tokens = json.loads(site.serve().run("shell", "--no-imports", "-c", FOUNDING).stdout)
    apis = [Api(site.port, token) for token in tokens]
    films = [film for (film,) in site.query(f"SELECT id FROM films_film ORDER BY id LIMIT {FILMS}")]
    writers = [Writer(n, apis[n], apis[WRITERS + n], films) for n in range(WRITERS)]
    watcher, recoveries = Watcher(site), defaultdict(list)
    for thread in (*writers, watcher):
        thread.start()
    for victim in chance.choices([*TITLES, "web worker", "the whole site", *backing], k=kills):
        time.sleep(chance.uniform(0, 1))
        began = time.monotonic()
        kill(site, victim, backing)
        wait_for_writes(site, writers)
        recoveries[victim].append(time.monotonic() - began)
        print(f"{victim}: {recoveries[victim][-1]:.1f} s", file=sys.stderr)
    for writer in writers:
        writer.is_done.set()
    for writer in writers:
        writer.join()
    began = time.monotonic()
    wait_until(site.is_idle, PATIENCE_SECONDS, pause=0.2)
    print(f"The work ran out {time.monotonic() - began:.0f} s after the last write.")
    print(f"The longest that a job was held up: {watcher.longest:.0f} s.")
    for victim, seconds in sorted(recoveries.items()):
        times = f"{statistics.median(seconds):.1f} s, at most {max(seconds):.1f}"
        print(f"{victim:16}{len(seconds):3} kills, writing again in {times}")
    print("Replies to writes:", dict(sum((writer.replies for writer in writers), Counter())))
    return sum((writer.audit(site) for writer in writers), Counter())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postgresql", action="store_true", help="and Redis, which are killed too")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options, backing, variables = parser.parse_args(), {}, {}
    if options.postgresql:
        backing = {"PostgreSQL": servers.PostgreSQL(fsync=True), "Redis": servers.Redis()}
        variables = {"DATABASE_URL": backing["PostgreSQL"].url, "REDIS_URL": backing["Redis"].url}
    with tempfile.TemporaryDirectory() as folder, LiveSite(folder, **variables) as site:
        found = measure(site, backing, options.kills, random.Random(options.seed))
    print(f"Lost: {found['lost']}. Doubled: {found['doubled']}. Stale picks: {found['stale']} of {found['picks']}.")
    raise SystemExit(bool(found["lost"] or found["doubled"] or found["stale"]))


if __name__ == "__main__":
    main()
