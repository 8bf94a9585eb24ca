"""The researcher's bench: fits models on part of the ratings, and scores them on the rest."""

from recommender.evaluation.bench import evaluate
from recommender.evaluation.entrants import Sweep, create_models
from recommender.evaluation.page import as_html
from recommender.evaluation.protocols import GivenTest, HiddenMembers, HoldOut, KFold, LeaveOneOut, Protocol
from recommender.evaluation.ranking import Ranking
from recommender.evaluation.report import Report
from recommender.evaluation.text import as_text

__all__ = [
    "GivenTest",
    "HiddenMembers",
    "HoldOut",
    "KFold",
    "LeaveOneOut",
    "Protocol",
    "Ranking",
    "Report",
    "Sweep",
    "as_html",
    "as_text",
    "create_models",
    "evaluate",
]
