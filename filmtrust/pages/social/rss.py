"""A public profile's activity as RSS. It is always read as a visitor would, whoever asks."""

import re
from collections.abc import Iterator
from functools import partial

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.feedgenerator import Rss201rev2Feed
from django.utils.html import format_html, strip_tags
from django.views.decorators.http import require_safe

from filmtrust.accounts.selectors import named
from filmtrust.core.links import full_url
from filmtrust.pages.rendering.components import stars
from filmtrust.ratings.markup import to_html_without_spoilers
from filmtrust.social.feed.stories import Story, Take, feed_of
from filmtrust.trust.visibility import may_see

SIZE = 30
_legal = partial(re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]").sub, "")
"""Drops the characters that XML cannot hold."""


@login_not_required
@require_safe
def rss(request: HttpRequest, username: str) -> HttpResponse:
    visitor = AnonymousUser()
    member = get_object_or_404(named(username).filter(may_see(visitor)))
    home, root = full_url(request, member.get_absolute_url()), full_url(request, "/")
    channel = Rss201rev2Feed(
        title=_legal(f"{member} on FilmTrust"),
        link=home,
        description=_legal(f"What {member} has been watching, rating and writing."),
        feed_url=full_url(request, reverse("rss", args=[member.username])),
        language="en",
    )
    for story in feed_of(visitor, member, SIZE).stories:
        title, path, key = _heading(story)
        link = full_url(request, path)
        channel.add_item(
            title=_legal(title),
            link=link,
            description=_legal(re.sub('(?<=<a href=")/(?!/)', lambda _: root, "".join(_body(story)))),
            author_name=_legal(str(member)),
            pubdate=story.at,
            unique_id=f"{home}#{key}" if key else link,
            unique_id_is_permalink=not key,
        )
    return HttpResponse(channel.writeString("utf-8"), content_type=channel.content_type)


def _heading(story: Story) -> tuple[str, str, str]:
    """The title, the path, and where the path is not the story's alone, a key that is."""
    day, name = f"{story.at:%F}", story.member.username
    if story.total > 1:
        noun, tab = ("lists", "lists") if story.lists else ("films", "profile")
        return f"{story.verb.capitalize()} {story.total:,} {noun}", reverse(tab, args=[name]), f"{day}-{noun}"
    if story.lists:
        return f"A list: {story.lists[0].name}", story.lists[0].get_absolute_url(), ""
    [take] = story.takes
    title = f"{story.verb.capitalize()} {take.film}{_stars(take)}"
    if take.review:
        return title, take.review.review.get_absolute_url(), ""
    return title, take.film.get_absolute_url(), f"{day}-{take.film.pk}"


def _body(story: Story) -> Iterator[str]:
    link = '<p><a href="{}">{}</a>{}</p>'
    for film_list in story.lists:
        yield format_html(link, film_list.get_absolute_url(), film_list.name, "")
        yield to_html_without_spoilers(film_list.description)
    for take in story.takes:
        yield format_html(link, take.film.get_absolute_url(), take.film, _stars(take))
        if take.review and take.review.review.has_spoilers:
            yield format_html(link, take.review.review.get_absolute_url(), "This review has spoilers.", "")
        elif take.review:
            yield to_html_without_spoilers(take.review.review.text)
        elif take.viewing:
            yield to_html_without_spoilers(take.viewing.note)
    if story.left_out:
        yield f"<p>And {story.left_out:,} more.</p>"


def _stars(take: Take) -> str:
    return f" {strip_tags(stars(take.stars))}" if take.stars else ""
