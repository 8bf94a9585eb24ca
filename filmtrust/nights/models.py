import datetime
from typing import Self

import msgspec
from django.db import models
from django.db.models import Q
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.links import path_to
from filmtrust.films.browsing import Wish
from filmtrust.films.models import Film
from filmtrust.trust.visibility import follower_ids, may_address

LONGEST_NAME = 80
MOST_GUESTS = 20
"""Invited or going, with the host."""
MOST_OPEN_NIGHTS = 20
"""That one member hosts, and has not chosen a film for."""
MOST_VETOES = 50
"""By one guest."""


def earliest_today() -> datetime.date:
    """The date in the last time zone to reach it."""
    return (timezone.now() - datetime.timedelta(hours=12)).date()


class Reply(models.TextChoices):
    INVITED = "invited"
    GOING = "going"
    DECLINED = "declined", "Not coming"


class Verdict(models.IntegerChoices):
    """How the least pleased guest should find a film. It is all that is kept of anyone's prediction."""

    UNKNOWN = 0, "Too few people have rated it to tell"
    RISKY = 1, "It may not suit everyone"
    FINE = 2, "Nobody should mind it"
    GOOD = 3, "Everyone should enjoy it"
    GREAT = 4, "Everyone should love it"


class NightQuerySet(models.QuerySet["Night"]):
    def visible_to(self, member: Member) -> Self:
        """Those that the member is going to, and is invited to by a host who still follows them."""
        standing = Q(reply=Reply.GOING) | Q(reply=Reply.INVITED, night__host__in=follower_ids(member))
        seats = Guest.objects.filter(standing, member=member, member__is_active=True)
        return self.filter(may_address(member, "host"), pk__in=seats.values("night"))


class Night(models.Model):
    host = models.ForeignKey(Member, models.CASCADE, related_name="+")
    name = models.CharField(max_length=LONGEST_NAME)
    date = models.DateField(null=True)
    filters = models.JSONField(default=dict, help_text="The fields of a Wish.")
    allows_rewatches = models.BooleanField(default=False)
    film = models.ForeignKey(Film, models.PROTECT, null=True, related_name="+", help_text="What the host settled on.")
    settled_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    drawn_for = models.JSONField(default=list, help_text="The guests whose tastes are in the shortlist.")
    drawn_from = models.CharField(max_length=100, blank=True, help_text="Names the shared data that it rests on.")

    objects = NightQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Night {self.pk}"

    def get_absolute_url(self) -> str:
        return path_to("night", self.pk)

    @property
    def wish(self) -> Wish:
        return msgspec.convert(self.filters, Wish)

    @property
    def day(self) -> datetime.date | None:
        """Its date or, without one, the day on which the film was chosen."""
        return self.date or (self.settled_at.date() if self.settled_at else None)

    @property
    def is_over(self) -> bool:
        return self.day is not None and self.day < earliest_today()


class Guest(models.Model):
    """Someone's place at a night. The host has one too."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="guests", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    reply = models.CharField(max_length=10, choices=Reply, default=Reply.INVITED)
    viewing = models.ForeignKey(
        "ratings.Viewing", models.SET_NULL, null=True, related_name="+", help_text="For this guest's eyes alone."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["night", "member"], name="once_a_guest")]

    def __str__(self) -> str:
        return f"Guest {self.pk}"


class SentInvitation(models.Model):
    """It outlasts the guest and the night, so that neither removing nor cancelling gets round the daily limits."""

    host = models.ForeignKey(Member, models.CASCADE, related_name="+")
    invitee = models.ForeignKey(Member, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Sent invitation {self.pk}"


class Candidate(models.Model):
    """A film on a night's shortlist."""

    night = models.ForeignKey(Night, models.CASCADE, related_name="candidates", db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="+")
    position = models.PositiveSmallIntegerField()
    verdict = models.SmallIntegerField(choices=Verdict, default=Verdict.UNKNOWN)
    fits = models.BooleanField(default=True, help_text="False if only its votes keep it from being filtered out.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["night", "film"], name="once_a_candidate")]

    def __str__(self) -> str:
        return f"Candidate {self.pk}"


class Vote(models.Model):
    """A guest would watch a film or, with a veto, would not."""

    guest = models.ForeignKey(Guest, models.CASCADE, related_name="votes", db_index=False)
    film = models.ForeignKey(Film, models.CASCADE, related_name="+")
    is_veto = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["guest", "film"], name="one_vote_per_film")]

    def __str__(self) -> str:
        return f"Vote {self.pk}"
