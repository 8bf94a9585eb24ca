from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.core.transactions import a_moment_ago, atomic, take_turn
from filmtrust.films.facts import FIRST_YEAR
from filmtrust.films.models import Film
from filmtrust.jobs.services import announce_change
from filmtrust.ratings.checks import check_length, check_owner, check_stars
from filmtrust.ratings.diary.selectors import has_seen
from filmtrust.ratings.lists.services import drop_from_watchlist
from filmtrust.ratings.models import BARE, LONGEST_NOTE, LONGEST_TAG, MOST_TAGS, MOST_VIEWINGS, Review, Viewing
from filmtrust.ratings.selectors import own_rating, own_review
from filmtrust.ratings.services import rate, write_review

FURTHEST_AHEAD = timedelta(hours=14)
"""The first time zone to reach a new day does so this long before UTC."""


@dataclass(frozen=True)
class Log:
    """What a member says about one viewing."""

    watched_on: date | None = None
    is_rewatch: bool = False
    stars: float | None = None
    note: str = ""
    tags: Sequence[str] = ()
    private: bool = False
    review: str = ""
    has_spoilers: bool = False
    as_rating: bool = False
    """Whether the stars become the member's rating too. A private viewing never changes a shared rating."""


@atomic
def log_viewing(member: Member, film: Film, log: Log) -> Viewing:
    """Adds a viewing, which takes the film off the member's watchlist and picks."""
    take_turn("diary", member.pk)
    if twin := _just_logged(member, film, log):
        edit_viewing(member, twin, log)
        return twin
    if member.viewings.filter(film=film).count() >= MOST_VIEWINGS:
        raise RefusedError(f"You can log a film {MOST_VIEWINGS:,} times at most.")
    viewing = Viewing(member=member, film=film, logged_at=timezone.now())
    edit_viewing(member, viewing, log)
    drop_from_watchlist(member, film)
    announce_change(member.pk, shared=False)
    return viewing


@atomic
def edit_viewing(member: Member, viewing: Viewing, log: Log) -> None:
    """Its review turns private or shared with it, unless the two were set apart. An emptied review is deleted."""
    check_owner(member, viewing)
    review = Review.objects.filter(viewing=viewing).first() if viewing.pk else None
    review_is_private = review.private if review and review.private != viewing.private else log.private
    _write(viewing, log)
    wanted = (log.review, log.has_spoilers, review_is_private)
    if log.review and not (review and (review.text, review.has_spoilers, review.private) == wanted):
        write_review(
            member,
            viewing.film,
            text=log.review,
            has_spoilers=log.has_spoilers,
            private=review_is_private,
            viewing=viewing,
        )
    elif review and not log.review:
        review.delete()
    if log.stars and log.as_rating:
        rating = own_rating(member, viewing.film)
        if rating is None or rating.private or not log.private:
            rate(member, viewing.film, log.stars, private=None if rating else log.private)


@atomic
def delete_viewing(member: Member, viewing: Viewing) -> Review | None:
    """Returns the viewing's review, which is kept."""
    check_owner(member, viewing)
    review = Review.objects.filter(viewing=viewing).first()
    if review and own_review(member, viewing.film):  # only one can belong to no viewing, so a bare one holds it
        _write(viewing, Log(private=viewing.private))
    else:
        Review.objects.filter(viewing=viewing).update(viewing=None)
        viewing.delete()
        announce_change(member.pk, shared=False)
    return review


@atomic
def mark_seen(member: Member, film: Film) -> None:
    """Seen, with no date and no rating."""
    take_turn("diary", member.pk)
    if not has_seen(member, film):
        log_viewing(member, film, Log())


@atomic
def unmark_seen(member: Member, film: Film) -> None:
    member.viewings.filter(BARE, film=film, review=None).delete()
    if has_seen(member, film):
        raise RefusedError("It counts as seen while you have a rating or a diary entry for it.")
    announce_change(member.pk, shared=False)


def _just_logged(member: Member, film: Film, log: Log) -> Viewing | None:
    same = {name: getattr(log, name) for name in ("watched_on", "is_rewatch", "stars", "note", "private")}
    recent = member.viewings.filter(film=film, logged_at__gt=a_moment_ago(), review__text=log.review or None, **same)
    return next((viewing for viewing in recent if viewing.tags == _tidy(log.tags)), None)


def _write(viewing: Viewing, log: Log) -> None:
    if log.watched_on and log.watched_on > (timezone.now() + FURTHEST_AHEAD).date():
        raise RefusedError("That day has not come yet.")
    if log.watched_on and log.watched_on.year < FIRST_YEAR:
        raise RefusedError(f"There were no films before {FIRST_YEAR}.")
    if log.stars is not None:
        check_stars(log.stars)
    check_length(log.note, LONGEST_NOTE, "A note")
    viewing.watched_on, viewing.is_rewatch, viewing.stars = log.watched_on, log.is_rewatch, log.stars
    viewing.note, viewing.tags, viewing.private, viewing.source = log.note, _tidy(log.tags), log.private, None
    viewing.save()


def _tidy(tags: Sequence[str]) -> list[str]:
    """Each tag once, as it was first spelt."""
    tidy: dict[str, str] = {}
    for tag in filter(None, (" ".join(tag.split()) for tag in tags)):
        check_length(tag, LONGEST_TAG, "A tag")
        tidy.setdefault(tag.casefold(), tag)
    if len(tidy) > MOST_TAGS:
        raise RefusedError(f"An entry can have {MOST_TAGS} tags at most.")
    return list(tidy.values())
