from datetime import date

from django.db import connection
from django.test.utils import CaptureQueriesContext

from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.lists.services import add_to_list, create_list
from filmtrust.ratings.services import rate
from filmtrust.social.services import add_comment, appoint_editor, like
from filmtrust.trust.services import follow
from tests.club import change_site, new_film, new_member, set_visibility


def test_every_page_makes_the_same_queries_with_more_in_it(review, film_list, owner, film, browser):
    change_site(open_to_visitors=True)
    set_visibility(owner, "public")
    paths = ["/feed/", "/notifications/", "/people/owner/rss/", "/people/owner/reviews/"]
    paths += [record.get_absolute_url() for record in (review, film_list, film)]

    def grow(numbers):
        for n in numbers:
            member, other = new_member(f"member{n}"), new_film(f"Film {n}")
            follow(owner, member)
            follow(member, owner)
            for author, seen in ((member, film), (owner, other)):
                log_viewing(author, seen, Log(date(2020, 1, n), stars=3, as_rating=True, review="Words."))
            rate(member, other, 4)
            theirs = create_list(member, name="Theirs")
            add_to_list(member, theirs, other)
            appoint_editor(member, theirs, owner)
            for post in (review, film_list):
                like(member, post)
                add_comment(member, post, "Hm.")
        counts = []
        for path in paths:
            browser.get(path)
            with CaptureQueriesContext(connection) as queries:
                assert browser.get(path).status_code == 200, path
            counts.append((path, len(queries)))
        return counts

    assert grow(range(1, 2)) == grow(range(2, 8))
