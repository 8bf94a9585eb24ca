"""A member with spare accounts tries to read a friend's trust in them."""

import numpy as np
from django.db import transaction

from filmtrust.accounts.services import base_picks_on_network
from filmtrust.nights.tastes import Tastes
from filmtrust.ratings.services import rate, write_review
from filmtrust.trust.levels import band, blur
from filmtrust.trust.services import follow, set_level
from tests.club import change_site, new_film, new_member, signed_in, work
from tests.privacy.sight import plain, text_of

LEVELS = (None, -1, 1, 4, 5, 7, 8, 10)


def test_they_learn_the_blurred_copy_and_no_more(owner):
    """The owner follows the snoop and one of the snoop's spares, who disagree on every film.

    Two more spares follow the owner alone, so all they are told is a mix of the two, by the owner's trust.
    """
    snoop, anchor, *watchers = (new_member(name) for name in ("snoop", "anchor", "watcher", "walker"))
    films = [new_film(f"Probe {n}") for n in range(3)]
    for at, film in enumerate(films):
        for author, stars in ((snoop, 5 - at), (anchor, 0.5 + at)):
            rate(author, film, stars)
            write_review(author, film, text=f"By {author}.")
    for follower in (snoop, *watchers):
        set_level(follower, owner, 10)
    base_picks_on_network(watchers[1], True)
    follow(owner, anchor)
    follow(owner, snoop)
    browsers = [plain(signed_in(member)) for member in (snoop, *watchers)]
    asked = "&".join(f"film={film.pk}" for film in films)
    paths = [
        "/",
        "/picks/overlooked/",
        "/feed/",
        "/notifications/",
        f"/films/{films[0].pk}/",
        "/people/owner/together/",
    ]
    paths += [f"/friends/{page}" for page in ("", "suggested/?whole=1", "network/?trust=1", "record/")]
    paths += ["/people/owner/following/", "/api/v1/recommendations/", f"/api/v1/predictions/?{asked}"]

    # Under this secret, the lowest band and the highest have the same copy, and the middle one has another.
    def copies(secret):
        return {band(level): blur(secret, owner.pk, snoop.pk, level) for level in LEVELS}

    secret = next(text for text in map(str, range(999)) if (to := copies(text))[3] == to[9] != to[6])
    change_site(blur_secret=secret)
    owner.links_out.filter(trusted=snoop).update(shared_level=copies(secret)[6])

    learned = {}
    for level in LEVELS:
        with transaction.atomic():
            if level:
                set_level(owner, snoop, level)
            work()
            shortlist = Tastes([snoop, owner]).stars(np.array([film.pk for film in films])).tolist()
            seen = (str(shortlist), *(text_of(browser.get(path)) for browser in browsers for path in paths))
            learned.setdefault(seen, set()).add(level)
            transaction.set_rollback(True)
    assert sorted(learned.values(), key=len) == [{None, 5, 7}, {-1, 1, 4, 8, 10}]
