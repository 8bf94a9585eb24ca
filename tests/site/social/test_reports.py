from dataclasses import replace

import pytest
from django.contrib.auth.models import Permission
from django.urls import reverse

from filmtrust.core.errors import RefusedError
from filmtrust.ratings.models import Review
from filmtrust.ratings.services import write_review
from filmtrust.social import limits
from filmtrust.social.models import Report
from filmtrust.social.reports import report
from filmtrust.social.services import add_comment
from tests.club import new_member, signed_in

QUEUE = "/admin/social/report/"


def answer(moderator, made, choice):
    return signed_in(moderator).post(f"{QUEUE}{made.pk}/change/", {"answer": choice}, follow=True)


def test_each_kind_is_reported_from_where_it_is_seen_and_can_be_removed(review, film_list, owner, stranger, boss):
    comment, reporter = add_comment(owner, review, "Rude words."), signed_in(stranger)
    for kind, subject, words in (
        ("comment", comment, "Rude words."),
        ("review", review, "Worth the wait."),
        ("list", film_list, "Harbours"),
        ("member", owner, "The Owner"),
    ):
        path = reverse(f"report_{kind}", args=["owner" if kind == "member" else subject.pk])
        assert path in reporter.get(subject.get_absolute_url(), follow=True).text
        assert signed_in(owner).get(path).status_code == 404
        assert "Block The Owner" in reporter.post(path, {"reason": "abuse"}, follow=True).text
        made = Report.objects.get(kind=kind)
        assert words in made.copy
        answer(boss, made, "remove")
        assert words not in reporter.get(subject.get_absolute_url(), follow=True).text
    assert {made.status for made in Report.objects.all()} == {"removed"}


def test_a_moderator_reads_the_copy_and_not_what_it_became(review, owner, stranger, boss):
    made = report(stranger, review, reason="spam", details="<b>See</b>")
    write_review(owner, review.film, text="Now a secret.", private=True)
    moderator = signed_in(boss)
    pages = moderator.get(QUEUE).text + moderator.get(f"{QUEUE}{made.pk}/change/").text
    assert "Worth the wait." in pages
    assert "&lt;b&gt;See" in pages
    assert "secret" not in pages
    assert "1 to answer" in moderator.get("/films/").text
    answer(boss, made, "dismiss")
    assert "to answer" not in moderator.get("/films/").text
    assert Review.objects.exists()


def test_moderators_need_the_permission_and_cannot_suspend_staff(owner, stranger, boss):
    moderator = new_member("moderator", is_staff=True)
    of_member, of_boss = (report(stranger, member, reason="fake") for member in (owner, boss))
    assert answer(moderator, of_member, "suspend").status_code == 403
    moderator.user_permissions.add(Permission.objects.get(codename="change_report"))
    assert "Only an admin" in answer(moderator, of_boss, "suspend").text
    answer(moderator, of_member, "suspend")
    owner.refresh_from_db()
    assert not owner.is_active


def test_a_reported_admin_cannot_see_the_report(stranger, boss):
    made, admin = report(stranger, boss, reason="abuse"), signed_in(boss)
    assert "0 reports" in admin.get(QUEUE).text
    assert admin.get(f"{QUEUE}{made.pk}/change/").status_code == 404
    assert admin.get(reverse("report_sent", args=[made.pk])).status_code == 404
    assert "to answer" not in admin.get("/films/").text


def test_reports_are_checked_and_limited(review, film_list, owner, stranger, monkeypatch):
    monkeypatch.setattr(limits, "REPORTS", replace(limits.REPORTS, most=2))
    report(stranger, review, reason="spam")
    for reason, refusal in (("spam", "already"), ("other", "Say what"), ("dull", "Choose a reason")):
        with pytest.raises(RefusedError, match=refusal):
            report(stranger, review, reason=reason)
    report(stranger, film_list, reason="spam")
    with pytest.raises(RefusedError, match="2 reports a day"):
        report(stranger, owner, reason="spam")


def test_the_owner_is_offered_to_delete_a_comment_before_blocking(review, stranger, browser):
    comment = add_comment(stranger, review, "Rude words.")
    page = browser.post(reverse("report_comment", args=[comment.pk]), {"reason": "abuse"}, follow=True)
    assert reverse("delete_comment", args=[comment.pk]) in page.text
