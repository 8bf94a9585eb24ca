"""Likes and comments. `kind` says whether the address is a review's or a list's."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.pages.base import (
    MemberRequest,
    Request,
    action,
    go_back,
    open_to_visitors,
    page_number,
    refusal_shown_on,
)
from filmtrust.pages.forms import Text
from filmtrust.pages.rendering.social import anchor
from filmtrust.social import selectors, services
from filmtrust.social.models import LONGEST_COMMENT, Comment, Post


class CommentForm(forms.Form):
    text = Text(
        label="Your comment",
        max_length=LONGEST_COMMENT,
        widget=forms.Textarea(attrs={"rows": 3}),
        help_text="You can use *italics*, **bold**, and ||a spoiler||.",
        error_messages={"required": "A comment needs some words."},
    )


def discussion(request: Request, post: Post) -> dict[str, Any]:
    """The context of social/thread.html."""
    thread = selectors.thread(request.user, post, page_number(request, "comments"))
    comments = [(comment, comment.is_in_care_of(request.user)) for comment in thread.page.items]
    return {"thread": thread, "comments": comments, "comment_form": CommentForm()}


@action
def like(request: MemberRequest, kind: str, post_id: int) -> HttpResponse:
    post = selectors.post_or_404(request.user, kind, post_id)
    (services.unlike if request.POST.get("turn") == "off" else services.like)(request.user, post)
    if not request.htmx:
        return go_back(request, f"#like-{anchor(post)}")
    return render(request, "social/like.html", {"reactions": selectors.reactions_to(request.user, [post])[0]})


def add_comment(request: MemberRequest, kind: str, post_id: int) -> HttpResponse:
    """A comment that is refused comes back on a page of its own, with what was typed."""
    post = selectors.post_or_404(request.user, kind, post_id)
    form = CommentForm(request.POST or None)
    if form.is_valid():
        with refusal_shown_on(form):
            return redirect(_place_of(request, services.add_comment(request.user, post, form.cleaned_data["text"])))
    return render(request, "social/comment.html", {"post": post, "kind": kind, "form": form})


@open_to_visitors
def comment(request: Request, comment_id: int) -> HttpResponse:
    return redirect(_place_of(request, selectors.comment_or_404(request.user, comment_id)))


@action
def delete_comment(request: MemberRequest, comment_id: int) -> HttpResponse:
    comment = selectors.comment_or_404(request.user, comment_id)
    services.delete_comment(request.user, comment)
    messages.success(request, "The comment is deleted.")
    return go_back(request)


def _place_of(request: Request, comment: Comment) -> str:
    page = selectors.page_holding(request.user, comment)
    query = f"?comments={page}" if page > 1 else ""
    return f"{comment.post.get_absolute_url()}{query}#{anchor(comment)}"
