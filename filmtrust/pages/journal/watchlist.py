from django.http import HttpResponse
from django.shortcuts import redirect

from filmtrust.accounts.models import Member
from filmtrust.core.paging import page_of
from filmtrust.films.selectors import films_in_order
from filmtrust.pages.base import MemberRequest, Request, action, member_or_404, open_to_visitors, page_number
from filmtrust.pages.cards import cards_for
from filmtrust.pages.journal.tabs import chosen, render_tab
from filmtrust.ratings.lists import selectors, services
from filmtrust.recommendations.watchlist import watchlist_best_first

PAGE_SIZE = 24


@open_to_visitors
def watchlist(request: Request, username: str) -> HttpResponse:
    viewer, member = request.user, member_or_404(request, username)
    orders = ("predicted", "added") if isinstance(viewer, Member) else ("added",)
    order = chosen(request, orders)
    if isinstance(viewer, Member) and order == "predicted":
        ids = watchlist_best_first(viewer, member)
    else:
        ids = selectors.watchlist_film_ids(viewer, member)
    page = page_of(ids, page_number(request), PAGE_SIZE)
    context = {
        "page": page,
        "total": len(ids),
        "order": order,
        "cards": cards_for(viewer, films_in_order(page.items)),
        "is_private": viewer == member and selectors.is_watchlist_private(member),
    }
    return render_tab(request, member, "journal/watchlist.html", context)


@action
def set_privacy(request: MemberRequest) -> HttpResponse:
    services.set_watchlist_private(request.user, request.POST.get("private") != "off")
    return redirect("watchlist", request.user.username)
