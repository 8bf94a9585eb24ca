"""Limits on how often something may be done, shared between the site's processes through the cache."""

import time
from collections import Counter
from math import ceil

from django.core.cache import cache

from filmtrust.core.errors import RefusedError


class TooOftenError(RefusedError):
    def __init__(self, what: str, wait: int) -> None:
        pause = f"{ceil(wait / 60)} minutes" if wait > 60 else "a minute"
        super().__init__(f"That is too many {what}. Try again in {pause}.")
        self.wait = wait


class Rate:
    """Allows `most` in each period of the clock.

    A process counts by itself, and goes to the cache once in a `batch`, as the cache may be files. So the limit is
    never lower than `most`, and is higher by about a batch for each process.
    """

    def __init__(self, what: str, *, most: int, seconds: int = 60, batch: int = 1) -> None:
        self.what, self.most, self.seconds, self.batch = what, most, seconds, batch
        self._period, self._unreported = 0, Counter[object]()

    def spend(self, who: object) -> None:
        period, elapsed = divmod(int(time.time()), self.seconds)
        if period != self._period:
            self._period, self._unreported = period, Counter()
        self._unreported[who] += 1
        if self._unreported[who] < self.batch:
            return
        key = f"rate:{self.what}:{period}:{who}".replace(" ", "-")
        if (spent := cache.get(key, 0)) >= self.most:
            raise TooOftenError(self.what, self.seconds - elapsed)
        self._unreported[who] = 0
        cache.set(key, spent + self.batch, self.seconds)
