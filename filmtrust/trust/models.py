from django.db import models
from django.db.models import F, Q

from filmtrust.accounts.models import Member
from filmtrust.core.models import Sourced
from filmtrust.films.models import Genre
from filmtrust.trust.levels import DEFAULT_LEVEL, DISTRUST

_VALID_LEVEL = Q(level__range=(1, 10)) | Q(level=DISTRUST)


class Link(Sourced):
    """One member's stance towards another: a visible follow with a secret level, or distrust without a follow."""

    truster = models.ForeignKey(Member, models.CASCADE, related_name="links_out", db_index=False)
    trusted = models.ForeignKey(Member, models.CASCADE, related_name="links_in")
    following = models.BooleanField()
    level = models.SmallIntegerField(null=True, help_text="For its author alone. Empty until they state one.")
    shared_level = models.SmallIntegerField(help_text="The blurred copy, for every other use.")
    is_evidence = models.BooleanField(db_default=False, help_text="It came from a data set that gave no levels.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["truster", "trusted"], name="one_link_per_pair"),
            models.CheckConstraint(condition=~Q(truster=F("trusted")), name="no_link_to_oneself"),
            models.CheckConstraint(condition=_VALID_LEVEL, name="valid_level"),
            models.CheckConstraint(condition=Q(following=True) | Q(level=DISTRUST), name="only_distrust_is_unfollowed"),
        ]
        indexes = [
            models.Index(fields=["truster", "following", "trusted"], name="friends"),
            models.Index(fields=["trusted", "following", "truster"], name="followers"),
        ]

    def __str__(self) -> str:
        return f"Link {self.pk}"

    @property
    def effective_level(self) -> int:
        return self.level or DEFAULT_LEVEL


class GenreLevel(models.Model):
    """A level that replaces a link's own for the films of one genre. It is just as secret."""

    link = models.ForeignKey(Link, models.CASCADE, related_name="genre_levels")
    genre = models.ForeignKey(Genre, models.CASCADE, related_name="+")
    level = models.SmallIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["link", "genre"], name="one_level_per_genre"),
            models.CheckConstraint(condition=_VALID_LEVEL, name="valid_genre_level"),
        ]

    def __str__(self) -> str:
        return f"Genre level {self.pk}"


class Block(models.Model):
    blocker = models.ForeignKey(Member, models.CASCADE, related_name="blocks_out", db_index=False)
    blocked = models.ForeignKey(Member, models.CASCADE, related_name="blocks_in")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["blocker", "blocked"], name="one_block_per_pair")]

    def __str__(self) -> str:
        return f"Block {self.pk}"
