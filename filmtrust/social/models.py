from typing import Any, Self, TypeAlias, TypeVar

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.links import path_to
from filmtrust.ratings.models import FilmList, Review
from filmtrust.trust.visibility import may_see

LONGEST_COMMENT = 5_000
LONGEST_DETAILS = 1_000

Post: TypeAlias = Review | FilmList
"""What members can like and comment on."""

R = TypeVar("R", bound="Reaction")


def post_field(post: Post) -> str:
    return "review" if isinstance(post, Review) else "film_list"


def on(post: Post) -> dict[str, Any]:
    """The field that points at a post, to filter by or to create with."""
    return {post_field(post): post}


def key_of(post: Post) -> str:
    return f"{post_field(post)}:{post.pk}"


def post_is_visible(viewer: Viewer) -> Q:
    """The condition that the viewer may see the post that a row points at."""
    review = Review.objects.visible_to(viewer).filter(pk=OuterRef("review"))
    return Q(Exists(review)) | Q(Exists(FilmList.objects.visible_to(viewer).filter(pk=OuterRef("film_list"))))


class ReactionQuerySet(models.QuerySet[R]):
    def visible_to(self, viewer: Viewer) -> Self:
        """Those whose post the viewer may see, and whose author too."""
        return self.by_members_visible_to(viewer).filter(post_is_visible(viewer))

    def by_members_visible_to(self, viewer: Viewer) -> Self:
        """Enough where the post is known to be visible."""
        return self.filter(may_see(viewer, "member"))


class Reaction(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="%(class)ss")
    review = models.ForeignKey(Review, models.CASCADE, null=True, related_name="%(class)ss")
    film_list = models.ForeignKey(FilmList, models.CASCADE, null=True, related_name="%(class)ss")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(condition=Q(review=None) ^ Q(film_list=None), name="%(class)s_on_one_post")
        ]

    @property
    def post(self) -> Post:
        post = self.review or self.film_list
        assert post is not None
        return post


class Like(Reaction):
    objects = ReactionQuerySet["Like"].as_manager()

    class Meta:
        constraints = [
            *Reaction.Meta.constraints,
            models.UniqueConstraint(fields=["review", "member"], name="one_like_per_review"),
            models.UniqueConstraint(fields=["film_list", "member"], name="one_like_per_list"),
        ]

    def __str__(self) -> str:
        return f"Like {self.pk}"


class Comment(Reaction):
    text = models.TextField(max_length=LONGEST_COMMENT)

    objects = ReactionQuerySet["Comment"].as_manager()

    def __str__(self) -> str:
        return f"Comment {self.pk}"

    def get_absolute_url(self) -> str:
        return path_to("comment", self.pk)

    def is_in_care_of(self, member: Viewer) -> bool:
        """Its author may delete it, and so may the owner of what it is on."""
        return member.pk is not None and member.pk in (self.member_id, self.post.member_id)


class Notification(models.Model):
    """It shows only while its cause stands. The row outlasts the cause, so that doing it again tells nobody twice."""

    class Kind(models.TextChoices):
        PLAIN = "plain"
        FOLLOW = "follow"
        LIKE = "like"
        COMMENT = "comment"
        EDITOR = "editor"

    recipient = models.ForeignKey(Member, models.CASCADE, related_name="notifications", db_index=False)
    actor = models.ForeignKey(Member, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.PLAIN)
    about = models.CharField(max_length=100, db_index=True, help_text="With the text, it groups actors on one line.")
    text = models.TextField()
    url = models.TextField()
    review = models.ForeignKey(Review, models.CASCADE, null=True, related_name="+")
    film_list = models.ForeignKey(FilmList, models.CASCADE, null=True, related_name="+")
    comment = models.ForeignKey(Comment, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    is_read = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["recipient", "about", "actor", "text"], name="told_once")]
        indexes = [
            models.Index(fields=["recipient"], condition=Q(is_read=False), name="unread"),
            models.Index(fields=["recipient", "kind", "actor"], name="known_followers"),
        ]

    def __str__(self) -> str:
        return f"Notification {self.pk}"


class Report(models.Model):
    """A member's complaint to the moderators, about another member or something that they wrote."""

    class Kind(models.TextChoices):
        MEMBER = "member"
        REVIEW = "review"
        COMMENT = "comment"
        LIST = "list"

    class Reason(models.TextChoices):
        ABUSE = "abuse", "Abuse, harassment or hate"
        SPAM = "spam", "Spam or advertising"
        SPOILERS = "spoilers", "Spoilers without a warning"
        FAKE = "fake", "A fake account, or posing as someone"
        OTHER = "other", "Something else"

    class Status(models.TextChoices):
        OPEN = "open"
        DISMISSED = "dismissed"
        REMOVED = "removed", "Content removed"
        SUSPENDED = "suspended", "Member suspended"

    reporter = models.ForeignKey(Member, models.CASCADE, related_name="reports")
    reported = models.ForeignKey(Member, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=10, choices=Kind)
    subject_id = models.BigIntegerField(help_text="No foreign key, as a report outlasts what it is about.")
    copy = models.TextField("as the reporter saw it")
    reason = models.CharField(max_length=10, choices=Reason)
    details = models.TextField(max_length=LONGEST_DETAILS, blank=True)
    created_at = models.DateTimeField("made", default=timezone.now)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)

    def __str__(self) -> str:
        return f"Report {self.pk}"
