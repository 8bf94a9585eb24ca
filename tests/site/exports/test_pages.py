import re

import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext

from filmtrust.accounts.models import Member
from filmtrust.exports import services
from filmtrust.exports.models import Edition, Event, Export, Researcher
from tests.club import new_member, signed_in
from tests.site.exports.club import applied, approved, made, work_on_exports

APPLICATION = {"affiliation": "A college", "purpose": "<b>Cold</b> start", "accepts_terms": "on"}


def answer(admin, researcher, **fields):
    page = f"/admin/exports/researcher/{researcher.pk}/change/"
    return signed_in(admin).post(page, {"applied_at": researcher.applied_at.isoformat(), **fields}, follow=True)


def test_the_two_consents_are_separate_and_start_off(browser):
    def ticked():
        return re.findall(r'name="(\w+ymised)"[^>]* checked', browser.get("/settings/").text)

    assert ticked() == []
    for kinds in (["pseudonymised"], ["anonymised"], []):
        browser.post("/settings/research/", dict.fromkeys(kinds, "on"))
        assert ticked() == kinds


@pytest.mark.parametrize("change", [{"accepts_terms": None}, {"purpose": " "}, {"affiliation": "x" * 201}])
def test_an_incomplete_application_is_not_sent(browser, change):
    fields = {name: value for name, value in (APPLICATION | change).items() if value is not None}
    assert "error" in browser.post("/research/apply/", fields).text
    assert not Researcher.objects.exists()


def test_from_application_to_download(raters, browser, boss, stranger):
    assert "waiting for an admin" in browser.post("/research/apply/", APPLICATION, follow=True).text
    assert "applied to be a researcher" in signed_in(boss).get("/notifications/").text
    assert "&lt;b&gt;Cold" in answer(boss, Researcher.objects.get(), answer="approve", note="Good luck").text
    assert "approved your research application" in browser.get("/notifications/").text
    page = browser.post("/research/exports/", {"kind": "anonymised"}, follow=True).text
    assert "Good luck" in page
    poll = re.search(r'hx-get="(/research/[^"]+)"', page)[1].replace("&amp;", "&")
    assert browser.htmx(poll).status_code == 204
    work_on_exports()
    ready = browser.htmx(poll).text
    assert "hx-get" not in ready
    address = re.search(r'action="([^"]+)"', ready)[1]
    assert signed_in(stranger).post(address).status_code == signed_in(boss).post(address).status_code == 404
    assert b"".join(browser.post(address).streaming_content).startswith(b"PK")
    assert "Downloaded" in signed_in(boss).get("/admin/exports/event/").text


def test_a_refusal_shows_its_reason(owner, researcher, browser):
    made(owner)
    assert "Too few members to hide among" in browser.get("/research/").text
    assert Event.objects.filter(action="declined", username="owner").exists()


def test_an_admin_cannot_approve_words_that_they_have_not_read(owner, boss):
    read = applied(owner)
    applied(owner, purpose="Something else")
    assert "Read it again" in answer(boss, read, answer="approve").text
    assert Researcher.objects.get().status == "waiting"


def test_only_an_admin_answers_and_nobody_edits_the_log(owner, boss):
    helper, researcher = new_member("helper", is_staff=True), applied(owner)
    helper.user_permissions.set(Permission.objects.filter(content_type__app_label="exports"))
    assert answer(helper, researcher, answer="approve").status_code == 403
    for verb in ("change", "delete"):
        assert signed_in(boss).post(f"/admin/exports/event/{Event.objects.get().pk}/{verb}/").status_code == 403


def test_no_page_shows_who_opted_in(raters, owner, boss, researcher):
    def pages():
        admin = ["exports/event/", "exports/researcher/", f"exports/researcher/{researcher.pk}/change/"]
        admin += ["accounts/member/", f"accounts/member/{raters[0].pk}/change/"]
        admin += [f"{path}in_anonymised_research=1" for path in ("accounts/member/?", "exports/event/?member__")]
        texts = [reader.get(f"/admin/{path}").text for path in admin] + [own.get("/research/").text]
        return [re.sub(r"\w{64}", "", text) for text in texts]  # the CSRF token

    reader, own = signed_in(boss), signed_in(owner)
    before = pages()
    services.set_consent(raters[0], anonymised=False, pseudonymised=False)
    assert pages() == before


def test_every_page_makes_the_same_queries_with_more_in_it(raters, owner, boss, researcher):
    def counts():
        found = []
        for reader, path in visits:
            with CaptureQueriesContext(connection) as queries:
                assert reader.get(path).status_code == 200
            found.append(len(queries))
        return found

    admin = ["event/", "researcher/", f"researcher/{researcher.pk}/change/"]
    visits = [(signed_in(owner), "/research/"), *((signed_in(boss), f"/admin/exports/{path}") for path in admin)]
    made(owner)
    counts()
    before = counts()
    for member in Member.objects.filter(username__startswith="rater-1"):
        approved(member, boss)
        Export.objects.create(researcher=researcher, edition=Edition.objects.create(kind="anonymised", state="refused"))
    assert counts() == before
