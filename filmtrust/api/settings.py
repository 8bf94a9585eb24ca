"""The API's part of the site's settings."""

import os

from django.core.exceptions import ImproperlyConfigured

_rate = os.environ.get("FILMTRUST_API_RATE") or "3000"
if not _rate.isdecimal() or int(_rate) < 1:
    raise ImproperlyConfigured("FILMTRUST_API_RATE must be a whole number of requests a minute, from 1 up.")
MEMBER_RATE = int(_rate)
ANONYMOUS_RATE = 300

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "filmtrust.api.access.BearerAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["filmtrust.api.parsing.StrictJSONParser", "rest_framework.parsers.FormParser"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "filmtrust.api.parsing.AlwaysJSON",
    "DEFAULT_SCHEMA_CLASS": "filmtrust.api.schema.Schema",
    "EXCEPTION_HANDLER": "filmtrust.api.errors.handle",
}

SPECTACULAR_SETTINGS: dict[str, object] = {
    "TITLE": "FilmTrust API",
    "VERSION": "1",
    "DESCRIPTION": (
        "Whatever a member can do on the site. Make a token in Settings, and send `Authorization: Bearer <token>`.\n\n"
        "A list has `results`, and in `next` the address of its next page, or null. An error has `detail`. "
        "What you may not see gives 404. Reviews, notes and comments are Markdown, with `||spoilers||`."
    ),
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "SORT_OPERATIONS": False,
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enum_id_removal"],
    "PARSER_WHITELIST": ["rest_framework.parsers.JSONParser", "rest_framework.parsers.MultiPartParser"],
    "PATH_CONVERTER_OVERRIDES": {
        "id": {"type": "string", "pattern": "^[0-9a-f]{12}$"},
        "int": {"type": "integer", "minimum": 0},
    },
}
