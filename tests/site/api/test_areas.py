"""A member's doings in each area, through the API alone."""

from datetime import date

from filmtrust.exports.selectors import application_of
from filmtrust.exports.services import approve
from filmtrust.lookups.models import FilmData, Listing, Search
from filmtrust.ratings.models import Review
from filmtrust.ratings.services import rate
from tests.club import new_film, set_visibility, work
from tests.site.api.conftest import Api
from tests.site.exports.club import CONSENTING, fill_club
from tests.site.exports.conftest import few_trials, store  # noqa: F401
from tests.site.imports.files import imported, rating_file


def names(people):
    return [person["username"] for person in people]


def test_settings_and_invitations(api, visitor):
    api.call("PATCH", "me/", bio="Hello.", network_only=True)
    me = api.call("PATCH", "me/", visibility="friends", username="ignored")
    assert list(me.values())[:5] == ["owner", "The Owner", "Hello.", "friends", True]
    invitation = api.call("POST", "invitations/", note="Sam")
    assert visitor.get(invitation["link"], follow=True).status_code == 200
    api.call("DELETE", f"invitations/{invitation['id']}/")
    assert api.every("invitations/") == []


def test_following_trusting_and_blocking(api, stranger):
    stranger.display_name = "A Hidden Name"
    set_visibility(stranger, "friends")
    api.call("PUT", "follows/stranger/")
    assert [(one["name"], one["visible"]) for one in api.every("friends/")] == [("stranger", False)]
    assert api.status("GET", "people/stranger/") == 404
    api.call("PUT", "trust/stranger/", level=9)
    api.call("DELETE", "trust/stranger/?keep_follow=true")
    assert api.call("GET", "trust/stranger/").items() >= {"stated": False, "following": True}.items()
    for _ in range(2):
        api.call("PUT", "blocks/stranger/")
    assert (api.every("friends/"), names(api.every("friends/?show=blocked"))) == ([], ["stranger"])
    assert Api(stranger).status("GET", "people/owner/") == 404
    api.call("DELETE", "blocks/stranger/")
    assert Api(stranger).call("GET", "people/owner/")["name"] == "The Owner"


def test_adding_a_film_and_marking_it(api, owner):
    film = api.call("POST", "films/", title="Salt", year=1995, genres=["Drama"])
    assert (film["genres"], api.status("POST", "films/", title="Salt", year=1995)) == (["Drama"], 400)
    for path in ("seen", "watchlist", "not-interested"):
        api.call("PUT", f"{path}/{film['id']}/")
    assert api.call("GET", f"films/{film['id']}/").items() >= {"seen": True, "on_watchlist": True}.items()
    assert [one["title"] for one in api.every("not-interested/")] == ["Salt"]
    search = Search.objects.create(member=owner, query="x", found=[["wikidata", {"title": "Found", "year": 2001}]])
    added = api.call("POST", f"lookups/{search.pk}/add/0/")
    assert api.call("GET", f"lookups/{search.pk}/")["finds"][0]["film"] == added["id"]


def test_streaming_services(api, film):
    FilmData.objects.create(tmdb_on=True)
    listing = Listing.objects.create(film=film, tmdb_id=1, region="US", synopsis="Boats.")
    listing.offers.create(kind="flatrate", provider_id=8, provider="Flix")
    assert api.call("PUT", "services/", mine=[8])["results"] == [{"id": 8, "name": "Flix", "mine": True}]
    assert api.status("PUT", "services/", mine=[2**70]) == 400
    shown = api.call("GET", f"films/{film.pk}/")
    assert (shown["synopsis"], shown["offers"]) == ("Boats.", {"Stream": ["Flix"]})


def test_an_entry_keeps_what_a_change_leaves_out_and_hides_a_private_rating(api, owner, friend, film):
    log = {"watched_on": "2020-01-02", "stars": 4, "tags": ["cinema"], "review": "Fine.", "private": True}
    entry, theirs = api.call("POST", "diary/", film=film.pk, as_rating=True, **log), Api(friend)
    path, review = f"diary/{entry['id']}/", f"reviews/{entry['review_id']}/"
    assert api.call("PATCH", path, note="Rain.") == entry | {"note": "Rain."}
    assert (theirs.every("people/owner/diary/"), theirs.status("GET", review)) == ([], 404)
    api.call("PATCH", path, private=False)
    [shown] = theirs.every("people/owner/diary/?year=2020")
    assert (shown["note"], shown["stars"], theirs.call("GET", review)["stars"]) == ("Rain.", None, None)
    assert (theirs.status("PATCH", path, note="x"), theirs.status("DELETE", review)) == (404, 404)
    assert Review.objects.get().get_absolute_url() == f"/{review}"
    api.call("DELETE", path)
    api.call("PATCH", review, private=True)
    rewritten = api.call("PUT", f"films/{film.pk}/review/", text="Better.")
    assert (rewritten["id"], rewritten["text"], rewritten["private"]) == (entry["review_id"], "Better.", True)


def test_a_shared_list_and_what_is_said_of_it(api, friend, film):
    path, other, theirs = f"lists/{api.call('POST', 'lists/', name='Ports')['id']}/", new_film("Other"), Api(friend)
    api.call("PUT", f"{path}films/{film.pk}/", note="Mine.")
    assert theirs.status("PUT", f"{path}films/{other.pk}/") == 404
    api.call("PUT", f"{path}editors/friend/")
    theirs.call("PUT", f"{path}films/{other.pk}/", place=1)
    assert theirs.status("PUT", f"{path}films/{film.pk}/", note="Theirs.", place=1) == 400
    assert [item["note"] for item in api.every(f"{path}films/")] == ["", "Mine."]
    theirs.call("DELETE", f"{path}editors/friend/")
    theirs.call("PUT", f"{path}like/")
    comment = theirs.call("POST", f"{path}comments/", text="Buy pills.")
    assert api.call("GET", path)["reactions"] == {"likes": 1, "liked": False, "comments": 1}
    assert [story["lists"][0]["size"] for story in theirs.every("feed/")] == [2]
    assert [line["text"] for line in api.every("notifications/")][1:] == ["commented on your list", "liked your list"]
    api.call("POST", "notifications/read/")
    assert all(line["read"] for line in api.every("notifications/"))
    api.call("POST", f"comments/{comment['id']}/report/", reason="spam")
    api.call("DELETE", f"comments/{comment['id']}/")
    assert api.every(f"{path}comments/") == []
    api.call("PATCH", path, private=True)
    assert {theirs.status("GET", path + part) for part in ("", "films/", "comments/", "like/", "editors/")} == {404}


def test_a_night_from_invitation_to_diary(api, friend, stranger, film):
    rate(stranger, film, 5)
    work()
    night = api.call("POST", "nights/", name="Friday", date=str(date.today()), invitees=["friend"])
    path, guest = f"nights/{night['id']}/", Api(friend)
    work()
    api.call("PUT", f"{path}votes/{film.pk}/")
    assert [option["voters"] for option in api.call("GET", path)["shortlist"]] == [["The Owner"]]
    api.call("PUT", f"{path}film/", film=film.pk)
    assert film.title not in guest.send("GET", path).text + guest.send("GET", "nights/").text
    guest.call("PUT", f"{path}reply/", going=True)
    assert guest.call("GET", path)["film"]["id"] == film.pk
    assert guest.call("POST", f"{path}log/", stars=4)["tags"] == ["movie night"]
    assert (guest.status("DELETE", path), Api(stranger).status("GET", path)) == (404, 404)


def test_comparisons_and_statistics(api, owner, friend, stranger):
    for n in range(12):
        film = new_film(f"Film {n}", runtime=60)
        for member in (friend, stranger, owner):
            rate(member, film, 1 + n % 5, private=member == friend and n == 0)
    together = api.call("GET", "people/friend/together/")
    assert (together["comparison"]["overall"]["close"], together["standing"]["record"]["miss"]) == (11, 0)
    assert together["suggested_level"] >= 8
    assert api.call("GET", "people/friend/statistics/")["summary"]["hours"] == 11
    assert names(one["member"] for one in api.every("suggestions/")) == ["stranger"]
    api.call("PUT", "suggestions/dismissed/stranger/")
    assert api.every("suggestions/") == []
    api.call("DELETE", "suggestions/dismissed/")
    assert len(api.every("suggestions/")) == 1


def test_an_imports_conversion_and_discarding_it(api, owner):
    path = f"imports/{imported(owner, rating_file(4, '2020-01-01'), preview=True).pk}/"
    assert api.call("GET", f"{path}conversion/?scale=1&scale=10")["results"][0]["stars"] == 2
    assert api.status("GET", f"{path}conversion/?scale=nan&scale=inf") == 400
    api.call("POST", f"{path}discard/")
    assert api.every("imports/") == []


def test_research_from_consent_to_download(api, owner, friend, boss):
    fill_club(**CONSENTING)
    api.call("PUT", "research/consent/", anonymised=True, pseudonymised=False)
    assert api.call("GET", "research/consent/") == {"anonymised": True, "pseudonymised": False}
    api.call("PUT", "research/application/", affiliation="None", purpose="To learn.", accepts_terms=True)
    assert api.status("POST", "research/exports/") == 400
    approve(application_of(owner), by=boss)
    path = f"research/exports/{api.call('POST', 'research/exports/')['id']}/"
    work()
    [export] = api.every("research/exports/")
    assert (export["state"], export["counts"]["ratings"] > 0) == ("ready", True)
    assert Api(friend).status("POST", f"{path}download/") == 404
    assert api.send("POST", f"{path}download/").getvalue().startswith(b"PK")
