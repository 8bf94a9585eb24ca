"""How safe an anonymised export is, and how like the real data.

Errors are over all five folds of FilmTrust and fold 0 of Epinions. `--large` times an export of made-up data instead.
"""

import resource
import tempfile
import time
from contextlib import suppress

import networkx as nx
import numpy as np
from scipy.stats import ks_2samp, spearmanr

from benchmarks.data import parser, print_table, whole
from recommender import Dataset, Rows
from recommender.anonymity import ExportRefusedError, anonymise
from recommender.anonymity.linkage import measure_risk
from recommender.anonymity.ratings import raters
from recommender.anonymity.ties import Ties
from recommender.arrays import only, pattern, row_numbers, row_sizes, sparse, with_values
from recommender.biases import fit_biases
from recommender.data import Index, Scale
from recommender.evaluation import KFold, Ranking, evaluate

QUICK = ["blend", "baseline", "mf", "soreg-average", "user-pearson", "item-pearson", "max-difference", "tidaltrust"]
MODELS = {"filmtrust": [*QUICK, "moletrust", "trustwalker"], "epinions": QUICK}
FOLDS = {"filmtrust": range(5), "epinions": [0]}
SMALL_SITES, DRAWS = (30, 100, 300), 10


def rows(matrix):
    return Rows(row_numbers(matrix).tolist(), matrix.indices.tolist(), matrix.data)


def altered(ratings, share, random):
    """A tenth of the ratings dropped, and a share of the rest moved by one step."""
    steps, at = np.unique(ratings.data, return_inverse=True)
    moves = np.where(at == 0, 1, np.where(at == len(steps) - 1, -1, random.choice([-1, 1], len(at))))
    moved = with_values(ratings, steps[at + moves * (random.random(len(at)) < share)])
    return only(moved, random.random(len(at)) >= 0.1)


def linkage(real, export, random):
    half = random.random(real.shape[0]) < 0.5
    risks = {
        "Anonymised": export.risk,
        "Other people: one half sought in the other": measure_risk(real[half], real[~half], random),
        "Renamed": measure_risk(real, real, random),
        "10% dropped, 10% moved": measure_risk(real, altered(real, 0.1, random), random),
        "10% dropped, 30% moved": measure_risk(real, altered(real, 0.3, random), random),
    }
    print_table(
        ["Export", "Knowing", "Found", "Half shared", "By chance", "Films shared", "By chance"],
        (
            [name, attack.knowing, *(f"{share:.1%}" for share in attack[1:])]
            for name, risk in risks.items()
            for attack in risk.attacks
        ),
    )


def spreads(ratings, links):
    return {
        "Stars": ratings.data,
        "Ratings per member": row_sizes(ratings),
        "Ratings per film": raters(ratings),
        "Links out": row_sizes(links),
        "Links in": raters(links),
    }


def shape(ratings, links, random):
    graph = nx.from_scipy_sparse_array(pattern(Ties.of(links).links(both_ways=True)))
    linked = [node for node, degree in graph.degree if degree]
    sample = random.permutation(linked)[:5000].tolist()
    sources, targets, watched = row_numbers(links), links.indices, pattern(ratings)
    both = (row_sizes(ratings)[sources] > 0) & (row_sizes(ratings)[targets] > 0)
    sources, targets = random.permutation(np.column_stack([sources, targets])[both])[:50_000].T
    biases, sizes = fit_biases(ratings).members, row_sizes(ratings)

    def cosine(targets):
        common = watched[sources].multiply(watched[targets]).sum(axis=1)
        return np.mean(common / np.sqrt(sizes[sources] * sizes[targets]))

    return {
        "Members": ratings.shape[0],
        "Films": ratings.shape[1],
        "Ratings": ratings.nnz,
        "Links": links.nnz,
        "Members with links": len(linked),
        "Reciprocity": pattern(links).multiply(pattern(links).T).nnz / links.nnz,
        "Mean clustering": nx.average_clustering(graph, sample),
        "Linked members' films: cosine": cosine(targets),
        "The same, links shuffled": cosine(random.permutation(targets)),
        "Linked members' biases: correlation": np.corrcoef(biases[sources], biases[targets])[0, 1],
    }


def distributions(real, export, random):
    def summary(values):
        return f"{values.mean():.2f}; " + ", ".join(f"{one:.0f}" for one in np.percentile(values, [50, 90, 99, 100]))

    ours, theirs = (spreads(one.ratings, one.links) for one in (real, export))
    print_table(
        ["Mean; median, 90%, 99%, most", "Real", "Exported", "Kolmogorov-Smirnov distance"],
        (
            [n, summary(ours[n]), summary(theirs[n]), f"{ks_2samp(ours[n], theirs[n], method='asymp')[0]:.3f}"]
            for n in ours
        ),
    )
    ours, theirs = (shape(one.ratings, one.links, random) for one in (real, export))
    print_table(
        ["", "Real", "Exported"],
        ([n, *(format(x, "," if isinstance(x, int) else ".3f") for x in (ours[n], theirs[n]))] for n in ours),
    )


def errors(real, export, name):
    options = {"models": MODELS[name], "protocol": KFold(only=FOLDS[name]), "ranking": Ranking(members=0)}
    both = [evaluate(rows(one.ratings), rows(one.links), **options).results for one in (real, export)]
    print_table(
        ["RMSE (coverage)", "Real", "Exported"],
        (
            [f"`{pair[0].label}`", *(f"{one.all.rmse:.3f} ({one.all.coverage:.0%})" for one in pair)]
            for pair in zip(*both, strict=True)
        ),
    )
    print(f"Rank correlation: {spearmanr(*([one.all.rmse for one in results] for results in both))[0]:.2f}\n")


def small_sites(real, random):
    def line(size):
        exports = []
        for _ in range(DRAWS):
            members = random.choice(np.flatnonzero(row_sizes(real.ratings)), size, replace=False)
            site = Dataset.from_rows(rows(real.ratings[members]), rows(real.links[members][:, members]))
            with suppress(ExportRefusedError):
                exports.append(anonymise(site, secret="benchmark"))
        most = f"{max(one.risk.found for one in exports):.1%}" if exports else ""
        return [size, DRAWS - len(exports), sum(one.group_size > 10 for one in exports), most]

    print_table(
        [f"Members, in {DRAWS} random sites", "Refused", "In larger groups", "Most found"], map(line, SMALL_SITES)
    )


def large(random, members=130_000, films=27_000, ratings=21_000_000, links=1_300_000):
    """Popularity and activity are skewed, so about a fifth of the ratings repeat and drop out."""

    def skewed(count, size, spread):
        weights = random.lognormal(0, spread, count)
        return random.choice(count, size, p=weights / weights.sum())

    who, what = skewed(members, ratings, 1.1), skewed(films, ratings, 2.4)
    stars = random.normal(3.5, 0.4, members)[who] + random.normal(0, 0.4, films)[what] + random.normal(0, 0.8, ratings)
    table = sparse(who, what, np.clip(np.round(stars * 2) / 2, 0.5, 5), (members, films))
    sources, targets = skewed(members, (2, links), 1.2)
    network = sparse(sources, targets, random.choice([3.0, 6.0, 9.0], links), (members, members))
    network = only(network, row_numbers(network) != network.indices)
    return Dataset(Index(range(members)), Index(range(films)), table, network, Scale(0.5, 5))


def timed_export(data):
    start = time.process_time()
    export = anonymise(data, secret="benchmark")
    with tempfile.TemporaryDirectory() as folder:
        export.write(folder)
    print(
        f"{len(data.members):,} members and {data.ratings.nnz:,} ratings, in groups of {export.group_size}: "
        f"{time.process_time() - start:.1f} s of processor time, and at most "
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10:,} MB so far.\n"
    )
    return export


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--large", action="store_true")
    options = arguments.parse_args()
    if options.large:
        timed_export(large(np.random.default_rng(0)))
        return
    for name in options.sets:
        print(f"## {name}\n")
        real, random = whole(options.data, name), np.random.default_rng(0)
        export = timed_export(real)
        linkage(real.ratings, export, random)
        distributions(real, export, random)
        small_sites(real, random)
        errors(real, export, name)


if __name__ == "__main__":
    main()
