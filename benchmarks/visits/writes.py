"""Each kind of write, in an order that undoes itself. `untimed` names any route that is missing here."""

from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from django.apps import apps
from django.utils import timezone

from benchmarks.visits.cast import TEXT, ratings_file
from benchmarks.visits.reads import address, member_routes, shape
from filmtrust.accounts.models import Member
from filmtrust.films.models import Film
from filmtrust.nights.models import Candidate, Night, SentInvitation
from filmtrust.nights.services import create_night
from filmtrust.ratings.diary.services import delete_viewing
from filmtrust.ratings.services import unrate
from filmtrust.trust.models import Link
from filmtrust.trust.visibility import may_see
from tests.privacy.routes import MODELS

OWNERS = {"night": "host", "invitation": "inviter"}
OFF, NAME, COMMENT, REPORT = {"turn": "off"}, {"name": "Timed"}, {"text": TEXT}, {"reason": "spam"}
LOG = {"watched_on": "2024-05-06", "stars": 4.0, "as_rating": True, "review": TEXT}
FRIEND, CANDIDATE, INVITED = {"username": "friend"}, {"film_id": "candidate"}, {"night_id": "invited_to"}
THEIRS = {"review_id": "their_review", "list_id": "their_list", "comment_id": "their_comment"}


@cache
def _routes():
    return {route.name: route for route in member_routes()}


@dataclass(frozen=True)
class Write:
    action: str
    """A method and a route's name."""
    body: dict | str | None = None
    """A text in braces stands for that value of the scene."""
    on: dict | None = None
    """Which of the scene's values a parameter takes, if not the one of its own name."""
    makes: str = ""

    @property
    def label(self):
        method, name = self.action.split()
        manner = [f"{key}={value}" for key, value in dict.items(self.body if isinstance(self.body, dict) else {})]
        manner = [
            text for text in manner if text.startswith(("turn", "do", "change", "answer", "un", "rem", "del", "cl"))
        ]
        return " ".join([method, shape(_routes()[name]), *manner])

    def send(self, browser, scene):
        method, name = self.action.split()
        path = address(_routes()[name], scene | {name: scene[other] for name, other in (self.on or {}).items()})
        reply = browser.send(scene["session"], method, path, _filled(self.body, scene), htmx=":" not in name)
        if self.makes:
            scene.pop(f"{self.makes}_id", None)
            if reply.status < 400:
                mine = apps.get_model(MODELS[self.makes]).objects.filter(
                    **{OWNERS.get(self.makes, "member"): scene["member"]}
                )
                if made := mine.filter(pk__gt=scene["newest"][self.makes]).order_by("pk").last():
                    scene[f"{self.makes}_id"] = made.pk
        return reply


def _filled(body, scene):
    if isinstance(body, dict):
        return {name: _filled(value, scene) for name, value in body.items()}
    return scene[body[1:-1]] if isinstance(body, str) and body.startswith("{") else body


def _both(name, body=None, on=None):
    return Write(f"PUT api:{name}", body, on), Write(f"DELETE api:{name}", None, on)


def _turned(name, body=None, on=None):
    return Write(f"POST {name}", body, on), Write(f"POST {name}", (body or {}) | OFF, on)


WRITES = (
    *_both("rating", {"stars": 4.0}),
    *(Write("POST rate", {"stars": 4}), Write("POST rate", {"unrate": 1})),
    *(*_both("seen"), *_both("wanted"), *_both("dismissal"), *_turned("mark_seen"), *_turned("want")),
    *(Write("POST dismiss"), Write("POST undo_dismissal")),
    Write("PUT api:watchlist_privacy", {"private": False}),
    Write("POST watchlist_privacy", {"private": "off"}),
    Write("POST api:diary", LOG | {"film": "{film_id}"}, makes="viewing"),
    *(Write("PATCH api:entry", {"note": TEXT}), Write("DELETE api:entry")),
    Write("POST log_viewing", LOG, makes="viewing"),
    *(Write("POST edit_viewing", LOG | {"note": TEXT}), Write("POST delete_viewing")),
    Write("PUT api:own_review", COMMENT, makes="review"),
    *(Write("PATCH api:review", {"has_spoilers": True}), Write("DELETE api:review")),
    Write("POST review", COMMENT, makes="review"),
    *(Write("POST edit_review", {"text": "Changed."}), Write("POST edit_review", {"delete": 1})),
    *(Write("POST api:lists", NAME, makes="list"), Write("PATCH api:list", {"is_ranked": True})),
    *(*_both("list_item", {"note": TEXT}), *_both("editor", on=FRIEND), Write("DELETE api:list")),
    *(Write("POST film_lists", NAME, makes="list"), Write("POST list_note", {"note": TEXT})),
    *(Write("POST move_list_item", {"to": 1}), Write("POST delete_list")),
    *(Write("POST create_list", {"name": "Timed again"}, makes="list"), Write("POST edit_list", NAME)),
    *(*_turned("change_list_item"), *_turned("set_list_editor", {"friend": "{friend}"}), Write("POST delete_list")),
    *(*_both("follow"), *_both("trust", {"level": 8}), *_both("block"), *_both("dismissed_person")),
    *(Write("POST trust", {"change": "follow"}), Write("POST trust", {"level": 8})),
    Write("POST set_genre_trust", {"genre": "Drama", "level": 3}),
    Write("POST set_genre_trust", {"genre": "Drama", "clear": 1}),
    *(Write("POST trust", {"change": "unfollow"}), Write("POST block"), Write("POST unblock")),
    *(Write("POST api:nudge", {"nudge": "more"}, FRIEND), Write("POST dismiss_nudge", {"advice": "less"}, FRIEND)),
    *(Write("POST answer_suggestion", {"answer": "dismiss"}), Write("POST restore_suggestions")),
    Write("DELETE api:dismissed_people"),
    *(*_both("review_like", on=THEIRS), *_both("list_like", on=THEIRS)),
    *(*_turned("like_review", on=THEIRS), *_turned("like_list", on=THEIRS)),
    *(Write("POST api:review_comments", COMMENT, THEIRS, "comment"), Write("DELETE api:comment")),
    *(Write("POST api:list_comments", COMMENT, THEIRS, "comment"), Write("DELETE api:comment")),
    *(Write("POST comment_on_review", COMMENT, THEIRS, "comment"), Write("POST delete_comment")),
    *(Write("POST comment_on_list", COMMENT, THEIRS, "comment"), Write("POST delete_comment")),
    *(
        Write(f"POST {side}report_{kind}", REPORT, THEIRS)
        for side in ("api:", "")
        for kind in ("review", "list", "comment", "member")
    ),
    *(Write("POST api:notifications_read"), Write("POST read_notifications")),
    *(*_both("vote", {}, CANDIDATE), Write("PUT api:night_film", {"film": "{candidate}"})),
    *(Write("POST api:night_log", {"stars": 4.0}), Write("DELETE api:night_film")),
    *(Write("POST night_film", {"do": choice}, CANDIDATE) for choice in ("vote", "withdraw", "settle")),
    *(Write("POST log_night", {"film": "{candidate}"}), Write("POST reopen_night")),
    Write("PUT api:night_reply", {"going": True}, INVITED),
    Write("POST reply_to_night", {"reply": "no"}, INVITED),
    *(Write("POST api:nights", NAME, makes="night"), Write("PATCH api:night", {"name": "Renamed"})),
    *(Write("PUT api:night_filters", {"genre": "Drama"}), *_both("guest", on=FRIEND), Write("DELETE api:night")),
    *(Write("POST create_night", NAME, makes="night"), Write("POST edit_night", {"name": "Renamed"})),
    Write("POST night_filters", {"genre": "Drama"}),
    *(Write("POST change_night_guest", {change: "{friend}"}) for change in ("invite", "remove")),
    Write("POST cancel_night"),
    *(Write("PUT api:import_item", {"outcome": "skipped"}), Write("POST settle_item", {"choice": "skipped"})),
    *(Write("POST api:imports", "{file}", makes="import"), Write("POST api:discard_import")),
    *(Write("POST imports", "{file}", makes="import"), Write("POST change_import", {"do": "discard"})),
    *(Write("POST api:tokens", NAME, makes="token"), Write("DELETE api:token")),
    *(Write("POST create_token", NAME, makes="token"), Write("POST revoke_token")),
    *(Write("DELETE api:tokens"), Write("POST revoke_tokens")),
    *(Write("POST api:invitations", {}, makes="invitation"), Write("DELETE api:invitation")),
    *(Write("POST invitations", {"note": "Timed"}, makes="invitation"), Write("POST withdraw_invitation")),
    *(
        Write("POST api:films", {"title": "{new_title}"}),
        Write("POST add_film", {"title": "{new_title}", "year": 2001}),
    ),
    Write("PATCH api:me", {"bio": TEXT}),
    Write("POST settings", {"display_name": "{display_name}", "bio": "", "visibility": "members"}),
    *(Write("POST picks_basis", {"basis": "network"}), Write("POST picks_basis")),
    *(Write("PUT api:services", {"mine": []}), Write("POST save_services")),
    Write("PUT api:research_consent", {"anonymised": True, "pseudonymised": True}),
    Write("POST research_consent", {"anonymised": 1, "pseudonymised": 1}),
    *(Write("POST api:access_seen"), Write("POST acknowledge_access")),
)


def untimed():
    """Actions and API writes that `WRITES` lacks."""
    timed = {write.action for write in WRITES}
    for name, route in _routes().items():
        view = getattr(route.pattern.callback, "cls", None)
        methods = [method for method in ("POST", "PUT", "PATCH", "DELETE") if hasattr(view, method.lower())]
        for method in methods if view or route.takes_get else ["POST"]:
            if f"{method} {name}" not in timed:
                yield f"{method} {shape(route)}"


@contextmanager
def stage(scene, films):
    """The scene with a film and a member that are new to its member. Then it clears away what the writes left."""
    member, start = scene["member"], timezone.now()
    known = {
        pk for rows in (member.ratings, member.viewings, member.reviews) for pk in rows.values_list("film", flat=True)
    }
    film = Film.objects.get(pk=next(pk for pk in [scene["film_id"], *reversed(films)] if pk not in known))
    linked = Link.objects.filter(truster=member).values("trusted").union(member.links_in.values("truster"))
    stranger = Member.objects.filter(may_see(member)).exclude(pk__in=linked).exclude(pk=member.pk).first()
    kinds = {write.makes for write in WRITES if write.makes}
    staged = {name: value for name, value in scene.items() if name not in (*THEIRS, "viewing_id")} | {
        "film_id": film.pk,
        "username": stranger.username,
        **{name: scene["theirs"][parameter] for parameter, name in THEIRS.items()},
        "file": ratings_file(member, 2000),
        "new_title": f"Timed {start:%f}",
        "display_name": member.display_name,
        "newest": {kind: _newest(kind) for kind in kinds},
    }
    if candidate := Candidate.objects.filter(night=scene["night_id"]).exclude(film__in=known).first():
        staged["candidate"] = candidate.film_id
    if follower := member.links_in.filter(following=True).first():
        SentInvitation.objects.filter(host=follower.truster).delete()
        staged["invited_to"] = create_night(follower.truster, name="Timed", invitees=[member]).pk
    SentInvitation.objects.filter(host=member).delete()
    try:
        yield staged
    finally:
        Night.objects.filter(pk=staged.get("invited_to", 0)).delete()
        member.reports.filter(created_at__gte=start).delete()
        for viewing in member.viewings.filter(logged_at__gte=start):
            delete_viewing(member, viewing)
        for rating in member.ratings.filter(rated_at__gte=start):
            unrate(member, rating.film)


def _newest(kind):
    return apps.get_model(MODELS[kind]).objects.order_by("pk").values_list("pk", flat=True).last() or 0
