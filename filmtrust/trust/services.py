from filmtrust.accounts.models import Member, Visibility
from filmtrust.core.errors import RefusedError
from filmtrust.core.models import Site
from filmtrust.core.transactions import atomic
from filmtrust.films.facts import GENRES
from filmtrust.films.models import Genre
from filmtrust.jobs.services import announce_change
from filmtrust.trust.levels import DISTRUST, LEVELS, band, blur
from filmtrust.trust.models import Block, Link
from filmtrust.trust.visibility import may_address

MOST_LINKS = 10_000


@atomic
def follow(member: Member, other: Member) -> None:
    """Keeps any level already set, distrust too."""
    link = _locked_link(member, other)
    _save(member, other, link, following=True, level=link.level if link else None)


@atomic
def unfollow(member: Member, other: Member) -> None:
    """Distrust outlasts the follow. Any other level goes with it, as do levels by genre."""
    link = _locked_link(member, other)
    _save(member, other, link, following=False, level=link.level if link else None)


@atomic
def set_level(member: Member, other: Member, level: int) -> None:
    """A level from 1 to 10 follows the other member. Distrust neither starts a follow nor ends one."""
    _check_level(level)
    link = _locked_link(member, other)
    _save(member, other, link, following=level != DISTRUST or bool(link and link.following), level=level)


@atomic
def clear_level(member: Member, other: Member) -> None:
    """Takes back a level or distrust, and keeps any follow."""
    link = _locked_link(member, other)
    _save(member, other, link, following=bool(link and link.following), level=None)


@atomic
def set_genre_level(member: Member, other: Member, genre: str, level: int) -> None:
    """For a friend's films of one genre. It has no blurred copy, so nothing of anyone else's changes."""
    _check_level(level)
    if genre not in GENRES:
        raise RefusedError("Choose a genre.")
    link = _locked_link(member, other)
    if link is None or link.level == DISTRUST:
        raise RefusedError("Trust by genre is for people whom you follow, and do not distrust.")
    link.genre_levels.update_or_create(genre=Genre.objects.get_or_create(name=genre)[0], defaults={"level": level})
    announce_change(member.pk, shared=False)


@atomic
def clear_genre_level(member: Member, other: Member, genre: str) -> None:
    link = _locked_link(member, other)
    if link and genre in GENRES and link.genre_levels.filter(genre__name=genre).delete()[0]:
        announce_change(member.pk, shared=False)


@atomic
def remove_link(member: Member, other: Member) -> None:
    _save(member, other, _locked_link(member, other), following=False, level=None)


@atomic
def block(member: Member, other: Member) -> None:
    """Hides each from the other, and ends their follows of each other."""
    unfollow(member, other)
    unfollow(other, member)
    Block.objects.get_or_create(blocker=member, blocked=other)
    announce_change(member.pk, other.pk, shared=False)


@atomic
def unblock(member: Member, other: Member) -> None:
    if Block.objects.filter(blocker=member, blocked=other).delete()[0]:
        announce_change(member.pk, other.pk, shared=False)


def _check_level(level: int) -> None:
    if level != DISTRUST and level not in LEVELS:
        raise RefusedError("A level is a whole number from 1 to 10, or -1 for distrust.")


def _locked_link(member: Member, other: Member) -> Link | None:
    if member == other:
        raise RefusedError("You cannot follow, trust or block yourself.")
    # Changes between two members take turns, even where there is no link yet to lock.
    list(Member.objects.filter(pk__in=[member.pk, other.pk]).order_by("pk").select_for_update(no_key=True).values("pk"))
    return Link.objects.filter(truster=member, trusted=other).first()


def _save(member: Member, other: Member, link: Link | None, *, following: bool, level: int | None) -> None:
    """Moves a link to a new state. Other members' work is queued only if the blurred copy has changed."""
    was_shared = link.shared_level if link and link.following else None
    if not following and level != DISTRUST:
        if link is None:
            return
        link.delete()
    elif link is None or (link.following, link.level) != (following, level):
        if following and was_shared is None and not Member.objects.filter(may_address(member), pk=other.pk).exists():
            raise RefusedError("You cannot follow this member.")
        if link is None and member.links_out.count() >= MOST_LINKS:
            raise RefusedError(f"You can follow or distrust {MOST_LINKS:,} people at most.")
        link = link or Link(truster=member, trusted=other)
        if link.pk is None or band(link.level) != band(level):
            link.shared_level = blur(Site.current().blur_secret, member.pk, other.pk, level)
        link.following, link.level, link.source = following, level, None
        link.save()
        if not following:
            link.genre_levels.all().delete()
    else:
        return
    announce_change(member.pk, shared=was_shared != (link.shared_level if following else None))
    if member.visibility == Visibility.FRIENDS and following != (was_shared is not None):
        announce_change(other.pk, shared=False)  # they have gained or lost sight of this member's ratings
