"""The pages beside Friends: track records, people to follow, and the network."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.affinity import services
from filmtrust.affinity.foresight import FILMS_FOR_A_RECORD
from filmtrust.affinity.models import Advice
from filmtrust.affinity.network import network_of
from filmtrust.affinity.people import has_dismissed_people, people_to_follow
from filmtrust.affinity.records import standings
from filmtrust.core.errors import RefusedError
from filmtrust.core.paging import page_of
from filmtrust.pages.affinity.drawings import web
from filmtrust.pages.affinity.parts import has_many_friends, has_many_ratings
from filmtrust.pages.base import MemberRequest, action, go_back, member_or_404, page_number, render_page, wants_frame
from filmtrust.trust.services import follow

PAGE_SIZE = 24
MANY_PEOPLE, FEW_PEOPLE = 18, 3
ANSWERS = {
    "follow": follow,
    "dismiss": lambda member, other: services.dismiss(member, other, Advice.FOLLOW),
    "undo": services.suggest_again,
}


def track_record(request: MemberRequest) -> HttpResponse:
    if wants_frame(request) and (has_many_friends(request.user) or has_many_ratings(request.user, request.user)):
        return render(request, "affinity/records.html", {"is_put_off": True})
    friends = standings(request.user)
    context = {
        "page": page_of(friends, page_number(request), PAGE_SIZE),
        "nudged": [friend for friend in friends if friend.nudge],
        "has_films": any(friend.films for friend in friends),
        "films_for_a_record": FILMS_FOR_A_RECORD,
    }
    return render_page(request, "affinity/records.html", "part", context)


@action
def dismiss_nudge(request: MemberRequest, username: str) -> HttpResponse:
    services.dismiss(request.user, member_or_404(request, username), request.POST.get("advice", ""))
    return render(request, "affinity/nudge_dismissed.html") if request.htmx else go_back(request)


def suggestions(request: MemberRequest) -> HttpResponse:
    if wants_frame(request):
        return render(request, "affinity/suggestions.html", {"is_put_off": True})
    context = {
        "suggestions": people_to_follow(request.user, MANY_PEOPLE),
        "has_dismissed": has_dismissed_people(request.user),
    }
    return render_page(request, "affinity/suggestions.html", "part", context)


def few_suggestions(request: MemberRequest) -> HttpResponse:
    """A section that other pages load."""
    if not request.htmx:
        return redirect("people_to_follow")
    context = {"suggestions": people_to_follow(request.user, FEW_PEOPLE)}
    return render(request, "affinity/few_people.html", context)


@action
def answer_suggestion(request: MemberRequest, username: str) -> HttpResponse:
    other, answer = member_or_404(request, username), request.POST.get("answer", "")
    if answer not in ANSWERS:
        raise RefusedError("Follow them, or dismiss them.")
    ANSWERS[answer](request.user, other)
    if not request.htmx:
        return go_back(request)
    return render(request, "affinity/answer.html", {"other": other, "answer": answer})


@action
def restore_suggestions(request: MemberRequest) -> HttpResponse:
    services.suggest_again(request.user)
    return redirect("people_to_follow")


def network(request: MemberRequest) -> HttpResponse:
    if wants_frame(request) and has_many_friends(request.user):
        return render(request, "affinity/network.html", {"is_put_off": True})
    with_trust = "trust" in request.GET
    found = network_of(request.user, page_number(request), with_trust=with_trust)
    context = {"network": found, "page": found.friends, "web": web(found), "with_trust": with_trust}
    return render_page(request, "affinity/network.html", "part", context)
