"""Wikidata and TMDB, as mocks, behind the real worker and a real browser."""

import os

from playwright.sync_api import expect

from tests.film_services import KEY, Tmdb, Wikidata
from tests.live.test_browser import PHONE, set_up
from tests.servers import wait_until


def test_from_switching_on_to_a_found_film_with_its_poster(live, new_page):
    with Wikidata() as wikidata, Tmdb() as tmdb:
        wikidata.film("Zzyzx Salt", imdb="tt7000001", tmdb=71, director="Ana Reis")
        tmdb.film(71, "Zzyzx Salt", offers={"US": {"flatrate": ["Reel Club"]}})
        live.environment |= {
            "FILMTRUST_WIKIDATA_URL": f"{wikidata.url}/w/api.php",
            "FILMTRUST_TMDB_URL": f"{tmdb.url}/3",
            "FILMTRUST_TMDB_IMAGES_URL": f"{tmdb.url}/t/p",
        }
        stray = live.folder / "data" / "posters" / "stray.png"
        stray.parent.mkdir(parents=True)
        stray.touch()
        os.utime(stray, (0, 0))
        live.serve()
        wait_until(lambda: not stray.exists())  # the routines run at start, with both services off
        page = set_up(new_page(**PHONE), live, simulate=False)
        page.goto("/admin/")
        page.get_by_role("link", name="Film data services").first.click()
        assert wikidata.asked == tmdb.asked == []
        page.get_by_label("Use Wikidata").check()
        page.get_by_label("Contact").fill("host@films.invalid")
        page.get_by_label("Use TMDB").check()
        page.get_by_label("Token:").fill(KEY)
        page.get_by_role("button", name="Save", exact=True).click()
        expect(page.get_by_text("changed successfully")).to_be_visible()

        page.goto("/films/?q=zzyzx")
        page.get_by_role("button", name="Look it up").click()
        page.get_by_role("button", name="Add Zzyzx Salt (2001)").click()
        expect(page.get_by_text("The story of Zzyzx Salt.")).to_be_visible()
        expect(page.get_by_text("Reel Club")).to_be_visible()
        expect(page.get_by_role("link", name="Ana Reis")).to_have_count(1)
        expect(page.locator(".film-poster img")).to_have_js_property("naturalWidth", 2)

        page.goto("/films/?q=zzyzx")
        expect(page.get_by_role("link", name="Zzyzx Salt (2001)").locator("img")).to_be_visible()
    assert KEY not in live.log
