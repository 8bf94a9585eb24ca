"""The same request several times at once, and different members' writes across each other."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from tests.faults.club import PASSWORD, Visitor, diary

COPIES = 4


def at_once(deed):
    start = Barrier(COPIES)
    with ThreadPoolExecutor(COPIES) as pool:
        return list(pool.map(lambda _: (start.wait(), deed())[1], range(COPIES)))


def again(api, method, path, **body):
    """One copy must succeed, and none may fail on the site's side. All that make something must name the same one."""
    replies = at_once(lambda: api.send(method, f"/api/v1/{path}", body or None))
    assert min(replies)[0] < 300, replies
    assert max(replies)[0] < 500, replies
    made = [json.loads(content or "{}") for status, content in replies if status < 300]
    assert len({reply.get("id") for reply in made}) == 1, made
    return made[0].get("id")


def count(club, rows):
    return club.query(f"SELECT count(*) FROM {rows}")[0][0]


def test_ratings_trust_and_the_diary(club):
    cat, film, seen = club.cat, next(club.films), next(club.films)
    for path, body in {
        f"watchlist/{film}/": {},
        f"not-interested/{film}/": {},
        f"ratings/{film}/": {"stars": 4},
        f"films/{film}/review/": {"text": "Fine."},
        f"seen/{seen}/": {},
        "follows/bob/": {},
        "trust/bob/": {"level": 8},
        "blocks/bob/": {},
    }.items():
        again(cat, "PUT", path, **body)
    entry = again(cat, "POST", "diary/", film=film, watched_on="2020-01-01", tags=["a"], review="Again.")
    assert cat.call("POST", "diary/", film=film, watched_on="2020-01-01", tags=["a"], review="Other.")["id"] != entry
    assert [count(club, f"ratings_viewing WHERE film_id = {one}") for one in (film, seen)] == [2, 1]
    for path in (f"diary/{entry}/", f"ratings/{film}/", f"seen/{seen}/", "blocks/bob/"):
        again(cat, "DELETE", path)


def test_lists_comments_likes_and_reports(club):
    film, made = next(club.films), again(club.ann, "POST", "lists/", name="Twice")
    again(club.ann, "PUT", f"lists/{made}/films/{film}/", note="Once.")
    again(club.ann, "PUT", f"lists/{made}/editors/bob/")
    again(club.bob, "PUT", f"lists/{made}/like/")
    comment = again(club.bob, "POST", f"lists/{made}/comments/", text="Good list.")
    again(club.cat, "POST", f"comments/{comment}/report/", reason="spam")
    tables = ("social_like", "social_comment", "social_report", "social_notification WHERE comment_id IS NOT NULL")
    assert [count(club, table) for table in tables] == [1] * 4
    again(club.bob, "DELETE", f"comments/{comment}/")
    again(club.ann, "DELETE", f"lists/{made}/")


def test_a_night_and_its_votes(club):
    club.rate()
    night = f"nights/{again(club.ann, 'POST', 'nights/', name='Twice', invitees=['bob'])}/"
    again(club.bob, "PUT", f"{night}reply/", going=True)
    again(club.ann, "PUT", f"{night}filters/", allows_rewatches=True)
    club.settles()
    film = club.ann.call("GET", night)["shortlist"][0]["film"]["id"]
    again(club.bob, "PUT", f"{night}votes/{film}/")
    again(club.ann, "PUT", f"{night}film/", film=film)
    again(club.bob, "POST", f"{night}log/")
    assert [count(club, table) for table in ("nights_night", "nights_guest", "nights_vote")] == [1, 2, 1]


def test_films_imports_and_exports(club):
    again(club.cat, "POST", "films/", title="Added Twice", year=1999)
    replies = at_once(lambda: club.upload(club.cat, diary("Twice", 3)))
    assert {reply.status_code for reply in replies} == {202}
    again(club.cat, "PUT", "research/application/", affiliation="A school", purpose="Study", accepts_terms=True)
    with club.database() as database:
        database.execute("UPDATE exports_researcher SET status = 'approved'")
    club.set_trap("export.computed")  # or so small a site's would be turned down between two copies
    again(club.cat, "POST", "research/exports/")
    club.clear_traps()
    club.settles()
    assert count(club, "ratings_viewing JOIN films_film f ON f.id = film_id WHERE title LIKE 'Twice %'") == 3
    assert count(club, "exports_edition") == 1


def test_inviting_and_joining(club):
    invitation = again(club.cat, "POST", "invitations/", note="For Dan")
    [(token,)] = club.query(f"SELECT token FROM accounts_invitation WHERE id = {invitation}")
    dan = Visitor(club.url)
    form = dan.form(f"/join/{token}/") | {"username": "dan", "password1": PASSWORD, "follow": "on"}
    replies = at_once(lambda: dan.post("/accounts/signup/", data=form, allow_redirects=False))
    assert max(reply.status_code for reply in replies) < 500
    assert count(club, "accounts_member WHERE username = 'dan'") == 1


def test_writes_that_cross_each_other_and_the_workers(club):
    """They lock members, links, films' tallies and jobs in different orders."""
    films = [next(club.films) for _ in range(2)]

    def churn(seed):
        chance, statuses = random.Random(seed), set()
        api, other = [(club.bob, "cat"), (club.cat, "bob")][seed % 2]
        for _ in range(12):
            film = chance.choice(films)
            method, path, body = chance.choice(
                [
                    ("PUT", f"ratings/{film}/", {"stars": chance.randint(1, 5)}),
                    ("DELETE", f"ratings/{film}/", None),
                    ("POST", "diary/", {"film": film, "stars": chance.randint(1, 5), "as_rating": True}),
                    ("PUT", f"trust/{other}/", {"level": chance.randint(1, 10)}),
                    ("DELETE", f"follows/{other}/", None),
                    ("PATCH", "me/", {"visibility": chance.choice(["members", "public"])}),
                ]
            )
            statuses.add(api.send(method, f"/api/v1/{path}", body)[0])
        return statuses

    with ThreadPoolExecutor(6) as pool:
        assert max(set().union(*pool.map(churn, range(6)))) < 500
    club.bob.call("DELETE", "follows/cat/")
    club.recovers()
