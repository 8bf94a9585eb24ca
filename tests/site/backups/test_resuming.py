import os
from datetime import timedelta

from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.backups import keys
from filmtrust.core.models import Source
from filmtrust.exports.models import Edition, ExportKind, State
from filmtrust.exports.selectors import next_edition_at
from filmtrust.exports.services import set_consent
from filmtrust.jobs import runner
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.services import enqueue
from filmtrust.nights.models import Night
from filmtrust.social.models import Notification
from filmtrust.social.notifications import notify
from tests.club import change_site, signed_in
from tests.site.backups.conftest import run


def test_a_job_that_runs_through_a_restore_saves_nothing_and_is_due_again(file, monkeypatch):
    def slow(subject):
        run("backup", file)
        run("restore", file)
        return Source.objects.create

    monkeypatch.setitem(runner._handlers, Kind.FIND, slow)
    enqueue(Kind.FIND)
    enqueue(Kind.STEP)
    runner.run_next(Job.objects.filter(kind=Kind.FIND))
    assert not Source.objects.exists()
    assert sorted(Job.objects.claimable().values_list("kind", "error")) == [(Kind.BUILD, ""), (Kind.FIND, "")]


def test_going_back_keeps_opt_outs_and_the_wait_between_exports_and_names_who_had_left(file, owner, friend, stranger):
    for member in (owner, friend):
        set_consent(member, anonymised=True, pseudonymised=True)
    run("backup", file)
    set_consent(owner, anonymised=False, pseudonymised=True)
    stranger.delete()
    made = timezone.now() - timedelta(days=1)
    Edition.objects.create(kind=ExportKind.ANONYMISED, state=State.EXPIRED, made_at=made, was_downloaded=True)
    assert "deleted since the backup are back: stranger." in run("restore", file)
    assert next_edition_at(ExportKind.ANONYMISED, None) == made + timedelta(days=30)
    assert list(Member.objects.filter(in_anonymised_research=True)) == [friend]
    assert Member.objects.filter(in_pseudonymised_research=True).count() == 2

    change_site(blur_secret="another site's, whose ids mean other people")
    run("restore", file)
    assert Member.objects.filter(in_anonymised_research=True).count() == 2


def test_sessions_and_addresses_move_with_the_key(file, owner, settings, monkeypatch):
    browser, address = signed_in(owner), Night.objects.create(host=owner, name="Friday").get_absolute_url()
    run("backup", file)
    monkeypatch.setattr(keys, "_last_seen", "another")
    settings.SECRET_KEY = "another"
    assert Night.objects.get().get_absolute_url() != address
    assert "FILMTRUST_SECRET_KEY" not in run("restore", file)
    assert Night.objects.get().get_absolute_url() == address

    settings.SECRET_KEY = keys._last_seen = "another"  # as in a web process that started before the restore
    assert browser.get("/settings/").status_code == 200

    settings.SECRET_KEY = keys._last_seen = "another"  # and in a worker, whether or not the broker woke it
    runner.run_next(Job.objects.filter(kind=Kind.BUILD))
    assert Night.objects.get().get_absolute_url() == address


def test_under_another_fixed_key_it_says_the_cost_and_notifications_still_lead_somewhere(
    file, owner, friend, settings, monkeypatch
):
    night = Night.objects.create(host=owner, name="Friday")
    notify([friend.pk], owner, "invited you", night.get_absolute_url(), about="night")
    run("backup", file)
    monkeypatch.setenv("FILMTRUST_SECRET_KEY", "fixed")
    settings.SECRET_KEY = "fixed"
    assert "members must sign in again" in run("restore", file)
    assert settings.SECRET_KEY == "fixed"
    assert Notification.objects.get(about="night").url == night.get_absolute_url()


def test_the_copies_that_restores_keep_go_after_a_month(file, settings):
    run("backup", file)
    run("restore", file)
    folder, long_ago = settings.STORAGE_DIR / "backups", (timezone.now() - timedelta(days=31)).timestamp()
    for name in (".filmtrust-cut.part", "mine.zip"):
        (folder / name).touch()
    for path in folder.iterdir():
        os.utime(path, (long_ago, long_ago))
    said = run("restore", file)
    enqueue(Kind.PRUNE)
    runner.run_next(Job.objects.filter(kind=Kind.PRUNE))
    recent, mine = sorted(folder.iterdir())
    assert (f"{recent}, for 30 days" in said, mine.name) == (True, "mine.zip")
