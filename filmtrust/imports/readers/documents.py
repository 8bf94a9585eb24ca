"""Parses JSON within the limits."""

import json
from dataclasses import dataclass
from typing import Any

from filmtrust.imports.readers import limits
from filmtrust.imports.readers.errors import DamagedError

_TOO_DEEP = f"The JSON is nested more than {limits.MAX_JSON_DEPTH} levels deep."


@dataclass
class Document:
    path: str
    text: str
    value: Any

    @property
    def items(self) -> list[Any]:
        return self.value if isinstance(self.value, list) else []


def from_text(path: str, text: str) -> Document:
    limits.at_most(limits.MAX_VALUES, sum(map(text.count, ",[{")), "values")
    try:
        value = json.loads(text, strict=False)
    except RecursionError:
        raise DamagedError(_TOO_DEEP) from None
    except ValueError as error:
        place = f" at line {error.lineno}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        raise DamagedError(f"The JSON is damaged or incomplete{place}.") from None
    level = [value]
    for _ in range(limits.MAX_JSON_DEPTH):
        children = [child for node in level for child in (node.values() if type(node) is dict else node)]
        level = [child for child in children if type(child) in (dict, list)]
    if level:
        raise DamagedError(_TOO_DEEP)
    return Document(path, text, value)
