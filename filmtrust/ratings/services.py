from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.core.transactions import atomic
from filmtrust.films.models import Film
from filmtrust.jobs.services import announce_change
from filmtrust.ratings.averages import adjust_tally
from filmtrust.ratings.checks import check_length, check_owner, check_stars
from filmtrust.ratings.lists.services import drop_from_watchlist
from filmtrust.ratings.models import LONGEST_REVIEW, Rating, Review, Viewing


@atomic
def rate(member: Member, film: Film, stars: float, *, private: bool | None = None) -> Rating:
    """Rates a film, or rates it again. With `private` left out, a private rating stays private."""
    check_stars(stars)
    rating, is_new = Rating.objects.select_for_update().get_or_create(
        member=member, film=film, defaults={"stars": stars, "private": bool(private)}
    )
    shared_before = None if is_new else _shared_stars(rating)
    if is_new:
        drop_from_watchlist(member, film)
    else:
        private = rating.private if private is None else private
        if (rating.stars, rating.private) == (stars, private):
            return rating
        if rating.stars != stars:
            rating.rated_at = timezone.now()
        rating.stars, rating.private, rating.source, rating.replaced = stars, private, None, None
        rating.save()
    adjust_tally(member, film, old=shared_before, new=_shared_stars(rating))
    announce_change(member.pk, shared=bool(shared_before) or not rating.private)
    return rating


@atomic
def unrate(member: Member, film: Film) -> None:
    if rating := Rating.objects.select_for_update().filter(member=member, film=film).first():
        rating.delete()
        adjust_tally(member, film, old=_shared_stars(rating), new=None)
        announce_change(member.pk, shared=not rating.private)


def _shared_stars(rating: Rating) -> float | None:
    return None if rating.private else rating.stars


@atomic
def write_review(
    member: Member,
    film: Film,
    *,
    text: str,
    has_spoilers: bool = False,
    private: bool = False,
    viewing: Viewing | None = None,
) -> Review:
    """Writes or rewrites the review of a viewing, or else the one that belongs to no viewing. It keeps its date."""
    if not text.strip():
        raise RefusedError("A review needs some words.")
    check_length(text, LONGEST_REVIEW, "A review")
    if viewing:
        check_owner(member, viewing)
        Viewing.objects.filter(pk=viewing.pk).update(source=None)
    values = {"text": text, "has_spoilers": has_spoilers, "private": private, "source": None}
    return Review.objects.update_or_create(member=member, film=film, viewing=viewing, defaults=values)[0]


def delete_review(member: Member, review: Review) -> None:
    check_owner(member, review)
    review.delete()
