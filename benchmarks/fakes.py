"""How far fake accounts move predictions for members who trust anyone, on FilmTrust's first training split.

Each fake gives an end of the scale to ten films of 5-50 ratings, drawn from the 15 worst (or best) such
films, and typical ratings to the 20 most rated. Needs `pip install scikit-surprise implicit`.
"""

from itertools import product

import numpy as np

from benchmarks.attacks import attack
from benchmarks.data import parser, print_table, split
from benchmarks.peers import SurpriseSvd
from recommender import Dataset, Rows, create_model
from recommender.arrays import row_sizes

ATTACKS = [
    (150, "up", False),
    (150, "up", True),
    (150, "down", False),
    (150, "down", True),
    *((count, "up", True) for count in (3, 10, 30, 1500)),
]
DRAWS = 3


def main():
    train, _, trust = split(parser(__doc__, ["filmtrust"]).parse_args().data, "filmtrust")
    clean = Dataset.from_rows(train, trust)
    members = [clean.members.ids[member] for member in np.flatnonzero(row_sizes(clean.trust))]
    makers = {
        "blend": lambda: create_model("blend"),
        "baseline": lambda: create_model("baseline"),
        "SVD++": SurpriseSvd,
    }
    before = {name: make().fit(clean) for name, make in makers.items()}
    rows = []
    for count, direction, ring in ATTACKS:
        moves = {name: [] for name in makers}
        for draw in range(DRAWS):
            targets, ratings, links = attack(clean, count, direction, ring, np.random.default_rng(draw))
            attacked = Dataset.from_rows(
                Rows.of([*zip(*train, strict=True), *ratings]), Rows.of([*zip(*trust, strict=True), *links])
            )
            pairs = list(zip(*product(members, targets), strict=True))
            for name, make in makers.items():
                moved = make().fit(attacked).predict(*pairs).ratings - before[name].predict(*pairs).ratings
                moves[name].append(moved.reshape(len(members), len(targets)))
        ours = np.hstack(moves["blend"])
        sizes = f"{np.abs(ours).mean():.2f}", f"{np.abs(ours.mean(axis=0)).max():.2f}"
        means = [f"{np.mean(moved):+.2f}" for moved in moves.values()]
        rows.append([count, direction, "yes" if ring else "no", means[0], *sizes, *means[1:]])
    header = ["Fakes", "Push", "Trust each other", "Blend: mean move", "mean size", "worst film", "`baseline`", "SVD++"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
