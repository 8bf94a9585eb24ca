from typing import Self, TypeVar

from django.db import models
from django.db.models import ExpressionWrapper, F, Q
from django.utils import timezone

from filmtrust.accounts.models import Member, Viewer
from filmtrust.core.links import path_to
from filmtrust.core.models import Sourced
from filmtrust.films.models import Film
from filmtrust.ratings.indexes import LatestFirst, Unsourced
from filmtrust.trust.visibility import follower_ids, may_see

STARS = [half / 2 for half in range(1, 11)]
LONGEST_REVIEW = 20_000
LONGEST_NOTE = 20_000
"""On a viewing or a list's item, and of a list's description."""
LONGEST_LIST_NAME = 200
LONGEST_TAG = 100
MOST_TAGS = 100
"""On one viewing."""
MOST_VIEWINGS = 5_000
"""Of one film, by one member."""
MOST_LISTS = 5_000
MOST_ITEMS = 50_000
MOST_EDITORS = 100

E = TypeVar("E", bound="Entry")


class EntryQuerySet(models.QuerySet[E]):
    def visible_to(self, viewer: Viewer) -> Self:
        """The viewer's own entries, and those not private on profiles they may see."""
        return self.filter(may_see(viewer, "member"), Q(private=False) | Q(member=viewer.pk or 0))

    def of(self, member: Member, viewer: Viewer) -> Self:
        """One member's, as far as the viewer may see them."""
        return self.filter(member=member) if viewer == member else self.visible_to(viewer).filter(member=member)

    def pooled(self) -> Self:
        """What site-wide figures may count, without naming anyone."""
        return self.filter(private=False)


class Entry(Sourced):
    """Something that a member records, and may keep private."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="%(class)ss")
    private = models.BooleanField(default=False)

    class Meta:
        abstract = True


def _typed_lately(name: str, moment: str) -> models.Index:
    """For feeds. Imports add nothing to it."""
    return Unsourced(fields=["source", "member", moment], condition=Q(source=None, private=False), name=name)


class Rating(Entry):
    """A member's present opinion of a film."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="ratings", db_index=False)
    film = models.ForeignKey(Film, models.PROTECT, related_name="ratings", db_index=False)
    stars = models.FloatField()
    rated_at = models.DateTimeField(default=timezone.now, null=True, help_text="Empty if a file gave no date.")
    replaced = models.JSONField(null=True, editable=False, help_text="What imports overwrote, for undoing them.")

    objects = EntryQuerySet["Rating"].as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "film"], name="one_rating_per_film"),
            models.CheckConstraint(condition=Q(stars__in=STARS), name="half_stars"),
        ]
        indexes = [
            # A film's ratings, and a member's, are strewn over the table, so each of these holds all that is read.
            models.Index(fields=["film", "private", "stars", "id", "member"], name="raters"),
            models.Index(fields=["member", "film", "stars", "private", "rated_at", "id"], name="rated"),
            _typed_lately("typed_ratings", "rated_at"),
        ]

    def __str__(self) -> str:
        return f"Rating {self.pk}"


class Tally(models.Model):
    """A much-rated film's shared ratings, ready counted."""

    is_derived = True

    film = models.BigIntegerField(primary_key=True, help_text="No foreign key, so that merging films passes it by.")
    counts = models.JSONField(help_text="By stars: a list for the vouched, and one for strangers.")

    def __str__(self) -> str:
        return f"Tally {self.pk}"


class Viewing(Entry):
    """One time that a member watched a film."""

    film = models.ForeignKey(Film, models.PROTECT, related_name="viewings")
    watched_on = models.DateField(null=True, blank=True)
    is_rewatch = models.BooleanField(default=False)
    stars = models.FloatField(null=True, blank=True, help_text="The opinion of that day.")
    note = models.TextField(blank=True)
    tags = models.JSONField(default=list, blank=True)
    logged_at = models.DateTimeField(null=True, editable=False, help_text="When it was typed. Empty if imported.")

    objects = EntryQuerySet["Viewing"].as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["member", "film", "private", "watched_on"], name="seen"),
            LatestFirst(fields=["member", "watched_on", "id"], name="diary"),
            _typed_lately("typed_viewings", "logged_at"),
        ]

    def __str__(self) -> str:
        return f"Viewing {self.pk}"


BARE = Q(watched_on=None, is_rewatch=False, stars=None, note="", tags=[])
"""A viewing that says only "seen". The diary leaves it out."""
NEWEST_FIRST = (ExpressionWrapper(Q(written_at=None), models.BooleanField()), F("written_at").desc(), F("id").desc())
"""For reviews, with the undated last. SQLite cannot index NULLS LAST."""


class Review(Entry):
    """A member has at most one for each viewing, and one more of the film that belongs to no viewing."""

    film = models.ForeignKey(Film, models.PROTECT, related_name="reviews")
    viewing = models.OneToOneField(Viewing, models.CASCADE, null=True, blank=True, editable=False)
    text = models.TextField(max_length=LONGEST_REVIEW)
    has_spoilers = models.BooleanField(default=False)
    written_at = models.DateTimeField(default=timezone.now, null=True, help_text="Empty if a file gave no date.")

    objects = EntryQuerySet["Review"].as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["member", "film"], condition=Q(viewing=None), name="one_review_per_film")
        ]
        indexes = [
            LatestFirst(fields=["member", "written_at", "id"], name="reviews_by"),
            _typed_lately("typed_reviews", "written_at"),
            models.Index("film", *NEWEST_FIRST, name="newest_reviews"),
        ]

    def __str__(self) -> str:
        return f"Review {self.pk}"

    def get_absolute_url(self) -> str:
        return path_to("read_review", self.pk)


class ListQuerySet(EntryQuerySet["FilmList"]):
    def named(self) -> Self:
        """All but watchlists."""
        return self.filter(is_watchlist=False)

    def editable_by(self, member: Member) -> Self:
        """The member's own lists, and those they were asked to edit, while they see them and the owner follows them."""
        asked = ListEditor.objects.filter(member=member, film_list__member__in=follower_ids(member)).values("film_list")
        own = FilmList.objects.filter(member=member).values("pk")
        return self.visible_to(member).filter(pk__in=own.union(asked, all=True))  # with OR, every list is read


class FilmList(Entry):
    name = models.CharField(max_length=LONGEST_LIST_NAME)
    description = models.TextField(blank=True)
    is_ranked = models.BooleanField(default=False)
    is_watchlist = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    objects = ListQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member"], condition=Q(is_watchlist=True), name="one_watchlist")]
        indexes = [_typed_lately("typed_lists", "created_at")]

    def __str__(self) -> str:
        return f"List {self.pk}"

    def get_absolute_url(self) -> str:
        return path_to("list", self.pk)


class ListEditor(models.Model):
    """A friend whom a list's owner lets add films and reorder them."""

    film_list = models.ForeignKey(FilmList, models.CASCADE, related_name="editors", db_index=False)
    member = models.ForeignKey(Member, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["film_list", "member"], name="once_an_editor")]

    def __str__(self) -> str:
        return f"List editor {self.pk}"


class ListItem(Sourced):
    film_list = models.ForeignKey(FilmList, models.CASCADE, related_name="items", db_index=False)
    film = models.ForeignKey(Film, models.PROTECT, related_name="+")
    position = models.PositiveIntegerField(help_text="It gives the order, and may have gaps or ties.")
    note = models.TextField(blank=True)
    added_at = models.DateTimeField(default=timezone.now)
    added_by = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+", help_text="Empty for the owner.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["film_list", "film"], name="once_per_list")]
        indexes = [models.Index(fields=["film_list", "position", "id", "film"], name="in_order")]

    def __str__(self) -> str:
        return f"List item {self.pk}"

    def is_in_care_of(self, member: Viewer) -> bool:
        """An editor may remove an item, or write its note, only if they added it."""
        return member.pk is not None and member.pk in (self.film_list.member_id, self.added_by_id)
