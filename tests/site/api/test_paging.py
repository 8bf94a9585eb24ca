from datetime import date

from django.urls import reverse

from filmtrust.api.urls import urlpatterns
from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.lists.services import add_to_watchlist, drop_from_watchlist
from tests.club import new_film
from tests.site.api.conftest import real_values


def test_every_list_is_the_same_one_at_a_time(api, ids):
    routes = [route for route in urlpatterns if hasattr(getattr(route.callback, "cls", None), "get")]
    paths = [reverse(f"api:{one.name}", kwargs=real_values(one, ids)).removeprefix("/api/v1/") for one in routes]
    paths = [f"{path}?" for path in paths if path != "export/" and "next" in api.send("GET", path).json()]
    paths += ["films/?order=newest&", "films/?q=film&", "diary/?tag=cinema&", "people/?q=o&"]
    whole = {path: api.every(f"{path}limit=200") for path in paths}
    assert {path: api.every(f"{path}limit=1") for path in paths} == whole
    assert sum(len(results) > 1 for results in whole.values()) > 25


def test_a_page_carries_on_through_ties_blanks_inserts_and_deletions(api, owner, film):
    days = [date(2020, 1, 2), date(2020, 1, 1), date(2020, 1, 1), None, None]
    entries = [log_viewing(owner, film, Log(day, note=str(n))) for n, day in enumerate(days)]
    page, notes = api.call("GET", "diary/?limit=1"), []
    while notes.append(page["results"][0]["note"]) or page["next"]:
        for _ in range(2):
            log_viewing(owner, film, Log(date(2021, 1, 1), note="newer"))
        entries[int(notes[-1])].delete()
        page = api.get(page["next"]).json()
    assert notes == ["0", "2", "1", "4", "3"]


def test_so_does_a_watchlist(api, owner):
    films = [new_film(f"Film {n}") for n in range(5)]
    for film in films[:4]:
        add_to_watchlist(owner, film)
    first = api.call("GET", "watchlist/?limit=1")
    add_to_watchlist(owner, films[4])
    second = api.get(first["next"]).json()
    drop_from_watchlist(owner, films[2])
    pages = (first, second, api.get(second["next"]).json())
    assert [page["results"][0]["title"] for page in pages] == ["Film 3", "Film 2", "Film 1"]


def test_a_cursor_opens_only_its_own_list(api, film):
    new_film("Another")
    following = api.call("GET", "films/?limit=1")["next"]
    assert api.get(following).status_code == 200
    for changed in (f"{following}&order=newest", following.replace("films/", "ratings/")):
        assert list(api.get(changed).json()["fields"]) == ["cursor"]
