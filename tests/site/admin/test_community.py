import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from filmtrust.accounts.models import Invitation, Member
from filmtrust.accounts.services import invite, issue_reset_link
from filmtrust.community.roles import set_moderator
from filmtrust.ratings.services import rate, write_review
from filmtrust.trust.services import set_level
from tests.club import new_member, signed_in
from tests.privacy.sight import plain, text_of

MEMBERS, INVITATIONS = "/admin/accounts/member/", "/admin/accounts/invitation/"


@pytest.fixture
def moderator(site):
    member = new_member("mod")
    set_moderator(member, True)
    return signed_in(member)


def act(browser, action, *chosen, page=MEMBERS, **more):
    return browser.post(page, {"action": action, "_selected_action": [one.pk for one in chosen], **more}, follow=True)


def test_the_moderators_role_is_there_from_the_start(site):
    assert Group.objects.get(name="Moderators").permissions.count() == 9


def test_an_admin_appoints_and_dismisses_a_moderator(boss, owner, browser):
    assert "Appoint as moderator" in signed_in(boss).get(f"{MEMBERS}{owner.pk}/change/").text
    act(signed_in(boss), "appoint", owner)
    index = browser.get("/admin/").text
    assert [name in index for name in ("Reports", "Members", "Invitations", "Site settings")] == [True] * 3 + [False]
    act(signed_in(boss), "dismiss", owner)
    assert browser.get("/admin/", follow=True).status_code == 403


def test_a_role_or_being_an_admin_makes_someone_staff(boss, owner):
    for rights in ({"is_superuser": "on"}, {}, {"groups": Group.objects.get().pk}):
        signed_in(boss).post(f"{MEMBERS}{owner.pk}/change/", rights)
        assert Member.objects.get(pk=owner.pk).is_staff == bool(rights)


def test_a_moderator_suspends_members_but_not_staff_and_it_is_in_their_history(moderator, owner, boss):
    assert "Only an admin" in act(moderator, "suspend", owner, boss).text
    assert Member.objects.get(is_active=False) == owner
    assert "Suspended." in moderator.get(f"{MEMBERS}{owner.pk}/history/").text
    act(moderator, "reinstate", owner)
    assert not Member.objects.filter(is_active=False).exists()


def test_staff_with_every_permission_still_get_no_way_into_an_account(moderator, owner):
    Group.objects.get().permissions.set(Permission.objects.all())
    Member.objects.filter(pk=owner.pk).update(email="secret@example.org")
    for action in ("make_reset_links", "appoint", "delete_selected"):
        assert "No action selected" in act(moderator, action, owner, post="yes", index=0).text
    assert moderator.post(f"{MEMBERS}{owner.pk}/change/", {"is_superuser": "on"}).status_code == 403
    for path in ("auth/group/", "socialaccount/socialapp/add/", "status/"):
        assert moderator.get(f"/admin/{path}").status_code == 403
    for path in ("", f"{owner.pk}/change/"):
        assert "secret@" not in moderator.get(MEMBERS + path).text
    assert "The Owner" not in moderator.get(f"{MEMBERS}?q=secret").text


def test_an_action_takes_a_hundred_members_at_most(boss):
    Member.objects.bulk_create(Member(username=f"m{number}") for number in range(100))
    assert "100 members at most" in act(signed_in(boss), "suspend", boss, select_across=1).text
    assert not Member.objects.filter(is_active=False).exists()


def test_a_deleted_members_name_leaves_the_admins_history(boss, owner):
    act(signed_in(boss), "suspend", owner)
    act(signed_in(boss), "delete_selected", owner, post="yes")
    assert list(LogEntry.objects.values_list("object_repr", flat=True)) == ["A deleted member"] * 2


def test_staff_make_and_withdraw_invitations_and_read_only_their_own(moderator, boss, owner):
    theirs = invite(owner, note="For my dentist")
    page = moderator.post(f"{INVITATIONS}add/", {"note": "For Sam"}, follow=True).text
    assert Invitation.objects.get(inviter__username="mod").token in page
    shortcut = f"/admin/r/{ContentType.objects.get_for_model(Invitation).pk}/{theirs.pk}/"
    paths = [shortcut, *(f"{INVITATIONS}{theirs.pk}/{part}/" for part in ("change", "history", "delete")), INVITATIONS]
    for browser in (moderator, signed_in(boss)):
        seen = "".join(text_of(browser.get(path)) for path in paths)
        assert ("owner" in seen, theirs.token in seen, "dentist" in seen) == (True, False, False)
    act(moderator, "withdraw", theirs, page=INVITATIONS)
    assert not owner.invitations.exists()


def changelists():
    return {model: f"/admin/{model._meta.app_label}/{model._meta.model_name}/" for model in admin.site._registry}


def test_no_field_or_relation_can_be_asked_about_in_an_address(boss, rf):
    request = rf.get("/")
    request.user = boss
    for model, page in admin.site._registry.items():
        for field in model._meta.get_fields():
            if field.auto_created and field.is_relation:
                assert not page.lookup_allowed(f"{field.name}__isnull", "False", request), field
            for ending in ("startswith", "gt", "in", "regex"):
                assert not page.lookup_allowed(f"{field.name}__{ending}", "1", request), field
    browser = signed_in(boss)
    for path in (
        *(f"{MEMBERS}?{query}" for query in ("ratings__isnull=False", "links_out__level=2", "password__gt=m")),
        f"{INVITATIONS}?token__startswith=a",
        "/admin/films/film/?ratings__isnull=False",
        "/admin/socialaccount/socialapp/?secret__startswith=a",
    ):
        assert browser.get(path).status_code == 400
    assert browser.get(f"{MEMBERS}?is_active__exact=1&origin=dataset").status_code == 200
    assert browser.get("/admin/autocomplete/?app_label=trust&model_name=link&field_name=trusted").status_code == 404


def test_allauth_has_no_admin_but_the_one_for_providers():
    assert [model for model in admin.site._registry if model.__module__.startswith("allauth")] == [
        apps.get_model("socialaccount.SocialApp")
    ]


def test_no_delete_confirmation_sort_or_history_changes_with_a_secret(boss, owner, friend, stranger, film):
    browser: Client = plain(signed_in(boss))

    def seen():
        pages = {}
        for model, path in changelists().items():
            ids = list(model.objects.order_by("pk").values_list("pk", flat=True)[:4])
            ends = [f"?o={'.'.join('123456')}", *(f"{pk}/{part}/" for pk in ids for part in ("delete", "history"))]
            pages |= {path + end: text_of(browser.get(path + end, follow=True)) for end in ends}
            chosen = {"action": "delete_selected", "_selected_action": ids}
            pages[path] = text_of(browser.post(path, chosen, follow=True))
        return pages

    browser.get("/admin/lookups/filmdata/", follow=True)
    before = seen()
    rate(owner, film, 1, private=True)
    write_review(owner, film, text="For me alone", private=True)
    set_level(owner, friend, 1)
    set_level(owner, stranger, -1)
    assert seen() == before
    assert "owner, with all that they recorded" in before[MEMBERS]


def test_lists_make_as_many_queries_with_more_rows(boss):
    browser = plain(signed_in(boss))

    def queries(names):
        for member in map(new_member, names):
            invite(member)
            issue_reset_link(member, by=boss)
        with CaptureQueriesContext(connection) as captured:
            for path in ("/admin/", "/admin/status/", MEMBERS, INVITATIONS, "/admin/accounts/accessgrant/"):
                assert browser.get(path).status_code == 200
        return len(captured)

    assert queries("a") == queries("bcdef")
