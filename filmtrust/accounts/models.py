from datetime import datetime, timedelta
from typing import TypeAlias

from django.contrib.auth.models import AbstractUser, AnonymousUser
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from filmtrust.accounts.usernames import SIMULATED_PREFIX
from filmtrust.core.links import path_to
from filmtrust.core.models import Sourced, new_secret

INVITATION_LIFE = timedelta(days=14)
LONGEST_TOKEN_NAME = 60
MOST_TOKENS = 50


class Visibility(models.TextChoices):
    MEMBERS = "members", "All members"
    FRIENDS = "friends", "Only the people I follow"
    PUBLIC = "public", "Anyone, if the site is open to visitors"


class Member(AbstractUser, Sourced):
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    display_name = models.CharField(max_length=60, blank=True)
    search_key = models.TextField(blank=True, editable=False)
    bio = models.TextField("about me", max_length=500, blank=True)
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.MEMBERS, db_index=True)
    network_only = models.BooleanField(default=False)
    in_anonymised_research = models.BooleanField(default=False)
    in_pseudonymised_research = models.BooleanField(default=False)
    has_unseen_access = models.BooleanField(default=False, editable=False)
    invited_by = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="+")
    is_founder = models.BooleanField(
        default=True,
        db_default=True,
        editable=False,
        help_text="Loaded by an admin, or invited by a founder while the site was closed. Anyone else is a newcomer.",
    )
    is_vouched = models.BooleanField(
        default=True, db_default=True, editable=False, help_text="As of the last build. It is shown to nobody."
    )

    class Meta:
        verbose_name = "member"
        constraints = [models.UniqueConstraint(Lower("username"), name="username_in_any_case")]
        # For finding people. On PostgreSQL, a migration adds an index of trigrams.
        indexes = [models.Index(fields=["username", "search_key"], name="people_by_name")]

    def __str__(self) -> str:
        return self.display_name or self.username

    def get_absolute_url(self) -> str:
        return path_to("profile", self.username)

    def get_full_name(self) -> str:
        return str(self)

    get_short_name = get_full_name

    @property
    def is_simulated(self) -> bool:
        return self.source_id is not None and self.username.startswith(SIMULATED_PREFIX)


Viewer: TypeAlias = Member | AnonymousUser


def invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFE


class Invitation(models.Model):
    """A link that lets one person join. It is deleted when it is used."""

    token = models.CharField(max_length=64, unique=True, default=new_secret)
    inviter = models.ForeignKey(Member, models.CASCADE, related_name="invitations")
    note = models.CharField("who is it for?", max_length=60, blank=True)
    follow_invitee = models.BooleanField("follow them when they join", default=True)
    expires_at = models.DateTimeField(default=invitation_expiry)

    def __str__(self) -> str:
        return f"Invitation from {self.inviter}"

    def get_absolute_url(self) -> str:
        return path_to("invitation", self.token)


class ApiToken(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=LONGEST_TOKEN_NAME, default="")
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    last_used_at = models.DateTimeField(null=True, editable=False, help_text="To within an hour.")

    def __str__(self) -> str:
        return f"Token of {self.member}"


class AccessGrant(models.Model):
    """A way into a member's account that an admin made. The member is shown each one."""

    class Kind(models.TextChoices):
        RESET_LINK = "reset_link", "password reset link"
        API_TOKEN = "api_token", "API token"
        NO_FACTOR = "no_factor", "removal of two-factor sign-in"

    member = models.ForeignKey(Member, models.CASCADE, related_name="access_grants")
    kind = models.CharField(max_length=12, choices=Kind)
    made_by = models.CharField(max_length=150, blank=True, help_text="Empty if made on the server's command line.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.get_kind_display()} for {self.member}"
