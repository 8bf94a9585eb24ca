import threading
from datetime import timedelta

import pytest
from django.core.cache.backends import filebased
from django.db import connection

from filmtrust.accounts.models import Member
from filmtrust.core import cache, transactions
from filmtrust.core.outages import Breaker
from filmtrust.core.transactions import atomic, take_turn
from filmtrust.ratings.diary.services import Log, log_viewing
from tests.club import new_member


@pytest.mark.django_db(transaction=True)
def test_the_loser_of_a_deadlock_runs_again_on_what_it_was_given():
    if connection.vendor == "sqlite":
        pytest.skip("SQLite has one writer.")
    both_hold_one, runs = threading.Barrier(2), []

    @atomic
    def cross(member, first, second):
        runs.append(member.username)
        member.bio += "once"
        member.save()
        take_turn(first)
        if runs.count(member.username) == 1:
            both_hold_one.wait()
        take_turn(second)

    def run(*arguments):
        cross(*arguments)
        connection.close()

    threads = [threading.Thread(target=run, args=[new_member(order), *order]) for order in ("ab", "ba")]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(runs), [member.bio for member in Member.objects.all()]) == (3, ["once", "once"])


def test_the_same_entry_a_while_later_is_meant(owner, film, monkeypatch):
    first = log_viewing(owner, film, Log(note="Again"))
    assert log_viewing(owner, film, Log(note="Again")) == first
    monkeypatch.setattr(transactions, "SAME_MOMENT", timedelta())
    assert log_viewing(owner, film, Log(note="Again")) != first


def test_limits_are_counted_in_memory_when_files_cannot_be_written(tmp_path, monkeypatch):
    monkeypatch.setattr(cache.FileCache, "breaker", Breaker("The cache folder", seconds=10))
    limits = cache.FileCache(tmp_path / "cache", {})
    assert isinstance(limits.usual, filebased.FileBasedCache)
    (tmp_path / "cache").rmdir()
    (tmp_path / "cache").touch()
    limits.set("tries", 4)
    assert (limits.add("tries", 0), limits.get("tries")) == (False, 4)
