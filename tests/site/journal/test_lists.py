import pytest
from django.urls import reverse

from filmtrust.community.membership import delete_member
from filmtrust.core.errors import RefusedError
from filmtrust.ratings.diary.services import mark_seen
from filmtrust.ratings.lists import services
from filmtrust.ratings.lists.selectors import items_of
from filmtrust.ratings.models import FilmList, ListItem
from filmtrust.ratings.services import rate
from filmtrust.trust import services as trust
from tests.club import signed_in
from tests.site.journal.conftest import titles


@pytest.fixture
def shelf(owner, films):
    film_list = services.create_list(owner, name="Animals", is_ranked=True)
    for film in films:
        services.add_to_list(owner, film_list, film)
    return film_list


def url(view, *records):
    return reverse(view, args=[record.pk for record in records])


def order(film_list):
    return "".join(item.film.title[0].upper() for item in items_of(film_list))


def test_a_list_from_start_to_finish(owner, films, browser):
    arrange = browser.post("/lists/new/", {"name": "<Pets>", "description": "For **rainy** days."}).url
    made = FilmList.objects.get()
    assert url("change_list_item", made, films[2]) in browser.get(f"{arrange}?q=cat").text
    for film in (*films[:3], films[0]):
        browser.post(url("change_list_item", made, film), {"turn": "on"})
    browser.post(url("list_note", made, films[1]), {"note": "It ||stings||."})
    rate(owner, films[0], 4)
    mark_seen(owner, films[1])
    page = browser.get(made.get_absolute_url())
    assert titles(page) == ["Ant", "Bee", "cat"]
    assert all(part in page.text for part in ("&lt;Pets&gt;", "<strong>rainy", '"spoiler"', "<strong>2</strong> of 3"))
    assert f'value="http://testserver{made.get_absolute_url()}"' in browser.get(url("share_list", made)).text

    browser.post(url("change_list_item", made, films[0]), {"turn": "off"})
    browser.post(url("edit_list", made), {"name": "Fewer pets", "is_ranked": "on"})
    assert "2 films · ranked" in browser.get("/people/owner/lists/").text
    browser.post(url("delete_list", made))
    assert not FilmList.objects.exists()


def test_a_new_list_from_a_films_page(shelf, film, browser):
    page = browser.post(url("film_lists", film), {"name": "Harbours", "private": "on"}, follow=True).text
    assert 'aria-label="Added: Harbours"' in page
    assert 'aria-label="Add: Animals"' in page
    assert FilmList.objects.get(name="Harbours").private


@pytest.mark.parametrize("positions", [(1, 2, 3, 4), (0, 1, 7, 90), (0, 0, 5, 5)])
def test_moving_whatever_positions_an_import_left(shelf, films, browser, positions):
    for film, position in zip(films, positions, strict=True):
        ListItem.objects.filter(film=film).update(position=position)
    for film, how, expected in (
        (0, {"by": -1}, "ABCD"),
        (0, {"by": 1}, "BACD"),
        (3, {"to": 1}, "DBAC"),
        (1, {"to": 999}, "DACB"),
        (2, {"by": -1}, "DCAB"),
        (2, {"to": "x"}, "DCAB"),
    ):
        browser.post(url("move_list_item", shelf, films[film]), how)
        assert order(shelf) == expected


def test_a_film_moved_to_another_page_is_followed_there(shelf, films, browser, monkeypatch):
    for module in ("lists", "items"):
        monkeypatch.setattr(f"filmtrust.pages.journal.{module}.ITEMS_ON_A_PAGE", 2)
    page = browser.post(url("move_list_item", shelf, films[1]), {"by": 1}, follow=True)
    assert titles(page) == ["Bee", "Dög"]
    assert '<p class="rank">3</p>' in browser.get(f"{shelf.get_absolute_url()}?page=2").text


def test_an_editor_adds_and_reorders_and_changes_only_their_own_items(friend, shelf, films, film, browser):
    helper = signed_in(friend)
    assert helper.post(url("change_list_item", shelf, film)).status_code == 404
    browser.post(url("set_list_editor", shelf), {"friend": "friend"})
    assert "with The Owner" in helper.get("/people/friend/lists/").text
    helper.post(url("change_list_item", shelf, film))
    helper.post(url("move_list_item", shelf, films[3]), {"to": 1})
    for noted in (film, films[0]):
        helper.post(url("list_note", shelf, noted), {"note": "By the friend."})
    assert helper.htmx(url("change_list_item", shelf, films[0]), {"turn": "off"}).status_code == 400
    assert (order(shelf), ListItem.objects.exclude(note="").get().film) == ("DABCH", film)
    for view in ("edit_list", "delete_list", "set_list_editor"):
        assert helper.post(url(view, shelf), {"name": "Mine", "friend": "friend"}).status_code == 404
    delete_member(friend)
    assert order(shelf) == "DABC"


@pytest.mark.parametrize("how", ["removed", "stepped down", "private", "unfollowed", "blocked", "blocked and forgiven"])
def test_what_ends_editing(owner, friend, shelf, film, browser, how):
    services.add_editor(owner, shelf, friend)
    helper = signed_in(friend)
    assert helper.get(url("arrange_list", shelf)).status_code == 200
    match how:
        case "removed":
            browser.post(url("set_list_editor", shelf), {"friend": "friend", "turn": "off"})
        case "stepped down":
            helper.post(url("stop_editing_list", shelf))
        case "private":
            browser.post(url("edit_list", shelf), {"name": "Animals", "private": "on"})
        case "unfollowed":
            trust.unfollow(owner, friend)
        case _:
            helper.post("/people/owner/block/")
    if "forgiven" in how:
        trust.unblock(friend, owner)
        trust.follow(owner, friend)
    assert helper.get(url("arrange_list", shelf)).status_code == 404
    with pytest.raises(RefusedError):
        services.add_to_list(friend, shelf, film)


def test_only_a_friend_can_be_made_an_editor(owner, stranger, shelf):
    trust.follow(stranger, owner)
    with pytest.raises(RefusedError, match="people you follow"):
        services.add_editor(owner, shelf, stranger)


@pytest.mark.parametrize(("view", "left"), [("edit_list", ""), ("list_note", "B"), ("move_list_item", "B")])
def test_what_was_changed_by_hand_outlasts_its_import(shelf, films, browser, imported, view, left):
    for model in (FilmList, ListItem):
        model.objects.update(source=imported)
    path = url(view, shelf) if view == "edit_list" else url(view, shelf, films[1])
    browser.post(path, {"name": "Mine", "note": "Mine.", "by": 1})
    imported.delete()
    assert order(FilmList.objects.get()) == left


def test_limits_are_explained(shelf, film, browser, monkeypatch):
    monkeypatch.setattr(services, "MOST_LISTS", 1)
    monkeypatch.setattr(services, "MOST_ITEMS", 4)
    assert "lists at most" in browser.post("/lists/new/", {"name": "Another"}).text
    assert "4 films at most" in browser.htmx(url("change_list_item", shelf, film), {"turn": "on"}).text
