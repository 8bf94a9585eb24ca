import re
from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import get_resolver, reverse


def full_url(request: HttpRequest, path: str) -> str:
    """An address to hand to someone else."""
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)


def path_to(name: str, *args: object) -> str:
    """What `reverse` gives, several times faster. Whatever needs quoting, or may not fit, is left to it."""
    if (route := _route(name)) and len(args) == len(route[1]):
        words = []
        for (to_url, is_plain), value in zip(route[1], args, strict=True):
            if not is_plain(word := str(to_url(value))):
                break
            words.append(word)
        else:
            return route[0] % tuple(words)
    return reverse(name, args=args)


@cache
def _route(name: str) -> tuple[str, list[tuple[Any, Any]]] | None:
    """A path with gaps, and for each gap its converter and its check. None unless it is one simple `path`."""
    match get_resolver().reverse_dict.getlist(name):
        case [([(shape, parameters)], _, _, converters)] if set(parameters) == set(converters):
            gaps = [converters[parameter] for parameter in parameters]
            checks = [re.compile(rf"(?=[\w.-]+\Z)(?:{gap.regex})", re.ASCII).fullmatch for gap in gaps]
            path = "/" + shape % dict.fromkeys(parameters, "%s")
            return path, [(gap.to_url, check) for gap, check in zip(gaps, checks, strict=True)]
    return None
