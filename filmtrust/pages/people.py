from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from filmtrust.accounts.selectors import named
from filmtrust.core.errors import RefusedError
from filmtrust.core.finding import or_404
from filmtrust.core.paging import page_of, paged, rows_for
from filmtrust.core.prepared import fetch
from filmtrust.films.selectors import films_in_order
from filmtrust.pages.base import (
    MemberRequest,
    Request,
    action,
    go_back,
    member_or_404,
    open_to_visitors,
    page_number,
    render_page,
    search_query,
)
from filmtrust.pages.cards import cards_for
from filmtrust.pages.journal.tabs import chosen, render_tab
from filmtrust.ratings.lists import services as lists
from filmtrust.ratings.seen import ORDERS, films_seen
from filmtrust.stats.averages import rough_averages
from filmtrust.trust import selectors, services
from filmtrust.trust.levels import DISTRUST, LEVELS

PAGE_SIZE = 24
CHANGES = {"follow": services.follow, "unfollow": services.unfollow, "clear": services.clear_level}
LEVEL_CHOICES = {str(level): level for level in (*LEVELS, DISTRUST)}


def friends(request: MemberRequest) -> HttpResponse:
    tab = request.GET.get("show", "following")
    member, counts, number = request.user, selectors.circle_sizes(request.user), page_number(request)
    if tab not in counts:
        raise Http404
    circle, rows = selectors.Circle(tab), rows_for(number, PAGE_SIZE)
    page = paged(fetch(lambda: circle.of(member)[rows]) if counts[tab] else [], number, PAGE_SIZE)
    context = {
        "tab": tab,
        "counts": counts,
        "page": page,
        "people": selectors.acquaintances(request.user, page.items),
    }
    return render(request, "trust/friends.html", context)


def people(request: MemberRequest) -> HttpResponse:
    query = search_query(request)
    page = page_of(selectors.find_people(request.user, query), page_number(request), PAGE_SIZE)
    context = {"query": query, "page": page, "people": selectors.acquaintances(request.user, page.items)}
    return render_page(request, "trust/people.html", "results", context)


@open_to_visitors
def profile(request: Request, username: str) -> HttpResponse:
    """The first tab: every film that the member has rated or seen."""
    viewer, member = request.user, member_or_404(request, username)
    order, reverse = chosen(request, ORDERS), "reverse" in request.GET
    page, total = films_seen(
        viewer, member, page_number(request), PAGE_SIZE, rough_averages, order=order, reverse=reverse
    )
    seen = {one.film_id: one for one in page.items}
    context = {
        "page": page,
        "total": total,
        "order": order,
        "orders": ORDERS,
        "reverse": reverse,
        "films": [(seen[card.film.pk], card) for card in cards_for(viewer, films_in_order(seen))],
        "friends": selectors.followed_page(viewer, member, 1, 12),
    }
    return render_tab(request, member, "accounts/profile.html", context)


@open_to_visitors
def following(request: Request, username: str) -> HttpResponse:
    member = member_or_404(request, username)
    page = selectors.followed_page(request.user, member, page_number(request), 60)
    return render(request, "accounts/following.html", {"member": member, "page": page})


@action
def trust(request: MemberRequest, username: str) -> HttpResponse:
    other = or_404(selectors.addressable(request.user, username))
    if (level := request.POST.get("level")) in LEVEL_CHOICES:
        services.set_level(request.user, other, LEVEL_CHOICES[level])
    elif (change := request.POST.get("change")) in CHANGES:
        CHANGES[change](request.user, other)
    else:
        raise RefusedError("Choose a level from 1 to 10.")
    if not request.htmx:
        return go_back(request, f"#follow-{other.pk}")
    return render(request, "components/trust.html", {"person": selectors.acquaintances(request.user, [other])[0]})


@action
def block(request: MemberRequest, username: str) -> HttpResponse:
    lists.block(request.user, or_404(selectors.addressable(request.user, username)))
    messages.success(request, f"You and {username} can no longer see each other.")
    return redirect("friends")


@action
def unblock(request: MemberRequest, username: str) -> HttpResponse:
    services.unblock(request.user, get_object_or_404(selectors.blocked(request.user) & named(username)))
    return redirect("friends")
