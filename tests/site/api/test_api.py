"""The paths that outside scripts rely on."""

import pytest

from filmtrust.ratings.services import rate
from tests.club import new_film, work


def test_health_needs_no_sign_in(visitor):
    assert visitor.get("/healthz").status_code == 200


def test_a_rating(api, film):
    path = f"/api/v1/ratings/{film.pk}/"
    assert api.get(path).status_code == 404
    assert api.put_json(path, {"stars": 4.5, "private": True}).json()["stars"] == 4.5
    api.put_json(path, {"stars": 3})
    api.put(path, "stars=2", content_type="application/x-www-form-urlencoded")
    assert api.get(path).json().items() >= {"stars": 2, "private": True}.items()
    assert [api.delete(path).status_code, api.get(path).status_code] == [204, 404]


@pytest.mark.parametrize(
    "body",
    [{}, {"stars": 0}, {"stars": 4.2}, {"stars": True}, {"stars": "nan"}, [], "{", pytest.param("[" * 9999, id="deep")],
)
def test_a_bad_rating_is_explained(api, film, body):
    response = api.put_json(f"/api/v1/ratings/{film.pk}/", body)
    assert response.status_code == 400
    assert isinstance(response.json()["detail"], str)


def test_trust(api, friend, stranger):
    assert api.get("/api/v1/trust/friend/").json() == {
        "username": "friend",
        "level": 6,
        "stated": False,
        "following": True,
        "genres": {},
    }
    assert api.put_json("/api/v1/trust/stranger/", {"level": -1}).json()["following"] is False
    assert api.put_json("/api/v1/trust/stranger/", {"level": 9}).json()["following"] is True
    assert [api.delete("/api/v1/trust/stranger/").status_code, api.get("/api/v1/trust/stranger/").status_code] == [
        204,
        404,
    ]


@pytest.mark.parametrize(
    ("name", "level", "status"),
    [
        ("friend", 0, 400),
        ("friend", 7.5, 400),
        ("friend", True, 400),
        ("owner", 5, 400),
        ("nobody", 5, 404),
        ("%00", 5, 404),
    ],
)
def test_bad_trust(api, friend, name, level, status):
    assert api.put_json(f"/api/v1/trust/{name}/", {"level": level}).status_code == status


def test_picks_are_stale_until_my_change_is_reflected(api, friend, film):
    rate(friend, film, 4)
    work()
    [pick] = api.get("/api/v1/recommendations/").json()["results"]
    assert (pick["film"]["title"], pick["network"], pick["reasons"]) == (film.title, 4, ["friend gave it 4★."])
    assert pick["range"][0] < pick["predicted"] == pytest.approx(sum(pick["parts"].values())) != pick["range"][1]
    api.put_json("/api/v1/trust/friend/", {"level": 9})
    assert api.get("/api/v1/recommendations/").json() == {"fresh": False, "next": None, "results": [pick]}
    work()
    assert api.get("/api/v1/recommendations/").json()["fresh"] is True


def test_picks_are_paged(api, friend):
    for n in range(25):
        rate(friend, new_film(f"Film {n}"), 4)
    work()
    first = api.get("/api/v1/recommendations/").json()
    second = api.get(first["next"]).json()
    assert (len({pick["film"]["id"] for pick in first["results"] + second["results"]}), second["next"]) == (25, None)


def test_predictions_come_in_the_order_asked(api, friend, film):
    unrated = new_film("Unrated")
    rate(friend, film, 4)
    work()
    asked = [unrated.pk, film.pk, unrated.pk]
    assert [one["film"]["id"] for one in api.get("/api/v1/predictions/", {"film": asked}).json()["results"]] == asked


@pytest.mark.parametrize(
    ("films", "status"), [([], 400), (["x"], 400), ([1] * 201, 400), ([2**70], 400), ([2**40], 404)]
)
def test_bad_requests_for_predictions(api, films, status):
    response = api.get("/api/v1/predictions/", {"film": films})
    assert (response.status_code, "film" in response.json()["detail"]) == (status, True)


def test_films_are_found_by_title(api, film):
    assert [found["id"] for found in api.get("/api/v1/films/?q=harbour").json()["results"]] == [film.pk]
