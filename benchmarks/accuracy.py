"""Errors and picks of every model and of peer libraries. Needs `pip install scikit-surprise implicit`.

Errors are over all five folds of FilmTrust and fold 0 of Epinions. Picks are scored on fold 0.
"""

from benchmarks.data import parser, paths, print_table
from benchmarks.peers import ImplicitAls, MostLiked, SurpriseBiases, SurpriseSvd
from recommender import MODELS, create_model
from recommender.evaluation import KFold, Ranking, evaluate
from recommender.files import read_ratings, read_trust

FOLDS = {"filmtrust": range(5), "epinions": [0]}
PAPERS_FORM = {"biases": False, "regularization": 0.001, "social": 0.001}
VARIANTS = [
    ("trustwalker", {"stopping": "never", "depth": 1}),
    ("trustwalker", {"stopping": "never"}),
    ("trustwalker", {"stopping": "flat"}),
    ("trustwalker", {"pure": True}),
    ("trustwalker", {"stopping": "source"}),
    ("user-pearson", {"centred": False}),
    ("max-difference", {"centred": False}),
    ("soreg-individual", PAPERS_FORM),
]
ALS_SETTINGS = [(8, 30.0, 1.0, False), (8, 30.0, 2.0, True), (64, 30.0, 5.0, False), (128, 100.0, 10.0, False)]


def cell(value, form=".3f"):
    return "" if value != value else format(value, form)


def errors(ratings, trust, name):
    options = {"protocol": KFold(only=FOLDS[name]), "ranking": Ranking(members=0)}
    variants = [create_model(*variant) for variant in VARIANTS] if name == "filmtrust" else []
    models = [*MODELS, create_model("blend", {"guarded": False}), *variants, SurpriseBiases(), SurpriseSvd()]
    report = evaluate(ratings, trust, models=models, **options)
    paired = evaluate(ratings, trust, without_trust=True, **options)
    print_table(
        ["Model", "RMSE", "MAE", "Coverage", "Cold-start RMSE", "Cold-start coverage", "Seconds a fold"],
        (
            [
                f"`{result.label}`",
                cell(result.all.rmse, ".4f"),
                cell(result.all.mae),
                cell(result.all.coverage, ".0%"),
                cell(result.cold_start.rmse, ".4f"),
                cell(result.cold_start.coverage, ".0%"),
                cell(sum(result.seconds.values()) / len(FOLDS[name]), ".1f"),
            ]
            for result in [report.results[0], paired.results[1], *report.results[1:]]
        ),
    )
    blend = report["blend"]
    print(
        f"In the blend's range: {blend.all.in_range:.1%}, and {blend.cold_start.in_range:.1%} for cold-start members.\n"
    )
    print_table(
        ["RMSE less the blend's", "View", "Difference", "95% interval"],
        (
            [one.label, one.view, f"{one.difference:+.4f}", f"{one.low:+.4f} to {one.high:+.4f}"]
            for one in (*report.differences, *paired.differences)
            if one.metric == "rmse" and one.label.startswith(("blend", "Surprise SVD"))
        ),
    )
    print_table(
        [
            "MAE less the control's, at least this far from the film's mean",
            *(f"{b.distance:g}" for b in report.control),
        ],
        (
            [f"`{model}`", *(cell(band.mae_minus_control, "+.2f") for band in report[model].far_from_average)]
            for model in ("tidaltrust", "trustwalker", "user-pearson", "baseline", "blend")
        ),
    )


def picks(ratings, trust):
    options = {"protocol": KFold(only=[0]), "ranking": Ranking(members=None)}
    peers = [ImplicitAls(factors=k, regularization=r, alpha=a, likes_only=likes) for k, r, a, likes in ALS_SETTINGS]
    ours, theirs = (
        evaluate(ratings, trust, without_trust=True, **options),
        evaluate(ratings, trust, models=[MostLiked(), *peers], **options),
    )
    print_table(
        ["Model", "nDCG@10", "Cold-start", "Recall@10", "Seconds"],
        (
            [
                f"`{result.label}`",
                *(cell(x, ".4f") for x in (result.all.ndcg, result.cold_start.ndcg, result.all.recall)),
                cell(result.seconds["fit"] + result.seconds["rank"], ".1f"),
            ]
            for result in (*ours.results, *theirs.results)
        ),
    )


def main():
    options = parser(__doc__).parse_args()
    for name in options.sets:
        ratings, trust = paths(options.data, name)
        tables = read_ratings(ratings), read_trust(trust)
        print(f"## {name}\n")
        errors(*tables, name)
        picks(*tables)


if __name__ == "__main__":
    main()
