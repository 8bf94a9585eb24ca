from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models

from filmtrust.core.links import path_to
from filmtrust.core.models import Source
from filmtrust.films.facts import FIRST_YEAR, LONGEST_RUNTIME, LONGEST_TITLE, last_year

APART = "apart"
"""The `source_key` of a film that an import made although the catalogue had one like it."""
LISTED = models.Q(merged_into=None)
TENS = models.Func("year", template="(%(expressions)s / 10)", output_field=models.IntegerField())
"""A film's decade, in tens of years. With the 10 as a parameter, SQLite would not see that it has an index."""


class Genre(models.Model):
    name = models.CharField(max_length=40, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Film(models.Model):
    title = models.CharField(max_length=LONGEST_TITLE)
    original_title = models.CharField(max_length=LONGEST_TITLE, blank=True)
    other_titles = models.TextField(blank=True, help_text="One on each line.")
    year = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(FIRST_YEAR), MaxValueValidator(last_year)]
    )
    director = models.CharField(max_length=300, blank=True, help_text="Separate several with commas.")
    country = models.CharField(max_length=60, blank=True)
    runtime = models.PositiveIntegerField(
        "runtime in minutes",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(LONGEST_RUNTIME)],
    )
    genres = models.ManyToManyField(Genre, blank=True, related_name="films")
    imdb_id = models.CharField("IMDb id", max_length=12, null=True, blank=True, unique=True)
    tmdb_id = models.PositiveIntegerField("TMDB id", null=True, blank=True, unique=True)
    popularity = models.PositiveIntegerField(default=0, editable=False, help_text="Its raters in a loaded catalogue.")
    poster = models.CharField(max_length=100, blank=True, editable=False, help_text="The name of a cached image.")
    merged_into = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, editable=False, related_name="+", db_index=False
    )
    # Members' ratings hang on a film, so undoing its source must not take it away.
    source = models.ForeignKey(Source, models.SET_NULL, null=True, blank=True, editable=False, related_name="+")
    source_key = models.CharField(max_length=150, blank=True, editable=False, help_text="Its id in the source.")

    class Meta:
        indexes = [
            # Browsing can tell from these alone which films to pass over.
            models.Index(fields=["-popularity", "id", "runtime"], condition=LISTED, name="best_known_first"),
            models.Index(
                TENS, models.F("popularity").desc(), "id", "runtime", condition=LISTED, name="best_known_by_decade"
            ),
            models.Index(fields=["year", "id"], name="oldest_first"),
            # With the unmerged in it, SQLite would take it for a quick way to those.
            models.Index(fields=["merged_into"], condition=models.Q(merged_into__isnull=False), name="merged"),
        ]

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    def get_absolute_url(self) -> str:
        return path_to("film", self.pk)

    @property
    def decade(self) -> int | None:
        return self.year and self.year // 10 * 10

    @property
    def directors(self) -> list[str]:
        return [name.strip() for name in self.director.split(",") if name.strip()]


class FilmName(models.Model):
    """Something that a film can be found by. A migration puts a trigram index on `key`."""

    class Kind(models.IntegerChoices):
        TITLE = 0
        OTHER_TITLE = 1
        DIRECTOR = 2
        ORIGINAL_TITLE = 3

    film = models.ForeignKey(Film, models.CASCADE, related_name="names")
    kind = models.SmallIntegerField(choices=Kind)
    key = models.TextField(db_index=True, help_text="The folded name, with a space at each end.")

    def __str__(self) -> str:
        return self.key.strip()
