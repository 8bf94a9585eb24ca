"""Trust-aware recommendation on numpy and scipy. Nothing here imports Django."""

from recommender.data import Dataset, Rows
from recommender.errors import InputError
from recommender.models import MODELS, Model, Predictions, create_model, load_model

__all__ = ["MODELS", "Dataset", "InputError", "Model", "Predictions", "Rows", "create_model", "load_model"]
