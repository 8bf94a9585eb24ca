"""The profile tab that compares a member with its owner."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.accounts.models import Member
from filmtrust.affinity.comparison import compare, loved_and_unseen, rated_by_both
from filmtrust.affinity.foresight import FILMS_FOR_A_RECORD
from filmtrust.affinity.levels import FILMS_FOR_A_LEVEL, suggested_level
from filmtrust.affinity.pairs import Pairs, pairs_with
from filmtrust.affinity.records import standing_of
from filmtrust.films.selectors import films_in_order
from filmtrust.pages.affinity.drawings import scatter
from filmtrust.pages.affinity.parts import has_many_ratings
from filmtrust.pages.base import MemberRequest, member_or_404, page_number, wants_frame
from filmtrust.pages.cards import cards_for
from filmtrust.pages.journal.tabs import chosen, render_tab
from filmtrust.trust.selectors import acquaintances

LOVED = 12
PAGE_SIZE = 40
ORDERS = ("apart", "closest")


def together(request: MemberRequest, username: str) -> HttpResponse:
    viewer, other = request.user, member_or_404(request, username)
    if other == viewer:
        return redirect("track_record")
    if wants_frame(request) and (has_many_ratings(viewer, viewer) or has_many_ratings(viewer, other)):
        return render_tab(request, other, "affinity/together.html", {"is_put_off": True})
    pairs, loved = _pairs(viewer, other), loved_and_unseen(viewer, other, LOVED)
    comparison = compare(pairs)
    context = _advice(viewer, other, pairs) | {
        "comparison": comparison,
        "scatter": comparison and scatter(comparison.counts),
        "films_for_a_record": FILMS_FOR_A_RECORD,
        "loved": [(loved[card.film.pk], card) for card in cards_for(viewer, films_in_order(loved))],
    }
    if request.htmx:
        return _render_part(request, other, "affinity/together.html#part", context)
    return render_tab(request, other, "affinity/together.html", context)


def trust_advice(request: MemberRequest, username: str) -> HttpResponse:
    """What stands beside the trust control, asked for again when the level changes."""
    viewer, other = request.user, member_or_404(request, username)
    if not request.htmx or other == viewer:
        return redirect("together", other.username)
    return _render_part(request, other, "affinity/advice.html", _advice(viewer, other, _pairs(viewer, other)))


def both_rated(request: MemberRequest, username: str) -> HttpResponse:
    viewer, other = request.user, member_or_404(request, username)
    if other == viewer:
        return redirect(viewer)
    pairs, order = _pairs(viewer, other), chosen(request, ORDERS)
    page = rated_by_both(pairs, page_number(request), PAGE_SIZE, closest_first=order == "closest")
    return render_tab(request, other, "affinity/both_rated.html", {"page": page, "order": order, "total": len(pairs)})


def _pairs(viewer: Member, other: Member) -> Pairs:
    return pairs_with(viewer, [other.pk])[other.pk]


def _advice(viewer: Member, other: Member, pairs: Pairs) -> dict[str, Any]:
    return {
        "suggested": suggested_level(viewer, other, pairs),
        "standing": standing_of(viewer, other, pairs),
        "shared": len(pairs),
        "films_for_a_level": FILMS_FOR_A_LEVEL,
    }


def _render_part(request: MemberRequest, other: Member, template: str, context: dict[str, Any]) -> HttpResponse:
    return render(request, template, context | {"member": other, "person": acquaintances(request.user, [other])[0]})
