"""How long a new rating or trust level takes to show in the member's picks, through the real server and worker."""

import numpy as np

from benchmarks.data import print_table
from benchmarks.sites import chosen, parser


def main():
    made = parser(__doc__)
    made.add_argument("--members", type=int, default=20, help="how many make changes. The last is the heaviest")
    made.add_argument("--during-build", action="store_true", help="make each change while a full build is running")
    options, rows = made.parse_args(), []
    for site in chosen(options):
        port = site.serve_idle().port
        times = site.call("benchmarks.visits.changes:measure", port, options.members, options.during_build)
        bare = np.median(times.pop("bare"))
        for change, seconds in times.items():
            figures = (f"{value:.2f} s" for value in (np.median(seconds), max(seconds), seconds[-1]))
            rows.append([site.name, f"{site.loading:.0f} s", change, *figures, f"{np.median(seconds) / bare:.0f}"])
    print_table(["Site", "Loading", "Change", "Median", "Slowest", "Heaviest member", "Median, in bare requests"], rows)


if __name__ == "__main__":
    main()
