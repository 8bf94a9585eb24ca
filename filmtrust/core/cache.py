"""The cache, which holds rate limits."""

from django.core.cache.backends import filebased, redis


class RedisCache(redis.RedisCache):
    pass


class FileCache(filebased.FileBasedCache):
    pass
