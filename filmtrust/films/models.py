from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from filmtrust.core.models import Source

FIRST_YEAR = 1874


def last_year() -> int:
    return timezone.now().year + 10


class Genre(models.Model):
    name = models.CharField(max_length=40, unique=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Film(models.Model):
    title = models.CharField(max_length=300)
    original_title = models.CharField(max_length=300, blank=True)
    year = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=[MinValueValidator(FIRST_YEAR), MaxValueValidator(last_year)]
    )
    director = models.CharField(max_length=300, blank=True, help_text="Separate several with commas.")
    country = models.CharField(max_length=60, blank=True)
    runtime = models.PositiveIntegerField(
        "runtime in minutes", null=True, blank=True, validators=[MinValueValidator(1), MaxValueValidator(60_000)]
    )
    genres = models.ManyToManyField(Genre, blank=True, related_name="films")
    imdb_id = models.CharField("IMDb id", max_length=12, null=True, blank=True, unique=True)
    tmdb_id = models.PositiveIntegerField("TMDB id", null=True, blank=True, unique=True)
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, blank=True, editable=False, related_name="+")
    # Members' ratings hang on a film, so undoing its source must not take it away.
    source = models.ForeignKey(Source, models.SET_NULL, null=True, blank=True, editable=False, related_name="+")
    source_key = models.CharField(max_length=150, blank=True, editable=False, help_text="Its id in the source.")

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    def get_absolute_url(self) -> str:
        return reverse("film", args=[self.pk])

    @property
    def directors(self) -> list[str]:
        return [name.strip() for name in self.director.split(",") if name.strip()]


class FilmName(models.Model):
    """Something that a film can be found by. A migration puts a trigram index on `key`."""

    class Kind(models.IntegerChoices):
        TITLE = 0
        OTHER_TITLE = 1
        DIRECTOR = 2

    film = models.ForeignKey(Film, models.CASCADE, related_name="names")
    kind = models.SmallIntegerField(choices=Kind)
    key = models.TextField(db_index=True, help_text="The folded name, with a space at each end.")

    def __str__(self) -> str:
        return self.key.strip()
