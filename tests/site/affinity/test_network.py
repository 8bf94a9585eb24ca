import subprocess
import sys
from itertools import combinations
from math import dist

import pytest

from filmtrust.affinity.layout import CENTRE, lay_out
from filmtrust.affinity.network import network_of
from filmtrust.trust.services import follow, set_level
from tests.club import new_member
from tests.site.affinity.conftest import words


def test_the_drawing_in_words_and_trust_only_on_request(owner, friend, stranger, browser):
    idol, far = new_member("idol"), new_member("far")
    for truster, trusted in ((friend, idol), (friend, stranger), (stranger, far)):
        follow(truster, trusted)
    set_level(owner, idol, 9)
    page = words(browser.get("/friends/network/"))
    assert "friend Follows you, stranger and idol. idol One step further stranger Followed by friend." in page
    assert "/people/far/" not in browser.get("/friends/network/").text
    assert "idol High trust" in words(browser.get("/friends/network/?trust=1"))


def test_many_friends_are_paged_from_the_best_connected(owner):
    friends = [new_member(f"friend{n}") for n in range(30)]
    for n, friend in enumerate(friends):
        follow(owner, friend)
        follow(friend, new_member(f"further{n}"))
    follow(friends[-1], friends[0])
    first, second = network_of(owner), network_of(owner, 2)
    assert (len(first.friends.items), len(first.further), first.friend_count) == (26, 8, 30)
    assert [node.member for node in second.friends.items] == friends[25:29]
    assert network_of(owner) == first


@pytest.mark.parametrize(("friends", "further"), [(1, 0), (2, 14), (12, 14), (20, 14), (26, 8)])
def test_faces_keep_apart_on_a_phone(friends, further):
    people = range(1, 1 + friends + further)
    places = lay_out(0, people[:friends], people[friends:], [(1, other) for other in people[1:]])
    pixels = [(3.82 * x, 6.4 * y) for x, y in (CENTRE, *places.values())]
    assert len(places) == len(people)
    assert min(dist(*pair) for pair in combinations(pixels, 2)) > 60


def test_the_site_starts_without_its_heavy_libraries():
    code = "import django, sys; django.setup(); import filmtrust.urls; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "filmtrust.affinity.layout" in loaded
    assert not {"networkx", "scipy.optimize"} & set(loaded)
