"""Reading a request, as strictly as the schema describes it."""

import re
from typing import IO, Any

import msgspec
from django.http import QueryDict
from rest_framework import serializers
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser


class StrictJSONParser(JSONParser):
    """Python's own lets in lone surrogates and infinite numbers, which no database takes."""

    def parse(self, stream: IO[Any], media_type: Any = None, parser_context: Any = None) -> Any:
        try:
            return msgspec.json.decode(stream.read())
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ParseError(f"The body is not valid JSON ({error}).") from None


class AlwaysJSON(DefaultContentNegotiation):
    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


def read(serializer: serializers.Serializer[Any], data: Any) -> dict[str, Any]:
    """A query or a form holds only text. In JSON each value must have its own type: `true` is not one star."""
    fields: Any = serializer.fields
    if isinstance(data, QueryDict):
        if any(name.startswith("{") for name in data):  # or a PATCH would succeed, and change nothing
            raise ParseError("Send JSON with Content-Type: application/json.")
        lists = {name for name, field in fields.items() if isinstance(field, serializers.ListField)}
        data = {name: data.getlist(name) if name in lists else data[name] for name in fields if name in data}
    elif not isinstance(data, dict):
        raise ParseError("The body must be a JSON object.")
    elif problems := {name: [said] for name in fields if (said := _problem(fields[name], data.get(name)))}:
        raise ValidationError(problems)
    return dict(serializer.run_validation(data))


def _problem(field: Any, value: Any) -> str:
    """What DRF would let through by converting or trimming it."""
    match field, value:
        case (_, None) | (serializers.BooleanField(), bool()):
            return ""
        case serializers.ListField(), list():
            return next(filter(None, (_problem(field.child, one) for one in value)), "")
        case serializers.ChoiceField(), _ if isinstance(value, str) == isinstance(next(iter(field.choices)), str):
            return ""
        case serializers.IntegerField() | serializers.FloatField(), _ if type(value) in (int, float):
            return ""
        case serializers.DateField(), str():
            return "" if re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", value) else "Write a date as YYYY-MM-DD."
        case serializers.CharField(max_length=longest), str():
            return f"This can have {longest:,} characters at most." if longest and len(value) > longest else ""
    return "This is the wrong type of value."
