"""Every prediction method, behind one interface."""

from collections.abc import Mapping

from recommender.errors import InputError
from recommender.models.base import Model, Predictions
from recommender.models.baseline import Baseline
from recommender.models.tidaltrust import TidalTrust
from recommender.models.trustwalker import TrustWalker

MODELS: dict[str, type[Model]] = {"trustwalker": TrustWalker, "tidaltrust": TidalTrust, "baseline": Baseline}
DEFAULT_MODEL = "trustwalker"

__all__ = ["DEFAULT_MODEL", "MODELS", "Model", "Predictions", "create_model"]


def create_model(name: str = DEFAULT_MODEL, parameters: Mapping[str, str] | None = None) -> Model:
    """A model by its name, with parameters as they are typed on a command line."""
    if name not in MODELS:
        raise InputError(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")
    return MODELS[name].from_text(parameters or {})
