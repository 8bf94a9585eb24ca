"""In tests, a template that names a method and does not call it fails. Jinja would print it, or take it as true."""

import inspect
from functools import partial

from jinja2 import StrictUndefined, UndefinedError

from filmtrust.pages.rendering import engine


class Uncalled:
    def __init__(self, method, name):
        self._method, self._name = method, name

    def __call__(self, *args, **kwargs):
        return self._method(*args, **kwargs)

    def _fail(self, *args):
        raise UndefinedError(f"{self._name} is a method, and was not called")

    __str__ = __bool__ = __iter__ = __len__ = __eq__ = _fail


def environment(**options):
    made = engine.environment(**options)
    made.undefined, plain = StrictUndefined, made.getattr

    def checked(owner, name):
        value = plain(owner, name)
        return Uncalled(value, name) if inspect.isroutine(value) or isinstance(value, partial) else value

    made.getattr = checked
    return made
