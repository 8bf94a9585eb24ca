"""Every prediction method, behind one interface."""

import io
import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from recommender.arrays import Sparse
from recommender.data import Dataset, Index, Scale
from recommender.errors import InputError
from recommender.models.base import FORMAT, Model, Nothing, Predictions
from recommender.models.baseline import Baseline
from recommender.models.blend import Blend
from recommender.models.factorization import (
    DistrustFactorization,
    MatrixFactorization,
    PushTrust,
    SignedFactorization,
    SoRegAverage,
    SoRegIndividual,
    TrustFactorization,
)
from recommender.models.neighbours import ItemPearson, MaxDifference, MoleTrust, UserPearson
from recommender.models.tidaltrust import TidalTrust
from recommender.models.trustwalker import TrustWalker
from recommender.storage import restore
from recommender.text import cannot_read

MODELS: dict[str, type[Model[Any]]] = {
    model.name: model
    for model in (
        Blend,
        TrustWalker,
        TidalTrust,
        MoleTrust,
        Baseline,
        UserPearson,
        ItemPearson,
        MaxDifference,
        MatrixFactorization,
        SoRegAverage,
        SoRegIndividual,
        TrustFactorization,
        DistrustFactorization,
        SignedFactorization,
        PushTrust,
    )
}
DEFAULT_MODEL = "blend"

__all__ = ["DEFAULT_MODEL", "MODELS", "Model", "Predictions", "create_model", "load_model"]


def create_model(name: str = DEFAULT_MODEL, parameters: Mapping[str, Any] | None = None) -> Model[Any]:
    """A model by its name. Parameters are values, or text as it is typed on a command line."""
    if name not in MODELS:
        raise InputError(f"There is no model {name!r}. Choose from: {', '.join(MODELS)}.")
    return MODELS[name].configured(parameters or {})


def load_model(path: str | Path) -> Model[Any]:
    """A model as `Model.save` wrote it, ready to predict."""
    try:
        content, size = Path(path).read_bytes(), sha256().digest_size
        if sha256(memoryview(content)[:-size]).digest() != content[-size:]:
            raise ValueError
        with np.lib.npyio.NpzFile(io.BytesIO(content)) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["format"] > FORMAT:
                raise InputError(f"{path} was saved by a newer version of FilmTrust.")
            model = create_model(header["model"], header["parameters"])
            ratings, links = (restore(Sparse, name, arrays.__getitem__) for name in ("ratings", "links"))
            learned = Nothing() if model.learns is Nothing else restore(model.learns, "learned", arrays.__getitem__)
            for matrix in (ratings, links):
                matrix.check_format()
            data = Dataset(Index(header["members"]), Index(header["films"]), ratings, links, Scale(*header["scale"]))
    except InputError:
        raise
    except OSError as error:
        raise InputError(cannot_read(path, error)) from None
    except (BadZipFile, EOFError, KeyError, TypeError, ValueError):
        raise InputError(f"{path} is not a saved model, or is damaged.") from None
    return model.adopt(data, learned)
