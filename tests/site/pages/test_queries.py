"""Each area's own tests do the same for its pages."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from filmtrust.accounts.services import invite, issue_api_token
from filmtrust.films.models import Genre
from filmtrust.imports.services import confirm
from filmtrust.ratings.services import rate, write_review
from filmtrust.trust.services import follow
from tests.club import new_film, new_member
from tests.site.imports.files import RATINGS, imported, worked

PATHS = (
    *("/", "/welcome/", "/films/", "/films/?genre=Drama", "/films/?q=film", "/films/suggestions/?q=film"),
    *("/films/{film}/", "/films/{film}/friends/", "/films/add/", "/api/v1/recommendations/"),
    *("/friends/", "/friends/?show=followers", "/people/", "/people/friend/", "/people/friend/following/"),
    *("/settings/", "/invitations/", "/imports/", "/imports/items/{item}/"),
    *("/imports/{preview}/", "/imports/{done}/", "/imports/{done}/?show=created"),
)


def test_a_page_makes_the_same_queries_on_a_fuller_site(owner, friend, film, browser):
    drama = Genre.objects.create(name="Drama")

    def grow(numbers):
        rows = ""
        for n in numbers:
            member, other = new_member(f"member{n}"), new_film(f"Film {n}")
            other.genres.add(drama)
            for truster, trusted in ((owner, member), (member, owner), (friend, member)):
                follow(truster, trusted)
            for rater, rated in ((member, film), (member, other), (friend, other)):
                rate(rater, rated, 1 + n % 5)
            write_review(member, film, text="Seen it.")
            invite(owner)
            issue_api_token(owner, by=None)
            rows += f"2020-01-01,Film {n},2002,a{n},3\n2020-01-01,Novelty {n},1950,b{n},3\n"
        preview, done = (imported(owner, RATINGS + rows, preview=True) for _ in range(2))
        confirm(done)
        names = {"film": film.pk, "preview": preview.pk, "done": worked(done).pk, "item": done.items.earliest("pk").pk}
        counts = {}
        for path in PATHS:
            browser.get(path.format(**names))
            with CaptureQueriesContext(connection) as queries:
                assert browser.get(path.format(**names)).status_code == 200
            counts[path] = len(queries)
        return counts

    assert grow(range(10, 21)) == grow(range(21, 25))  # both are over a page of reviews, which takes a few more
