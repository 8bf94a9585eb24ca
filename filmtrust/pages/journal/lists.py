"""Lists as wholes: reading, describing and sharing them."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.accounts.models import Member
from filmtrust.core.finding import or_404
from filmtrust.core.links import full_url
from filmtrust.core.paging import paged, rows_for
from filmtrust.core.prepared import fetch
from filmtrust.pages.base import (
    MemberRequest,
    Request,
    action,
    go_back,
    member_or_404,
    open_to_visitors,
    page_number,
    refusal_shown_on,
)
from filmtrust.pages.cards import cards_for
from filmtrust.pages.journal.forms import ListForm, form_for
from filmtrust.pages.journal.tabs import render_tab
from filmtrust.pages.social.reactions import discussion
from filmtrust.ratings.lists import selectors, services
from filmtrust.ratings.models import FilmList
from filmtrust.social.services import appoint_editor
from filmtrust.trust.selectors import acquaintances, addressable, friends

LISTS_ON_A_PAGE = 12
ITEMS_ON_A_PAGE = 60
FRIENDS_ON_A_PAGE = 30


@open_to_visitors
def lists(request: Request, username: str) -> HttpResponse:
    member = member_or_404(request, username)
    page, total = selectors.lists_page(request.user, member, page_number(request), LISTS_ON_A_PAGE)
    return render_tab(request, member, "journal/lists.html", {"page": page, "total": total})


@open_to_visitors
def read(request: Request, list_id: int) -> HttpResponse:
    viewer = request.user
    film_list = selectors.list_or_404(viewer, list_id)
    context = page_of_items(request, film_list) | discussion(request, film_list)
    items, owner = context["page"].items, film_list.member
    context |= {
        "rows": list(zip(items, cards_for(viewer, [item.film for item in items]), strict=True)),
        "editors": [] if film_list.private else fetch(lambda: selectors.visible_editors(viewer, owner, film_list)),
    }
    return render(request, "journal/list.html", context)


def page_of_items(request: Request, film_list: FilmList) -> dict[str, Any]:
    page = selectors.items_page(film_list, page_number(request), ITEMS_ON_A_PAGE)
    before = (page.number - 1) * ITEMS_ON_A_PAGE
    total, has_notes, seen, can_edit = selectors.overview(request.user, film_list)
    context = {"list": film_list, "page": page, "before": before, "total": total, "has_notes": has_notes}
    return context | ({"seen_count": seen, "can_edit": can_edit} if isinstance(request.user, Member) else {})


def create(request: MemberRequest) -> HttpResponse:
    form = ListForm(request.POST or None)
    if form.is_valid():
        with refusal_shown_on(form):
            return redirect("arrange_list", services.create_list(request.user, **form.cleaned_data).pk)
    return render(request, "journal/list_form.html", {"form": form})


def edit(request: MemberRequest, list_id: int) -> HttpResponse:
    film_list = selectors.own_list_or_404(request.user, list_id)
    form = form_for(ListForm, request.POST, film_list)
    if form.is_valid():
        services.edit_list(request.user, film_list, **form.cleaned_data)
        return redirect(film_list)
    return render(request, "journal/list_form.html", {"form": form, "list": film_list})


@action
def delete(request: MemberRequest, list_id: int) -> HttpResponse:
    film_list = selectors.own_list_or_404(request.user, list_id)
    services.delete_list(request.user, film_list)
    messages.success(request, f"“{film_list.name}” is deleted.")
    return redirect("lists", request.user.username)


def share(request: MemberRequest, list_id: int) -> HttpResponse:
    film_list = selectors.own_list_or_404(request.user, list_id)
    member, number = request.user, page_number(request)
    rows = rows_for(number, FRIENDS_ON_A_PAGE)
    page = paged(fetch(lambda: friends(member)[rows]), number, FRIENDS_ON_A_PAGE)
    context = {
        "list": film_list,
        "link": full_url(request, film_list.get_absolute_url()),
        "page": page,
        "people": acquaintances(request.user, page.items),
        "editors": set(fetch(lambda: selectors.editors_of(member, film_list))),
    }
    return render(request, "journal/share.html", context)


@action
def set_editor(request: MemberRequest, list_id: int) -> HttpResponse:
    film_list = selectors.own_list_or_404(request.user, list_id)
    friend = or_404(addressable(request.user, request.POST.get("friend", "")))
    change = services.remove_editor if request.POST.get("turn") == "off" else appoint_editor
    change(request.user, film_list, friend)
    return go_back(request, f"#editor-{friend.pk}")


@action
def step_down(request: MemberRequest, list_id: int) -> HttpResponse:
    film_list = selectors.editable_or_404(request.user, list_id)
    services.remove_editor(request.user, film_list, request.user)
    return redirect(film_list)
