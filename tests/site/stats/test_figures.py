from datetime import date

from filmtrust.stats.groups import Group
from filmtrust.stats.habits import Streak, habits_of
from filmtrust.stats.review import Totals
from filmtrust.stats.selectors import statistics, year_in_review
from tests.site.stats.conftest import logged, many_films, rated


def test_a_worked_example(owner):
    horrors = many_films(3, "Horror", year=1979, runtime=120, director="Ann, Bo", country="Italy")
    dramas = many_films(4, "Drama", runtime=60, director="Bo", country="Japan")
    [unknown] = many_films(1, year=None)
    rated(owner, horrors, 5)
    rated(owner, dramas[:3], 2)
    logged(owner, [dramas[3], unknown, horrors[0]], None)
    logged(owner, horrors[:1], "2020-01-01", tags=["Cinema"])
    logged(owner, horrors[:1], "2021-01-01", tags=["cinema", "late"])

    stats = statistics(owner, owner)
    summary = stats.summary
    assert (summary.films, summary.hours, summary.without_runtime, summary.rewatches) == (8, 12, 1, 1)
    assert summary.ratings.average == 3.5
    assert summary.genres.most_seen == [Group("Drama", 4, 3, 2), Group("Horror", 3, 3, 5)]
    assert [group.name for group in summary.countries.highest_rated] == ["Italy", "Japan"]
    assert summary.directors.most_seen == [Group("Bo", 7, 6, 3.5), Group("Ann", 3, 3, 5)]
    assert (list(summary.decades), summary.favourite_decade.name) == ([1970, 2000], "1970s")
    assert summary.tags == [Group("cinema", 2), Group("late", 1)]
    assert [(one.id, one.times) for one in summary.most_watched] == [(horrors[0].pk, 2)]
    assert (stats.years, stats.undated) == ({2020: 1, 2021: 1}, 7)


def test_ratings_give_dates_only_in_years_without_much_diary(owner):
    films = many_films(8)
    rated(owner, films[:3], 3, "2019-05-01")
    logged(owner, films[3:4], "2019-06-01")
    rated(owner, films[3:5], 3, "2020-05-01")
    logged(owner, films[5:], "2020-06-01")
    stats = statistics(owner, owner)
    assert (stats.years, stats.from_ratings, stats.undated) == ({2019: 4, 2020: 3}, 3, 1)


def test_undated_and_mass_dated_films_count_but_in_no_year(owner):
    rated(owner, many_films(3), 3)
    rated(owner, many_films(6), 3, "2020-01-01")
    logged(owner, many_films(31), "2021-01-01")
    stats = statistics(owner, owner)
    assert (stats.summary.films, stats.undated, stats.years, stats.habits) == (40, 40, {}, None)

    rated(owner, many_films(5), 3, "2020-01-02")
    logged(owner, many_films(30), "2021-01-02")
    assert statistics(owner, owner).years == {2020: 5, 2021: 30}


def test_streaks_cross_new_year_and_weeks_start_on_monday():
    days = [date(2023, 12, 30), date(2023, 12, 31), date(2024, 1, 1), date(2024, 1, 14), date(2024, 1, 22)]
    habits = habits_of([*days, days[3]], today=date(2024, 2, 4))
    assert habits.daily_streak == Streak(3, days[0], days[2])
    assert habits.weekly_streak == Streak(3, days[0], days[3])
    assert (habits.busiest_day, habits.weekdays, habits.months[::11]) == ((days[3], 2), [2, 0, 0, 0, 0, 1, 3], [4, 2])
    assert (habits.present_weeks, habits_of(days, today=date(2024, 2, 5)).present_weeks) == (1, 0)


def test_a_year_goes_by_the_stars_of_the_time(owner, today):
    [new], [old] = many_films(1, year=2022, runtime=180), many_films(1, year=1950, runtime=60)
    others = many_films(10, year=2012, runtime=90)
    rated(owner, [new, old], 2)
    logged(owner, [old], "2022-12-31", stars=5)
    logged(owner, [old], "2022-01-01", stars=1)
    logged(owner, [new], "2022-02-01", stars=4)
    logged(owner, others, "2022-03-01")
    logged(owner, [old], "2023-01-01")

    year = year_in_review(owner, owner, 2022)
    assert (year.totals, year.before) == (Totals(films=12, hours=20, days=4, average=4.5), None)
    assert [one.id for one in year.favourites] == [old.pk, new.pk]
    assert [(one.number, one.watched.id) for one in year.milestones] == [(1, old.pk), (10, others[7].pk), (13, old.pk)]
    assert [group.count for group in year.ages] == [1, 10, 1]
    holders = dict.fromkeys(["best_new", "longest"], new.pk) | dict.fromkeys(["most_watched", "oldest"], old.pk)
    assert {name: one.id for name, one in year.highlights.items()} == holders | {"shortest": old.pk}
    following = year_in_review(owner, owner, 2023)
    assert (following.totals.average, following.summary.rewatches, following.before) == (2, 1, year.totals)


def test_the_present_year_is_compared_up_to_the_same_day(owner, browser, today):
    for day in ("2023-03-13", "2023-03-14", "2024-01-01", "2024-01-02", "2024-01-03"):
        logged(owner, many_films(1), day)
    page = browser.get("/people/owner/statistics/2024/").text
    assert "in film, so far" in page
    assert "<b>Up 2</b> from 1 to 3" in page
    assert "so far" not in browser.get("/people/owner/statistics/2023/").text
