"""What is compared: models with their parameters, over a sweep, with and without trust."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple

from recommender.errors import InputError
from recommender.models import Model, create_model


class Sweep(NamedTuple):
    """Values to try for one parameter, in each model that has it. `mf.factors` names one model's."""

    parameter: str
    values: Sequence[Any]


@dataclass(frozen=True)
class Entrant:
    model: Model[Any]
    uses_trust: bool = True
    swept: str | None = None
    """The parameter that a sweep set."""

    @property
    def label(self) -> str:
        return self._named(self._changes() | ({self.swept: getattr(self.model, self.swept)} if self.swept else {}))

    @property
    def series(self) -> str:
        """The label that it shares with the rest of its sweep."""
        return self._named({key: value for key, value in self._changes().items() if key != self.swept})

    def _changes(self) -> dict[str, Any]:
        defaults = {item.name: item.default for item in fields(self.model)}
        return {key: value for key, value in asdict(self.model).items() if value != defaults[key]}

    def _named(self, parameters: Mapping[str, Any]) -> str:
        name = " ".join([self.model.name, *(f"{key}={spelled(value)}" for key, value in parameters.items())])
        return name if self.uses_trust else f"{name} without trust"


def spelled(value: Any) -> str:
    """A parameter's value, as it is typed on a command line."""
    return value if isinstance(value, str) else str(value).lower().removesuffix(".0")


def create_models(names: Iterable[str], parameters: Mapping[str, Any] | None = None) -> list[Model[Any]]:
    """A parameter `key` goes to each of the models that has it. `model.key` goes to that one, and comes first."""
    models = [create_model(name) for name in names]
    for key, value in sorted((parameters or {}).items(), key=lambda setting: "." in setting[0]):
        parameter, takers = _takers(models, key)
        models = [_with(model, parameter, value) if n in takers else model for n, model in enumerate(models)]
    return models


def line_up(models: Iterable[str | Model[Any]], sweep: Sweep | None, without_trust: bool) -> list[Entrant]:
    """Each model at each value of the sweep, followed by itself without trust. None comes twice."""
    made = [create_model(model) if isinstance(model, str) else model for model in models]
    if not made:
        raise InputError("Name at least one model.")
    variants: list[list[tuple[Model[Any], str | None]]] = [[(model, None)] for model in made]
    if sweep:
        if not len(sweep.values):
            raise InputError(f"A sweep needs values to try for {sweep.parameter}.")
        parameter, takers = _takers(made, sweep.parameter)
        for n in takers:
            variants[n] = [(_with(made[n], parameter, value), parameter) for value in sweep.values]
    entrants = [
        Entrant(model, uses_trust, swept)
        for group in variants
        for model, swept in group
        for uses_trust in ((True, False) if without_trust else (True,))
    ]
    return list({entrant.label: entrant for entrant in entrants}.values())


def _takers(models: Sequence[Model[Any]], key: str) -> tuple[str, list[int]]:
    """The parameter that a key names, and the positions of the models that it is meant for."""
    name, _, parameter = key.rpartition(".")
    meant = {n: model for n, model in enumerate(models) if name in ("", model.name)}
    if not meant:
        chosen = ", ".join(dict.fromkeys(model.name for model in models))
        raise InputError(f"{key!r} names a model that was not chosen. Choose from: {chosen}.")
    if takers := [n for n, model in meant.items() if parameter in asdict(model)]:
        return parameter, takers
    valid = dict.fromkeys(f"{model.name} takes {', '.join(asdict(model)) or 'none'}" for model in meant.values())
    raise InputError(f"There is no parameter {parameter!r}: {'; '.join(valid)}.")


def _with(model: Model[Any], parameter: str, value: Any) -> Model[Any]:
    return model.configured(asdict(model) | {parameter: value})
