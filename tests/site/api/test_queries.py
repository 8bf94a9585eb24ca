from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from filmtrust.api.urls import urlpatterns
from tests.club import work
from tests.site.api.conftest import grow, real_values


def test_no_reply_makes_more_queries_for_more_rows(api, ids, owner, friend, film):
    routes = [route for route in urlpatterns if hasattr(getattr(route.callback, "cls", None), "get")]
    paths = [reverse(f"api:{one.name}", kwargs=real_values(one, ids)) for one in routes if one.name != "schema"]

    def queries(path):
        with CaptureQueriesContext(connection) as made:
            api.get(path)
        return len(made)

    work()
    before = {path: queries(path) for path in paths}
    grow(owner, friend, film, range(2, 7))
    work()
    assert {path: (count, now) for path, count in before.items() if (now := queries(path)) > count + 1} == {}
