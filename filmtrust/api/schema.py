"""How an operation is described in OpenAPI."""

import inspect
import re
from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import inline_serializer
from rest_framework.serializers import CharField, DictField, ListField

ERROR = inline_serializer(
    "Error",
    {
        "detail": CharField(help_text="One line, fit to show a member."),
        "fields": DictField(child=ListField(child=CharField()), required=False, help_text="The problems of each."),
    },
)
ERRORS = {
    "400": "The request is not valid, or the site refuses it.",
    "401": "The token is missing or not valid.",
    "403": "A session lacks its CSRF token, or a token may not do this.",
    "404": "It does not exist, or you may not see it.",
    "429": "Too many requests.",
}
BODY_ERRORS = {"413": "The body is too large.", "415": "The body is of the wrong type."}
RETRY_AFTER = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}


class Schema(AutoSchema):
    method: str

    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        if operation := super().get_operation(*args, **kwargs):
            content = {"application/json": {"schema": self.resolve_serializer(ERROR, "response").ref}}
            for status, meaning in (ERRORS | (BODY_ERRORS if "requestBody" in operation else {})).items():
                operation["responses"][status] = {"description": meaning, "content": content}
            operation["responses"]["429"]["headers"] = {"Retry-After": RETRY_AFTER}
        return operation

    def get_operation_id(self) -> str:
        path = self.path.removeprefix("/api/v1/").replace("{", "by/")
        return "_".join([self.method.lower(), *re.findall("[a-z]+", path)])

    def get_tags(self) -> list[str]:
        return [type(self.view).__module__.rpartition(".")[2].capitalize()]

    def get_summary(self) -> str:
        return self._docstring()[0]

    def get_description(self) -> str:  # type: ignore[override]
        return self._docstring()[2]

    def get_serializer_name(self, serializer: Any, direction: Any) -> str:
        return re.sub("(Reply|Input)$", "", type(serializer).__name__)

    def _docstring(self) -> tuple[str, str, str]:
        return (inspect.getdoc(getattr(self.view, self.method.lower())) or "").partition("\n\n")

    def _get_request_body(self, direction: Any = "request") -> Any:
        """The stock one gives DELETE no body, and leaving takes a password."""
        method = self.method
        self.method = "POST" if method == "DELETE" else method
        try:
            return super()._get_request_body(direction)  # type: ignore[no-untyped-call]
        finally:
            self.method = method
