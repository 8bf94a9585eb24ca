"""The streaming services that picks can be narrowed to."""

from collections.abc import Collection
from functools import cached_property

from django.core.cache import cache
from django.db.models import Count, Max

from filmtrust.accounts.models import Member
from filmtrust.core.errors import RefusedError
from filmtrust.films.browsing import STREAMED, Streaming
from filmtrust.lookups.models import FilmData, Offer
from filmtrust.recommendations.selectors import subscriptions
from filmtrust.recommendations.services import set_subscriptions

MINE = "mine"
MOST_SERVICES = 100
ON_THE_MENU = 12
RECOUNT_SECONDS = 300
"""Counting reads every offer, which is too slow for each page of picks."""


class Services:
    """Those in the site's region, as one member may choose among them. There are none while TMDB is off."""

    def __init__(self, member: Member) -> None:
        self._member, self._settings = member, FilmData.current()

    @cached_property
    def names(self) -> dict[int, str]:
        """By id, from the one that streams most of the catalogue."""
        if not self._settings.tmdb_on:
            return {}
        key = f"streaming-services-{self._settings.region}"
        names: dict[int, str] = cache.get(key, {})
        if not names:
            cache.set(key, names := _count_services(self._settings.region), RECOUNT_SECONDS)
        return names

    @cached_property
    def own(self) -> tuple[int, ...]:
        return subscriptions(self._member)

    @property
    def menu(self) -> dict[str, str]:
        """The largest and the member's own, by name."""
        shown = [(name, pk) for at, (pk, name) in enumerate(self.names.items()) if at < ON_THE_MENU or pk in self.own]
        return {str(pk): name for name, pk in sorted(shown)}

    def subscribe(self, providers: Collection[int]) -> None:
        if not self.names.keys() >= set(providers):
            raise RefusedError("Choose from the services that the site knows of.")
        set_subscriptions(self._member, set(providers))

    def streaming(self, choice: str) -> Streaming:
        """`choice` is a service's id, or `MINE`."""
        if not self._settings.tmdb_on:
            raise RefusedError("This site does not know where films stream.")
        if choice != MINE and choice not in map(str, self.names):
            raise RefusedError(f'A service is "{MINE}", or the TMDB id of one that streams a film here.')
        return Streaming(self._settings.region, self.own if choice == MINE else (int(choice),))


def _count_services(region: str) -> dict[int, str]:
    offers = Offer.objects.filter(listing__region=region, kind__in=STREAMED).values("provider_id")
    ranked = offers.annotate(films=Count("pk"), name=Max("provider")).order_by("-films", "provider_id")
    return dict(ranked.values_list("provider_id", "name")[:MOST_SERVICES])
