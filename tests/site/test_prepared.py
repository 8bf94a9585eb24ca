from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.db.models import Count
from django.utils import timezone

from filmtrust.core.prepared import FIRST_NUMBER, counted, fetch, fetch_first, fetch_sql
from filmtrust.films.models import Film
from filmtrust.ratings.models import Rating
from filmtrust.ratings.services import rate
from filmtrust.trust.visibility import visible_members
from tests.club import change_site, new_film, new_member, set_visibility


def test_one_statement_serves_any_member_and_any_number_of_ids(owner, friend):
    films = [new_film(f"Film {n}") for n in range(3)]
    for member, film in ((owner, films[0]), (owner, films[1]), (friend, films[2])):
        rate(member, film, 4, private=film == films[1])

    def seen(viewer, ids):
        found = fetch(
            lambda: Rating.objects.visible_to(viewer).filter(film__in=ids).select_related("film").order_by("pk")
        )
        assert all(rating.rated_at.tzinfo and isinstance(rating.private, bool) for rating in found)
        return [rating.film for rating in found]

    everything = [film.pk for film in films]
    assert seen(owner, everything) == films
    assert seen(friend, [*everything, *range(1000, 50_000), 10**30]) == [films[0], films[2]]
    assert seen(owner, []) == []


def test_text_times_and_slices(owner, film):
    rate(owner, film, 3)

    def count(title, since, rows):
        return fetch_first(
            lambda: Film.objects.filter(title=title, ratings__rated_at__gt=since).values_list(Count("ratings"))[rows]
        )

    then, first = timezone.now() - timedelta(1), slice(1)
    assert count(film.title, then, first) == (1,)
    assert count("'%s", then, first) is count(film.title, timezone.now(), first) is None
    assert count(film.title, then, slice(1, 2)) is None
    assert fetch_sql(lambda: counted(owner.ratings.all(), Film.objects.none())) == [(1, 0)]


def test_variables_that_are_equal_compare_so(owner, friend):
    def rows(one, other):
        return len(fetch(lambda: visible_members(one).filter(pk=one.pk) if one == other else visible_members(one)))

    assert (rows(owner, friend), rows(friend, friend), rows(friend, owner)) == (2, 1, 2)


def test_what_a_visitor_may_see_is_never_remembered(owner):
    set_visibility(owner, "public")
    visitor = AnonymousUser()
    for is_open in (True, False):
        change_site(open_to_visitors=is_open)
        assert fetch(lambda: visible_members(visitor)) == [owner] * is_open


def test_a_query_that_would_go_stale_is_refused(film):
    title, year, films = film.title, film.year, Film.objects.all()
    for write in (
        lambda: Film.objects.filter(title=film.title),
        lambda: Film.objects.filter(title__contains=title),
        lambda: Film.objects.filter(year=year + 1),
        lambda: films.filter(year=year),
    ):
        with pytest.raises(TypeError, match="prepared query"):
            fetch(write)


def test_no_row_is_given_a_stand_in(site, film):
    member = new_member("real", pk=FIRST_NUMBER)
    rate(member, film, 3)
    assert fetch_first(lambda: member.ratings.all()).member.username == "real"
