from django.db import connection
from django.test.utils import CaptureQueriesContext

from filmtrust.films.models import Genre
from filmtrust.trust.services import follow, set_level
from tests.club import new_member
from tests.site.affinity.conftest import TASTE, give, sight


def test_every_page_makes_the_same_queries_with_more_in_it(owner, friend, films, browser):
    def grow(numbers, some):
        give(owner, some[1:], TASTE)
        give(friend, some, [5, *TASTE])
        for n in numbers:
            near, far = new_member(f"near{n}"), new_member(f"far{n}")
            set_level(owner, near, 2)
            follow(near, far)
            follow(far, owner)
            Genre.objects.create(name=f"Genre {n}").films.set(some)
            for member in (near, far):
                give(member, some[1:], TASTE)
        counts = {}
        for path in sight(browser, "friend"):
            with CaptureQueriesContext(connection) as queries:
                assert browser.get(path).status_code == 200
            counts[path] = len(queries)
        return counts

    assert grow(range(1), films[:12]) == grow(range(1, 6), films[12:])
