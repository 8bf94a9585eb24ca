"""`filmtrust predict` on fold 0, from start to exit, against Surprise's SVD++ fitting and predicting in memory.

Needs `pip install scikit-surprise implicit`.
"""

import csv
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.data import parser, print_table, split
from benchmarks.peers import svd_plus_plus, trainset


def ours(train, test, trust):
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, Path(__file__).parents[1] / "manage.py", "predict"]
        for option, columns in (("ratings", train), ("trust", trust), ("pairs", test[:2])):
            with (path := Path(scratch, option)).open("w", newline="") as file:
                csv.writer(file).writerows(zip(*columns, strict=True))
            command += [f"--{option}", path]
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return time.perf_counter() - start


def theirs(train, test):
    ratings = trainset(*train, (min(train.values), max(train.values)))
    start = time.perf_counter()
    model = svd_plus_plus().fit(ratings)
    for pair in zip(*test[:2], strict=True):
        model.predict(*pair)
    return time.perf_counter() - start


def main():
    options, rows = parser(__doc__).parse_args(), []
    for name in options.sets:
        train, test, trust = split(options.data, name)
        blend, peer = ours(train, test, trust), theirs(train, test)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        rows.append([name, f"{blend:.1f} s", f"{peak:.0f} MB", f"{peer:.1f} s", f"{blend / peer:.2f}"])
    print_table(["Data", "`filmtrust predict`", "Its memory", "SVD++", "Ratio"], rows)


if __name__ == "__main__":
    main()
