from django.db import transaction
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.films.models import Film
from filmtrust.jobs.services import announce_change
from filmtrust.ratings.models import STARS, Rating, Review


@transaction.atomic
def rate(member: Member, film: Film, stars: float, *, private: bool | None = None) -> Rating:
    """Rates a film, or rates it again. With `private` left out, a private rating stays private."""
    if stars not in STARS:
        raise RefusedError("A rating is from 0.5 to 5 stars, in halves.")
    rating, is_new = Rating.objects.select_for_update().get_or_create(
        member=member, film=film, defaults={"stars": stars, "private": bool(private)}
    )
    was_shared = not is_new and not rating.private
    if not is_new:
        private = rating.private if private is None else private
        if (rating.stars, rating.private) == (stars, private):
            return rating
        if rating.stars != stars:
            rating.rated_at = timezone.now()
        rating.stars, rating.private, rating.source, rating.replaced = stars, private, None, None
        rating.save()
    announce_change(member.pk, shared=was_shared or not rating.private)
    return rating


@transaction.atomic
def unrate(member: Member, film: Film) -> None:
    if rating := Rating.objects.select_for_update().filter(member=member, film=film).first():
        rating.delete()
        announce_change(member.pk, shared=not rating.private)


def write_review(member: Member, film: Film, *, text: str, has_spoilers: bool = False, private: bool = False) -> Review:
    values = {"text": text, "has_spoilers": has_spoilers, "private": private, "source": None}
    return Review.objects.update_or_create(member=member, film=film, viewing=None, defaults=values)[0]


def delete_review(member: Member, film: Film) -> None:
    Review.objects.filter(member=member, film=film, viewing=None).delete()
