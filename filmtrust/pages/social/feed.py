from dataclasses import replace
from datetime import datetime, timedelta

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from filmtrust.core.prepared import fetch
from filmtrust.pages.base import MemberRequest
from filmtrust.pages.cards import Card, cards_for
from filmtrust.social.feed.events import EPOCH
from filmtrust.social.feed.stories import Take, friends_feed
from filmtrust.trust.selectors import friends

PAGE_SIZE = 15
TICK = timedelta(microseconds=1)


def feed(request: MemberRequest) -> HttpResponse:
    member, before = request.user, _before(request)
    found = friends_feed(member, PAGE_SIZE, before)
    films = list({take.film.pk: take.film for story in found.stories for take in story.takes}.values())
    cards = {card.film.pk: card for card in cards_for(request.user, films)}

    def with_card(take: Take) -> tuple[Take, Card]:
        """A film has its watchlist button once on a page, so that no two can disagree."""
        card = cards[take.film.pk]
        cards[take.film.pk] = replace(card, on_watchlist=None)
        return take, card

    context = {
        "stories": [(story, [with_card(take) for take in story.takes]) for story in found.stories],
        "is_first": before is None,
        "next": found.next_before and (found.next_before - EPOCH) // TICK,
        "has_friends": bool(found.stories or fetch(lambda: friends(member).order_by().values("pk")[:1])),
    }
    return render(request, "social/feed.html", context)


def _before(request: MemberRequest) -> datetime | None:
    try:
        return min(EPOCH + max(int(request.GET["before"]), 0) * TICK, timezone.now())
    except (KeyError, ValueError, OverflowError):
        return None
