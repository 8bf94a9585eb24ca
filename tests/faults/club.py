"""A live site with three members. Ann, the admin, follows Bob, so what he rates has to reach her picks."""

import json
import re
import sys
from itertools import count
from pathlib import Path

import requests

from tests import servers
from tests.live.site import Api, LiveSite
from tests.servers import wait_until

PASSWORD = "a long test phrase"
RECOVERY_SECONDS = 60
FOUNDING = f"""
import json
from django.contrib.auth.hashers import make_password
from filmtrust.accounts.models import Member
from filmtrust.accounts.services import create_api_token
from filmtrust.trust.services import follow
password = make_password({PASSWORD!r})
ann = Member.objects.create(username="ann", password=password, is_staff=True, is_superuser=True)
bob, cat = (Member.objects.create(username=name, password=password) for name in ("bob", "cat"))
follow(ann, bob)
print(json.dumps([create_api_token(member, "tests")[1] for member in (ann, bob, cat)]))
"""


class Club(LiveSite):
    def __init__(self, folder):
        variables = {"FILMTRUST_API_RATE": "1000000"}
        if servers.POSTGRESQL_WANTED:  # its own, as they will be stopped
            self.postgresql, self.redis = servers.PostgreSQL(), servers.Redis()
            variables |= {"DATABASE_URL": self.postgresql.url, "REDIS_URL": self.redis.url}
        super().__init__(folder, [sys.executable, Path(__file__).with_name("rigged.py")], **variables)
        self.data, self.traps, self.acknowledged = self.folder / "data", self.folder / "traps", {}
        self.traps.mkdir()

    def found(self):
        tokens = json.loads(self.serve().run("shell", "--no-imports", "-c", FOUNDING).stdout)
        self.ann, self.bob, self.cat = (Api(self.port, token) for token in tokens)
        self.films = count(self.query("SELECT min(id) FROM films_film")[0][0])
        self.rate()
        self.recovers()

    def rate(self):
        """Bob rates a film that nobody has, and returns it."""
        film = next(self.films)
        self.bob.call("PUT", f"ratings/{film}/", stars=(stars := 3 + film % 5 / 2))
        self.acknowledged[film] = stars
        return film

    def settles(self):
        wait_until(self.is_idle, RECOVERY_SECONDS, pause=0.1)

    def recovers(self):
        """With no help, the work runs out. Every rating that was acknowledged is then stored, and among Ann's picks."""
        self.settles()
        stored = self.query("SELECT film_id, stars FROM ratings_rating")
        assert set(self.acknowledged.items()) <= set(stored)
        reply = self.ann.call("GET", "recommendations/?limit=100")
        assert reply["fresh"]
        assert self.acknowledged.items() <= {pick["film"]["id"]: pick["network"] for pick in reply["results"]}.items()

    def has_no_stray_files(self):
        return len(list((self.data / "snapshots").iterdir())) == len(self.query("SELECT id FROM recommendations_build"))

    def set_trap(self, name):
        (self.traps / name).touch()

    def trapped_worker(self):
        sprung = self.traps / "sprung"
        return int(wait_until(lambda: sprung.exists() and sprung.read_text()))

    def clear_traps(self):
        for trap in self.traps.iterdir():
            trap.unlink()

    def answers(self):
        try:
            return self.ann.send("GET", "/healthz")[0] == 200
        except OSError:
            return False

    def upload(self, api, text):
        with Visitor(self.url) as client:
            headers = {"Authorization": api.headers["Authorization"]}
            return client.post("/api/v1/imports/", files={"file": ("diary.csv", text)}, headers=headers)

    def sign_in(self, username, password=PASSWORD):
        """A browser, and the page that it ends on."""
        visitor = Visitor(self.url)
        return visitor, visitor.submit("/accounts/login/", login=username, password=password)


class Visitor(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False

    def request(self, method, url, **options):
        return super().request(method, self.url + url, timeout=60, **options)

    def form(self, path):
        return {"csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', self.get(path).text)[1]}

    def submit(self, path, **fields):
        return self.post(path, data=self.form(path) | fields)


def diary(title, films):
    """A file of Letterboxd's, in which each made-up film was seen once."""
    rows = (f"2020-01-02,{title} {n},2001,https://boxd.it/{title}{n},3,,,2020-01-01\n" for n in range(films))
    return "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n" + "".join(rows)
