"""What distrust adds, on a SIMULATED signed network: neither public data set states distrust.

Members have hidden tastes. Each meets some others, and mostly trusts those of like taste and distrusts those of
opposite taste. The figures show that the methods can use such a signal, and not that real distrust carries one.
"""

import argparse

import numpy as np

from recommender import Dataset, Rows, create_model

MODELS = ("baseline", "mf", "soreg-average", "soreg-individual", "mf-t", "mf-d", "mf-td", "pushtrust", "trustwalker")
TASTES = 3
FRIENDS = 2
FOES = 4
ACQUAINTANCES = 20
HIDDEN_SHARES = (0.1, 0.2, 0.3)


def simulate(seed, members=1000, films=200):
    """Rows of ratings (1-5, about 25 a member) and of links (1 or -1), as arrays."""
    random = np.random.default_rng(seed)
    tastes, traits = random.normal(size=(members, TASTES)), random.normal(size=(films, TASTES))
    tastes /= np.linalg.norm(tastes, axis=1, keepdims=True)
    member, film = np.nonzero(random.random((members, films)) < random.exponential(25 / films, (members, 1)))
    liking = (tastes[member] * traits[film]).sum(axis=1) + random.normal(0, 0.5, len(film))
    stars = 3 + random.normal(0, 0.3, members)[member] + random.normal(0, 0.3, films)[film] + 0.8 * liking
    links = []
    for one in range(members):
        met = (one + 1 + random.choice(members - 1, ACQUAINTANCES, replace=False)) % members
        met = met[np.argsort(tastes[met] @ tastes[one] + random.normal(0, 0.4, ACQUAINTANCES))]
        links += [(one, other, -1) for other in met[:FOES]] + [(one, other, 1) for other in met[-FRIENDS:]]
    return np.column_stack([member, film, stars.round().clip(1, 5).astype(int)]), np.array(links)


def held_out(ratings, seed):
    """A fifth of the ratings."""
    return np.random.default_rng([seed, 1]).random(len(ratings)) < 0.2


def hidden_members(ratings, seed, share):
    """Every rating of a share of the members: PushTrust's cold-start test."""
    members = np.random.default_rng([seed, 2]).permutation(np.unique(ratings[:, 0]))
    return np.isin(ratings[:, 0], members[: round(share * len(members))])


def errors(name, ratings, links, tested, **parameters):
    """RMSE with the trust links alone, then with distrust too, over the ratings that both runs answer."""
    members, films, stars = ratings[tested].T
    misses = []
    for known in (links[links[:, 2] > 0], links):
        data = Dataset.from_rows(Rows(*ratings[~tested].T.tolist()), Rows(*known.T.tolist()), (1, 5))
        misses.append(create_model(name, parameters).fit(data).predict(members, films).ratings - stars)
    return np.sqrt(np.mean(np.square(misses)[:, np.isfinite(misses).all(axis=0)], axis=1))


def main():
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    arguments.add_argument("--seeds", type=int, default=5, help="how many communities to average over")
    communities = [(seed, *simulate(seed)) for seed in range(arguments.parse_args().seeds)]
    print(f"SIMULATED data, {len(communities)} communities. RMSE with trust alone → with distrust too.\n")
    print("| Model | A fifth of ratings |", " | ".join(f"{share:.0%} of members" for share in HIDDEN_SHARES), "|")
    print("|---" * (2 + len(HIDDEN_SHARES)) + "|")
    for name in MODELS:
        runs = []
        for seed, ratings, links in communities:
            tests = [held_out(ratings, seed), *(hidden_members(ratings, seed, share) for share in HIDDEN_SHARES)]
            runs.append([errors(name, ratings, links, tested) for tested in tests])
        print(f"| `{name}` |", " | ".join(f"{alone:.3f} → {both:.3f}" for alone, both in np.mean(runs, axis=0)), "|")


if __name__ == "__main__":
    main()
