"""Votes, vetoes, and the host's last word."""

from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.core.transactions import atomic
from filmtrust.films.models import Film
from filmtrust.nights import news
from filmtrust.nights.models import MOST_VETOES, Guest, Night, Reply, Vote
from filmtrust.nights.party import party_of
from filmtrust.nights.services import redraw, take_chair, take_seat


@atomic
def vote(member: Member, night: Night, film: Film) -> None:
    """A guest votes for as many films as they would be glad to watch."""
    guest = _voter(member, night)
    _check_listed(night, film)
    guest.votes.get_or_create(film=film)


@atomic
def veto(member: Member, night: Night, film: Film) -> None:
    """Takes a film off everyone's shortlist. Others' votes for it count again if the veto is withdrawn."""
    guest = _voter(member, night)
    _check_listed(night, film)
    if guest.votes.filter(is_veto=True).count() >= MOST_VETOES:
        raise RefusedError(f"You can rule out {MOST_VETOES} films at most. Try the filters, or take one back.")
    guest.votes.update_or_create(film=film, defaults={"is_veto": True})
    redraw(night)


@atomic
def withdraw(member: Member, night: Night, film: Film) -> None:
    """Takes back a vote or a veto."""
    if mine := _voter(member, night).votes.filter(film=film).first():
        mine.delete()
        if mine.is_veto or night.candidates.filter(film=film, fits=False).exists():
            redraw(night)


@atomic
def settle(host: Member, night: Night, film: Film) -> None:
    """The host may choose any film on the shortlist, whatever its votes."""
    take_chair(host, night)
    _check_open(night)
    _check_listed(night, film)
    night.film, night.settled_at = film, timezone.now()
    night.save(update_fields=["film", "settled_at"])
    news.tell_party(night, news.FILM, f"chose {film.title[:80]} for “{night.name}”")


@atomic
def reopen(host: Member, night: Night) -> None:
    """It makes no difference whether anyone has logged the film, as they may have done so privately."""
    take_chair(host, night)
    night.film = night.settled_at = None
    night.save(update_fields=["film", "settled_at"])
    news.tell_party(night, news.FILM, "")
    redraw(night)


def _voter(member: Member, night: Night) -> Guest:
    guest = take_seat(member, night)
    if guest.reply != Reply.GOING:
        raise RefusedError("Accept the invitation first.")
    _check_open(night)
    return guest


def _check_open(night: Night) -> None:
    if night.film_id:
        raise RefusedError("The film has been chosen.")


def _check_listed(night: Night, film: Film) -> None:
    vetoed = Vote.objects.filter(guest__in=party_of(night), is_veto=True).values("film")
    if not night.candidates.filter(film=film).exclude(film__in=vetoed).exists():
        raise RefusedError("That film is no longer on the shortlist.")
