"""The cache, which holds rate limits. When it fails a nearer one stands in, so that limits hold and pages go on."""

import pickle
import zlib
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.cache.backends import filebased, locmem, redis
from django.core.cache.backends.base import BaseCache
from redis import RedisError

from filmtrust.core.outages import Breaker

PATIENCE = {"socket_connect_timeout": 0.5, "socket_timeout": 0.5}
ROOM = {"OPTIONS": {"MAX_ENTRIES": 5000}}
"""A full cache forgets limits at random."""
_FAULTS = (RedisError, OSError, pickle.UnpicklingError, zlib.error)


def _with_stand_in(method: str) -> Callable[..., Any]:
    def call(self: "StandInCache", *args: Any, **kwargs: Any) -> Any:
        if not self.breaker.is_resting:
            with self.breaker.catching(*_FAULTS):
                return getattr(self.usual, method)(*args, **kwargs)
        return getattr(self.stand_in, method)(*args, **kwargs)

    return call


class StandInCache(BaseCache):
    breaker: Breaker
    usual: BaseCache
    stand_in: BaseCache

    add = _with_stand_in("add")
    get = _with_stand_in("get")
    set = _with_stand_in("set")
    touch = _with_stand_in("touch")
    delete = _with_stand_in("delete")
    clear = _with_stand_in("clear")


class FileCache(StandInCache):
    """Shared by a machine's processes. On a full disk, each counts in its own memory."""

    breaker = Breaker("The cache folder", seconds=10)

    def __init__(self, folder: Any, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.stand_in = self.usual = locmem.LocMemCache("stand-in", ROOM | params)
        with self.breaker.catching(OSError):
            self.usual = filebased.FileBasedCache(folder, ROOM | params)


class RedisCache(StandInCache):
    """Shared by the whole site. Without Redis, each machine counts in its own files."""

    breaker = Breaker("Redis, as the cache,", seconds=10)

    def __init__(self, address: str, params: dict[str, Any]) -> None:
        super().__init__(params)
        self.usual = redis.RedisCache(address, params | {"OPTIONS": PATIENCE | params.get("OPTIONS", {})})
        self.stand_in = FileCache(settings.DATA_DIR / "cache", {})
