"""Exact TrustWalker for every member over 1,000 films, against its bare sparse products with the trust matrix.

The walk's time is all of `TrustWalker.table`: film similarities, stops, six steps, means, confidence and the output.
Reading the files and `fit`, which only indexes them, are left out. The bare time is that of the 18 products (six steps
of three moments) on ready-made tables, in the walk's precision, on as many threads, at the fastest of several widths.
Runs alternate, and the least time of each is kept.
"""

import time
from functools import partial

import numpy as np

from benchmarks.data import parser, whole
from recommender.arrays import blocks, row_shares
from recommender.models.trustwalker import TrustWalker
from recommender.walk.exact import MOVES
from recommender.work import CORES, in_parallel

FILMS = 1000
WIDTHS = (16, 32, 64)


def bare(onward, start):
    def products(block):
        first = start if block.stop <= FILMS else start[:, : FILMS - block.start].copy()
        for _ in range(3):
            table = first
            for _ in range(MOVES):
                table = onward @ table

    in_parallel(products, blocks(FILMS, start.shape[1]))


def timed(work):
    wall, processor = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - processor


def measure(data, rounds):
    model, random = TrustWalker().fit(data), np.random.default_rng(0)
    ids = np.array(data.films.ids)
    samples = {
        "at random": random.choice(ids, FILMS, replace=False),
        "most rated": ids[np.argsort(-np.bincount(data.ratings.indices), kind="stable")[:FILMS]],
    }
    precision = model.table(ids[:1]).ratings.dtype
    onward = row_shares(data.trust).astype(precision)
    runs = {name: partial(model.table, films.tolist()) for name, films in samples.items()}
    runs |= {width: partial(bare, onward, random.random((len(data.members), width), precision)) for width in WIDTHS}
    times = np.min([[timed(run) for run in runs.values()] for _ in range(rounds)], axis=0)
    return precision, dict(zip(samples, times, strict=False)), times[len(samples) :].min(axis=0)


def main():
    arguments = parser(__doc__, ("epinions",))
    arguments.add_argument("--rounds", type=int, default=5)
    options = arguments.parse_args()
    data = whole(options.data, "epinions")
    precision, walks, products = measure(data, options.rounds)
    print(f"{len(data.members):,} members, {precision}, {CORES} threads\n")
    print("| Films | Walk | Bare products | Ratio | Ratio of processor time | Predictions a second |")
    print("|---|---|---|---|---|---|")
    for name, times in walks.items():
        (wall, processor), rate = times / products, len(data.members) * FILMS / times[0] / 1e6
        print(
            f"| {name} | {times[0]:.2f} s | {products[0]:.2f} s | {wall:.2f} | {processor:.2f} | {rate:.0f} million |"
        )


if __name__ == "__main__":
    main()
