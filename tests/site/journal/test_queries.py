from datetime import date

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.lists.services import add_editor, add_to_list, add_to_watchlist, create_list, write_note
from filmtrust.ratings.seen import ORDERS
from filmtrust.ratings.services import rate
from filmtrust.trust.services import follow
from tests.club import new_film, new_member, signed_in, work


def test_every_page_makes_the_same_queries_with_more_in_it(owner, friend, film, browser):
    plain, noted = create_list(owner, name="Plain", is_ranked=True), create_list(owner, name="Noted")
    viewing = log_viewing(owner, film, Log(date(2020, 1, 1), review="Words."))
    tabs = [
        *(f"?sort={order}" for order in ORDERS),
        "diary/",
        "diary/?tag=a&year=2020",
        "reviews/",
        "watchlist/",
        "lists/",
    ]
    shared = [f"/people/owner/{tab}" for tab in tabs]
    shared += [record.get_absolute_url() for record in (plain, noted, viewing.review, film)]
    shared += [reverse("arrange_list", args=[noted.pk]) + "?q=harbour"]
    own = [f"/films/{film.pk}/{view}/" for view in ("log", "lists", "review")] + ["/diary/log/?q=harbour"]
    own += [reverse("share_list", args=[noted.pk]), reverse("edit_viewing", args=[viewing.pk])]
    add_editor(owner, noted, friend)
    visits = [(browser, path) for path in shared + own] + [(signed_in(friend), path) for path in shared]

    def grow(numbers):
        for n in numbers:
            member, seen, wanted = new_member(f"member{n}"), new_film(f"Film {n}"), new_film(f"Wanted {n}")
            follow(owner, member)
            follow(member, owner)
            add_editor(owner, noted, member)
            for author, logged in ((owner, seen), (owner, film), (member, film)):
                log_viewing(author, logged, Log(date(2020, n, 1), stars=3, as_rating=True, tags=["a"], review="Words."))
            rate(member, wanted, 4)
            add_to_watchlist(owner, wanted)
            theirs = create_list(member, name="Theirs")
            add_editor(member, theirs, owner)
            for film_list in (plain, noted, theirs, create_list(owner, name=f"List {n}")):
                add_to_list(owner, film_list, wanted)
            write_note(owner, noted, wanted, "A note.")
        work()
        counts = []
        for client, path in visits:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(path).status_code == 200, path
            counts.append((path, len(queries)))
        return counts

    assert grow(range(1, 7)) == grow(range(7, 13))  # both have over a page of reviews
