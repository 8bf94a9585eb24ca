from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from filmtrust.films.models import Film
from filmtrust.pages.base import MemberRequest, Request, member_or_404, open_to_visitors, page_number
from filmtrust.pages.journal.forms import ReviewForm, form_for
from filmtrust.pages.journal.tabs import render_tab
from filmtrust.pages.social.reactions import discussion
from filmtrust.ratings import services
from filmtrust.ratings.models import Review
from filmtrust.ratings.selectors import review_or_404, reviews_by, with_stars
from filmtrust.social.selectors import with_reactions

PAGE_SIZE = 12


@open_to_visitors
def reviews(request: Request, username: str) -> HttpResponse:
    member = member_or_404(request, username)
    page, total = reviews_by(request.user, member, page_number(request), PAGE_SIZE)
    items = with_reactions(request.user, with_stars(request.user, page.items))
    context = {"page": page, "total": total, "items": items}
    return render_tab(request, member, "journal/reviews.html", context)


@open_to_visitors
def read(request: Request, review_id: int) -> HttpResponse:
    [item] = with_stars(request.user, [review_or_404(request.user, review_id)])
    context = {"item": item, "film": item.review.film} | discussion(request, item.review)
    return render(request, "journal/review_page.html", context)


def edit(request: MemberRequest, review_id: int) -> HttpResponse:
    review = get_object_or_404(request.user.reviews, pk=review_id)
    return review_form_page(request, review.film, review)


def review_form_page(request: MemberRequest, film: Film, review: Review | None) -> HttpResponse:
    if "delete" in request.POST:
        if review:
            services.delete_review(request.user, review)
        messages.success(request, "The review is deleted.")
        return redirect(film)
    form = form_for(ReviewForm, request.POST, review)
    if form.is_valid():
        viewing = review.viewing if review else None
        return redirect(services.write_review(request.user, film, viewing=viewing, **form.cleaned_data))
    return render(request, "films/review.html", {"film": film, "review": review, "form": form})
