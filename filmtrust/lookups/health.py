"""Keeps to each service's rate limit, and backs off while it fails."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from filmtrust.lookups.clients.base import LagError, RateLimitError, ServiceError
from filmtrust.lookups.models import Health, Service

# Wikimedia allows about 200 requests a minute, and TMDB about 40 a second.
INTERVAL = {Service.WIKIDATA: timedelta(seconds=0.4), Service.TMDB: timedelta(seconds=0.1)}
BURST = 20
"""How many requests may run ahead of that pace. Routine work takes half, which leaves the rest for members."""
FIRST_REST = timedelta(seconds=5)
LONGEST_REST = timedelta(minutes=15)


def by_turn(services: list[Service]) -> list[Service]:
    """The one that has gone unasked for longest comes first."""
    spent = dict(Health.objects.values_list("service", "spent_until"))
    return sorted(services, key=lambda service: spent.get(service, datetime.min.replace(tzinfo=UTC)))


def wait_for(service: Service, *, routine: bool = False, searching: bool = False) -> timedelta:
    """How long until the service may be asked. A member who is `searching` may try one that has been failing."""
    health = Health.objects.filter(service=service).first()
    if health is None:
        return timedelta()
    ready = health.spent_until - INTERVAL[service] * (BURST // 2 if routine else BURST)
    return max((ready if searching else max(ready, health.resting_until)) - timezone.now(), timedelta())


def note_outcome(service: Service, sent: int, error: ServiceError | None) -> None:
    """Call it in a transaction, after `sent` requests."""
    if not sent:
        return
    health = Health.objects.select_for_update().get_or_create(service=service)[0]
    now = timezone.now()
    health.spent_until = max(health.spent_until, now) + INTERVAL[service] * sent
    if error is None:
        health.answered_at, health.failures, health.resting_until = now, 0, now
    else:
        health.failed_at, health.error = now, str(error)
        health.resting_until = now + min(FIRST_REST * 2 ** min(health.failures, 10), LONGEST_REST)
        health.failures += 1
    if isinstance(error, LagError):
        health.resting_until = max(health.resting_until, now + error.wait)
    elif isinstance(error, RateLimitError):
        health.spent_until = max(health.spent_until, now + error.wait + INTERVAL[service] * BURST)
    health.save()
