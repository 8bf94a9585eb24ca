from datetime import date

import pytest

from filmtrust.accounts.services import create_api_token, invite
from filmtrust.exports.services import apply, approve, request_export
from filmtrust.imports.services import start_import
from filmtrust.jobs.models import Job, Kind
from filmtrust.lookups.models import Search
from filmtrust.nights.services import accept, create_night
from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.lists.services import add_to_list, add_to_watchlist, create_list
from filmtrust.recommendations.services import dismiss
from filmtrust.social.services import add_comment, appoint_editor, like
from filmtrust.trust.services import follow
from tests.club import Browser, new_film, new_member, work
from tests.site.imports.files import LETTERBOXD, zipped


class Api(Browser):
    def __init__(self, member):
        self.token = create_api_token(member, f"Test {member.api_tokens.count()}")[1]
        super().__init__(headers={"Authorization": f"Bearer {self.token}"}, enforce_csrf_checks=True)

    def send(self, method, path, **body):
        send = getattr(self, method.lower())
        return send(f"/api/v1/{path}", *[body] * bool(body), content_type="application/json")

    def call(self, method, path, **body):
        response = self.send(method, path, **body)
        assert response.status_code < 300, response.text
        return response.json() if response.content else None

    def status(self, method, path, **body):
        return self.send(method, path, **body).status_code

    def every(self, path):
        """The results of every page."""
        page = self.call("GET", path)
        found = page["results"]
        while page["next"]:
            page = self.get(page["next"]).json()
            found += page["results"]
        return found


@pytest.fixture
def api(owner):
    return Api(owner)


def grow(owner, friend, film, numbers):
    """For each number, one more of most things that the owner can list."""
    for n in numbers:
        other, another = new_member(f"other{n}"), new_film(f"Film {n}", 1990 + n, director="A. Director", runtime=90)
        for truster, trusted in ((owner, other), (other, owner), (other, new_member(f"far{n}"))):
            follow(truster, trusted)
        for member, seen in ((owner, another), (friend, another), (other, film), (other, another)):
            log = Log(date.today(), stars=1 + (n + member.pk) % 5, as_rating=True, review="Words.", tags=["cinema"])
            log_viewing(member, seen, log)
        add_to_list(owner, create_list(owner, name=f"List {n}"), another)
        first_list, first_review = owner.filmlists.named().earliest("pk"), friend.reviews.earliest("pk")
        add_to_list(owner, first_list, another)
        appoint_editor(owner, first_list, other)
        for post in (first_list, first_review):
            like(other, post)
            add_comment(other, post, "Quite.")
        unseen = new_film(f"Unseen {n}")
        log_viewing(other, unseen, Log(stars=5, as_rating=True))
        add_to_watchlist(owner, unseen)
        dismiss(owner, new_film(f"Dull {n}"))
        accept(other, create_night(owner, name=f"Night {n}", invitees=[other]))
        invite(owner)


@pytest.fixture
def ids(owner, friend, boss, film, api):
    """A small club, and for each parameter of a path, the id of something in it."""
    grow(owner, friend, film, range(2))
    job = start_import(owner, zipped(LETTERBOXD))
    work()
    approve(apply(owner, purpose="To learn.", affiliation="None", accepts_terms=True), by=boss)
    export, film_list = request_export(owner), owner.filmlists.named().earliest("pk")
    Job.objects.filter(kind=Kind.EXPORT).delete()
    return {
        "username": "friend",
        "film_id": film.pk,
        "year": date.today().year,
        "position": 0,
        "command": "accept-likeliest",
        "viewing_id": owner.viewings.earliest("pk").pk,
        "review_id": friend.reviews.earliest("pk").pk,
        "list_id": film_list.pk,
        "comment_id": film_list.comments.earliest("pk").pk,
        "night_id": create_night(owner, name="Friday", invitees=[friend]).pk,
        "import_id": job.pk,
        "item_id": job.items.earliest("pk").pk,
        "search_id": Search.objects.create(member=owner, query="x", found=[["wikidata", {"title": "Found"}]]).pk,
        "invitation_id": owner.invitations.earliest("pk").pk,
        "token_id": owner.api_tokens.get().pk,
        "export_id": export.pk,
    }


def real_values(route, ids):
    """The parameters of a route of the API."""
    post = f"{route.default_args.get('kind')}_id"
    return {name: ids[post if name in ("post_id", "subject_id") else name] for name in route.pattern.converters}
