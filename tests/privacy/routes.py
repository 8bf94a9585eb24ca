"""Every route of the site, filled in with every record that fits it. A kind of route that is new here is an error."""

from dataclasses import dataclass
from itertools import product

from django.apps import apps
from django.contrib import admin
from django.urls import URLPattern, URLResolver, get_resolver, reverse
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.imports.services import COMMANDS

MODELS = {
    "film": "films.Film",
    "viewing": "ratings.Viewing",
    "review": "ratings.Review",
    "list": "ratings.FilmList",
    "comment": "social.Comment",
    "report": "social.Report",
    "night": "nights.Night",
    "import": "imports.Import",
    "item": "imports.Item",
    "search": "lookups.Search",
    "invitation": "accounts.Invitation",
    "token": "accounts.ApiToken",
    "export": "exports.Export",
}
"""By the name of a parameter, less its `_id`."""
CONSTANTS = {
    "position": [0],
    "provider_id": ["work"],
    "command": list(COMMANDS),
    **{secret: ["guess"] for secret in ("token", "key", "uidb36")},
}
FOR_EVERY_FILM = {"film", "friends_ratings", "api:rating"}
"""Any other route is read for the first film alone."""
LEFT_OUT = {
    "poster": "It serves an image by a hashed name, under the rule of a film's page. tests/site/lookups checks that.",
    "admin:None": "Django's redirects from older addresses, and its 404.",
}


@dataclass(frozen=True)
class Route:
    name: str
    pattern: URLPattern
    parameters: tuple[str, ...]

    @property
    def is_page(self):
        """Of the members' site, and not an action."""
        return self.pattern.lookup_str.startswith("filmtrust.pages") and self.takes_get

    @property
    def takes_get(self):
        view = getattr(self.pattern.callback, "cls", None)
        return hasattr(view, "get") if view else not getattr(self.pattern.callback, "is_action", False)

    def paths(self):
        return [reverse(self.name, args=values) for values in product(*map(self._values, self.parameters))]

    def _values(self, parameter):
        if parameter in CONSTANTS:
            return CONSTANTS[parameter]
        if parameter == "username":
            return Member.objects.values_list("username", flat=True)
        if parameter == "year":
            return [timezone.now().year]
        if parameter == "app_label":
            return sorted({model._meta.app_label for model in admin.site._registry})
        if self.name.startswith("admin:"):
            return _ids(self.pattern.callback.model_admin.model)[:3]
        kind = self.pattern.default_args["kind"] if parameter in ("post_id", "subject_id") else parameter[:-3]
        ids = _ids(apps.get_model(MODELS[kind]))
        return ids[:1] if kind == "film" and self.name not in FOR_EVERY_FILM else ids


def routes(patterns=None, prefix="", inherited=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        parameters = (*inherited, *pattern.pattern.regex.groupindex)
        if isinstance(pattern, URLResolver):
            yield from routes(
                pattern.url_patterns, prefix + f"{pattern.namespace}:" * bool(pattern.namespace), parameters
            )
        elif (name := f"{prefix}{pattern.name}") not in LEFT_OUT:
            yield Route(name, pattern, parameters)


def _ids(model):
    return model._base_manager.order_by("pk").values_list("pk", flat=True)
