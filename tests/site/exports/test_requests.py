import hashlib
from datetime import timedelta

import pytest
from django.utils import timezone

from filmtrust.community.membership import delete_member, set_suspended
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Source
from filmtrust.exports import making, services
from filmtrust.exports.models import Edition, Event
from filmtrust.exports.selectors import progress_of
from filmtrust.jobs.models import Job, Kind
from filmtrust.ratings.services import rate
from filmtrust.trust.services import block
from tests.club import set_visibility
from tests.site.exports.club import (
    applied,
    approved,
    downloaded,
    fill_club,
    made,
    sheet,
    state_of,
    work_on_exports,
)


def withdraw(member):
    services.set_consent(member, anonymised=False, pseudonymised=False)


def suspend(member):
    set_suspended(member, True)


def test_each_kind_needs_its_own_approval(owner, boss):
    def allowed():
        kinds = []
        for kind in ("anonymised", "pseudonymised"):
            try:
                kinds.append(services.request_export(owner, kind).edition.kind)
            except RefusedError as error:
                assert "approval" in str(error)  # noqa: PT017
        return kinds

    assert allowed() == []
    researcher = applied(owner, wants_pseudonymised=True)
    with pytest.raises(RefusedError, match="not an approved"):
        services.approve_pseudonymised(researcher, by=boss)
    assert allowed() == []
    services.approve(researcher, by=boss)
    assert allowed() == ["anonymised"]
    services.approve_pseudonymised(researcher, by=boss)
    assert allowed() == ["anonymised", "pseudonymised"]
    applied(owner, purpose="Something else")
    assert allowed() == []


def test_a_download_is_logged_and_the_log_outlives_the_account(raters, owner, researcher):
    files = downloaded(made(owner))
    assert len(files) == 6
    assert sheet(files)["sha256"]["ratings.csv"] == hashlib.sha256(files["ratings.csv"].encode()).hexdigest()
    delete_member(owner)
    log = Event.objects.filter(username="owner").order_by("pk").values_list("action", flat=True)
    assert list(log) == ["applied", "approved", "approved", "requested", "downloaded"]


def test_everyone_gets_the_same_anonymised_export_until_it_expires(
    raters, owner, stranger, boss, researcher, film, wait, store
):
    first = made(owner)
    files = downloaded(first)
    rate(raters[0], film, 5)
    services.set_consent(stranger, anonymised=True, pseudonymised=False)
    approved(stranger, boss)
    assert made(owner) == first
    wait(8)
    with pytest.raises(RefusedError, match="time is up"):
        downloaded(first)
    assert downloaded(made(stranger)) == downloaded(made(owner)) == files
    wait(83)
    work_on_exports()
    assert not list(store.iterdir())
    assert not Edition.objects.get().included
    assert downloaded(made(owner)) != files


def test_a_pseudonymised_file_is_deleted_after_a_week(raters, owner, researcher, wait, store):
    export = made(owner, "pseudonymised")
    wait(6)
    work_on_exports()
    assert state_of(export) == "ready"
    wait(1)
    work_on_exports()
    assert state_of(export) == "expired"
    assert not list(store.iterdir())


@pytest.mark.parametrize("kind", ["anonymised", "pseudonymised"])
@pytest.mark.parametrize("go", [withdraw, suspend, delete_member])
def test_a_member_who_goes_stops_the_download_at_once(raters, owner, researcher, store, kind, go):
    export = made(owner, kind)
    go(raters[0])
    with pytest.raises(RefusedError, match="A member has left"):
        downloaded(export)
    services.review_exports()
    work_on_exports()
    assert not list(store.iterdir())
    assert sheet(downloaded(made(owner, kind)))["counts"]["users"] == 39


@pytest.mark.parametrize("go", [suspend, delete_member])
def test_a_departure_does_not_show_whether_the_member_had_opted_in(raters, owner, stranger, researcher, go):
    export = made(owner)
    go(stranger)
    assert state_of(export) == "withdrawn"


@pytest.mark.parametrize("hide", [block, lambda member, _: set_visibility(member, "friends")])
def test_hiding_from_a_researcher_reaches_their_pseudonymised_export(raters, owner, researcher, hide):
    export = made(owner, "pseudonymised")
    hide(raters[0], owner)
    assert state_of(export) == "withdrawn"
    assert sheet(downloaded(made(owner, "pseudonymised")))["counts"]["users"] == 39


def test_opting_a_spare_account_out_buys_no_second_export(raters, owner, stranger, boss, researcher, wait):
    downloaded(made(owner))
    withdraw(raters[0])
    approved(stranger, boss)
    wait(29)
    for member in (owner, stranger):
        progress = progress_of(made(member))
        assert progress.state == "refused"
        assert "30 days apart" in progress.message
    wait(1)
    assert state_of(made(owner)) == "ready"


def test_withdrawing_while_it_is_being_made(raters, owner, researcher, monkeypatch, store):
    save = making._store
    monkeypatch.setattr(making, "_store", lambda *given: withdraw(raters[0]) or save(*given))
    assert sheet(downloaded(made(owner, "pseudonymised")))["counts"]["users"] == 39
    assert len(list(store.iterdir())) == 1


def test_revoking_stops_downloads_and_deletes_the_researchers_own_file(raters, owner, boss, researcher, store):
    shared, own = made(owner), made(owner, "pseudonymised")
    services.revoke_pseudonymised(researcher, by=boss)
    assert (state_of(shared), state_of(own)) == ("ready", "withdrawn")
    work_on_exports()
    assert [path.name for path in store.iterdir()] == [shared.edition.file]
    services.revoke(researcher, by=boss)
    with pytest.raises(RefusedError, match="approval"):
        downloaded(shared)


def test_a_failed_job_or_a_lost_file_is_mended_by_asking_again(raters, owner, researcher, store):
    export = services.request_export(owner)
    Job.objects.filter(kind=Kind.EXPORT).update(due_at=timezone.now() + timedelta(hours=1), attempts=5, error="OSError")
    assert state_of(export) == "failed"
    (store / made(owner).edition.file).unlink()
    with pytest.raises(RefusedError, match="file is gone"):
        downloaded(export)
    assert downloaded(made(owner))


def test_removing_the_simulation_leaves_no_trace(boss, store):
    simulation = Source.objects.create(kind="simulation")
    member = fill_club("sim", source=simulation)[0]
    approved(member, boss)
    assert services.download(made(member)).name.startswith("filmtrust-simulated-anonymised-")
    services.review_exports()
    simulation.delete()
    work_on_exports()
    assert [*Event.objects.all(), *Edition.objects.all(), *store.iterdir()] == []


def test_rate_limits(raters, owner, researcher, wait):
    export = made(owner, "pseudonymised")
    for act, left, refusal in [
        (lambda: downloaded(export), 20, "download 20 exports a day"),
        (lambda: services.request_export(owner), 4, "request 5 exports a day"),
        (lambda: applied(owner), 2, "3 applications a day"),
    ]:
        for _ in range(left):
            act()
        with pytest.raises(RefusedError, match=refusal):
            act()
    wait(2)
    applied(owner)
