"""Folds events into a feed's items. Whole days are folded at once, so where a page ends never changes an item."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from filmtrust.social.feed.events import EPOCH, Event, Events, Kind

SITTING = timedelta(hours=12)
"""What a member does about one film is one act, until they pause for this long."""
MOST_APART = {Kind.REVIEW: 3, Kind.LIST: 3, Kind.VIEWING: 2, Kind.RATING: 2}
"""How many of each kind in a member's day can be items of their own."""
EVENTS_PER_ITEM = 3
"""A guess at how far back to read."""
DAY = timedelta(days=1)


@dataclass
class Act:
    """One member's making of a list, or all that they did about one film at a sitting."""

    member: int
    film: int
    at: datetime
    began: datetime
    records: dict[int, int] = field(default_factory=dict)
    """The id of the latest of each kind."""

    @property
    def kind(self) -> Kind:
        return Kind(max(self.records))


Item = list[Act]
"""One act, or a burst of them, newest first."""


def items_before(events: Events, before: datetime, size: int) -> tuple[list[Item], datetime | None]:
    """The latest items, and what to pass as `before` for the next page, if there is one."""
    items: list[Item] = []
    end, edge = _midnight(before) + DAY, before
    while len(items) <= size and end > EPOCH:
        moment = events.moment_of((size + 1) * EVENTS_PER_ITEM, edge)
        start = _midnight(moment or EPOCH)
        acts = [act for act in _acts(events.between(start - SITTING, end + SITTING)) if start <= act.at < end]
        items += [item for item in _items(acts) if item[0].at < before]
        end = edge = start
    items.sort(key=lambda item: (item[0].at, item[0].member), reverse=True)
    if len(items) <= size:
        return items, None
    last = items[size - 1][0].at
    page = [item for item in items if item[0].at >= last]  # those of the same instant stay together
    return page, last if len(page) < len(items) or end > EPOCH else None


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)


def _acts(events: Iterable[Event]) -> list[Act]:
    acts = []
    latest: dict[tuple[int, int], Act] = {}
    for at, kind, pk, member, film in events:
        act = latest.get((member, film)) if film else None
        if act is None or act.began - at >= SITTING:
            latest[member, film] = act = Act(member, film, at, at)
            acts.append(act)
        act.began = at
        act.records.setdefault(kind, pk)
    return acts


def _items(acts: Iterable[Act]) -> Iterator[Item]:
    """In a member's day, the latest reviews and lists stand apart. Diary entries and ratings do if they are few."""
    days = defaultdict(list)
    for act in acts:
        days[act.member, act.at.date(), act.kind].append(act)
    bursts: dict[object, Item] = defaultdict(list)
    for (member, day, kind), alike in days.items():
        most = MOST_APART[kind]
        apart = most if kind in (Kind.REVIEW, Kind.LIST) or len(alike) <= most else 0
        yield from ([act] for act in alike[:apart])
        bursts[member, day, kind == Kind.LIST] += alike[apart:]
    yield from (sorted(burst, key=lambda act: act.at, reverse=True) for burst in bursts.values() if burst)
