"""A model's parameters: its dataclass fields, checked when it is made."""

import math
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from numbers import Integral, Real
from typing import Any, Self

from recommender.errors import InputError

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_KINDS = {bool: (bool, "true or false"), int: (Integral, "a whole number"), float: (Real, "a number")}


def parameter(default: Any, low: float = 0, high: float = math.inf) -> Any:
    """A numeric parameter, with the range it must lie in. Its type is that of its default."""
    return field(default=default, metadata={"range": (low, high)})


def choice(default: str, *others: str) -> Any:
    """A parameter that is one of a few words."""
    return field(default=default, metadata={"choices": (default, *others)})


@dataclass(kw_only=True)
class Parameters:
    def __post_init__(self) -> None:
        for item in fields(self):
            if wanted := _complaint(item, value := getattr(self, item.name)):
                raise InputError(f"{item.name} must be {wanted}, not {value!r}.")

    @classmethod
    def configured(cls, parameters: Mapping[str, Any]) -> Self:
        """Takes values, or text as it is typed on a command line."""
        kinds = {item.name: type(item.default) for item in fields(cls)}
        if unknown := [name for name in parameters if name not in kinds]:
            valid = f"Choose from: {', '.join(kinds)}." if kinds else "It takes none."
            raise InputError(f"This model has no parameter {unknown[0]!r}. {valid}")
        return cls(**{name: _parsed(value, kinds[name]) for name, value in parameters.items()})


def _parsed(value: Any, kind: type) -> Any:
    """Text that does not parse is left for the check to complain of."""
    if not isinstance(value, str):
        return value
    try:
        return _BOOLEANS[value.lower()] if kind is bool else kind(value.lower())
    except (KeyError, ValueError):
        return value


def _complaint(item: Field[Any], value: Any) -> str | None:
    if choices := item.metadata.get("choices"):
        return None if value in choices else f"one of {', '.join(choices)}"
    kind: Any
    kind, wanted = _KINDS[type(item.default)]
    if not isinstance(value, kind):
        return wanted
    low, high = item.metadata.get("range", (0, 1))
    if low <= value <= high and value != math.inf:
        return None
    return f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
