from datetime import timedelta
from typing import Self

import msgspec
from django.core.validators import RegexValidator
from django.db import models
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.core.prepared import fetch_first
from filmtrust.films.facts import Facts
from filmtrust.films.models import Film
from filmtrust.films.search import LONGEST_QUERY

PATIENCE = timedelta(minutes=1)
"""How long a member is kept waiting for a search."""
MOST_PAGES = 5


class Service(models.TextChoices):
    """The values are also kinds of `Source`."""

    WIKIDATA = "wikidata"
    TMDB = "tmdb", "TMDB"


class FilmData(models.Model):
    """The single row that says which services the site may ask."""

    wikidata_on = models.BooleanField(
        "use Wikidata", default=False, help_text="For missing films, directors, genres, runtimes and ids."
    )
    contact = models.CharField(
        max_length=200,
        blank=True,
        validators=[RegexValidator(r"^(?=[!-~]+\Z)(https?://.+|.+@.+)\..+", "Give one email or web address.")],
        help_text="Your email or web address. Wikimedia requires one with each request.",
    )
    tmdb_on = models.BooleanField(
        "use TMDB", default=False, help_text="For missing films, posters, synopses and where to stream."
    )
    tmdb_token = models.TextField(blank=True, editable=False)
    region = models.CharField(
        "streaming region",
        max_length=2,
        default="US",
        validators=[RegexValidator(r"^[A-Z]{2}\Z", "Give a country's two-letter code.")],
        help_text="A country's two-letter code, such as US, GB or DE.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "film data services"

    def __str__(self) -> str:
        return "Film data services"

    @classmethod
    def current(cls) -> Self:
        """Reading never writes: until an admin saves the row, it is the defaults."""
        return fetch_first(lambda: cls.objects.order_by("pk")[:1]) or cls(pk=1)

    @property
    def services(self) -> list[Service]:
        """Those that are switched on."""
        return [service for service in Service if getattr(self, f"{service}_on")]


class Health(models.Model):
    """How a service has been answering, and when it may next be asked."""

    service = models.CharField(max_length=10, choices=Service, primary_key=True)
    answered_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    error = models.CharField(max_length=200, blank=True)
    failures = models.PositiveIntegerField(default=0, help_text="In a row.")
    resting_until = models.DateTimeField(default=timezone.now, help_text="After a failure.")
    spent_until = models.DateTimeField(default=timezone.now, help_text="When the rate limit is whole again.")

    def __str__(self) -> str:
        return self.get_service_display()


class Inquiry(models.Model):
    """A service was asked about a film, and need not be again for a while."""

    film = models.ForeignKey(Film, models.CASCADE, related_name="inquiries", db_index=False)
    service = models.CharField(max_length=10, choices=Service)
    identity = models.TextField(help_text="The film's ids, year and title. If they change, it is asked about anew.")
    due_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["film", "service"], name="one_inquiry_per_service")]

    def __str__(self) -> str:
        return f"Inquiry {self.pk}"


class Listing(models.Model):
    """What TMDB says of a film. Its terms allow this for display only, and for six months."""

    film = models.OneToOneField(Film, models.CASCADE, related_name="listing")
    tmdb_id = models.PositiveIntegerField()
    synopsis = models.TextField(blank=True)
    region = models.CharField(max_length=2, help_text="Where the offers hold.")
    fetched_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Listing {self.pk}"


class Offer(models.Model):
    """A way to watch a film in its listing's region."""

    class Kind(models.TextChoices):
        STREAM = "flatrate"
        FREE = "free"
        WITH_ADS = "ads", "With ads"
        RENT = "rent"
        BUY = "buy"

    listing = models.ForeignKey(Listing, models.CASCADE, related_name="offers")
    kind = models.CharField(max_length=10, choices=Kind)
    provider_id = models.PositiveIntegerField(db_index=True, help_text="TMDB's id for the streaming service or shop.")
    provider = models.CharField(max_length=100)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.provider


class SearchQuerySet(models.QuerySet["Search"]):
    def visible_to(self, member: Member) -> Self:
        return self.filter(member=member)


class Search(models.Model):
    """A member's request to look for a film outside the catalogue."""

    member = models.ForeignKey(Member, models.CASCADE, related_name="+")
    query = models.CharField(max_length=LONGEST_QUERY)
    page = models.PositiveSmallIntegerField(default=1)
    asked_at = models.DateTimeField(default=timezone.now, help_text="For the latest page.")
    waiting = models.JSONField(default=list, help_text="The services still to answer for this page.")
    failed = models.JSONField(default=list, help_text="The services that did not.")
    with_more = models.JSONField(default=list, help_text="The services that have another page.")
    found = models.JSONField(default=list, help_text="Pairs of a service and its facts about a film.")

    objects = SearchQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Search {self.pk}"

    @property
    def is_pending(self) -> bool:
        return bool(self.waiting) and timezone.now() < self.asked_at + PATIENCE

    @property
    def has_more(self) -> bool:
        return bool(self.with_more) and not self.waiting and self.page < MOST_PAGES

    @property
    def finds(self) -> list[tuple[Service, Facts]]:
        return [(Service(service), msgspec.convert(facts, Facts)) for service, facts in self.found]

    @property
    def silent(self) -> list[str]:
        """The names of the services that have not answered."""
        return [Service(service).label for service in self.failed + self.waiting]
