"""The time of every page, fragment, API read and write, as a multiple of a bare signed-in request in the same run.

  median     a median member, with a median film and friend. All are new in each round, so each visit is a first one
  onlooker   that member, looking at the most rated film or at the heaviest member
  heaviest   the heaviest member, with the most rated film and their heaviest friend

These members are given a review, a list, a night and so on where they have none. With --profile, the costs in the last
columns are those of a path's worst case. SQLite hands over rows as they are read, which its time in queries leaves out.
"""

import sys

from benchmarks.data import print_table
from benchmarks.sites import chosen, parser
from benchmarks.timings import CASES


def main():
    made = parser(__doc__)
    made.add_argument("--only", default="", metavar="PATTERN", help="a regular expression: ^/ for reads, ^[A-Z] writes")
    made.add_argument("--rounds", type=int, default=7)
    made.add_argument("--worst", type=int, metavar="N", help="print only so many paths")
    made.add_argument("--profile", action="store_true", help="in this process, by processor time, with queries")
    made.add_argument("--listing", choices=CASES, help="with --profile: each read's queries and cProfile listing")
    options = made.parse_args()
    if options.listing and not options.profile:
        made.error("--listing needs --profile")
    summary, has_errors = [], False
    for site in chosen(options):
        site.call("benchmarks.visits.timing:furnish", options.rounds)
        port = None if options.profile else site.serve_idle().port
        timings = site.call("benchmarks.visits.timing:measure", port, options.rounds, options.only, options.listing)
        timings.print(site.name, options.worst, options.profile)
        summary += [(site.name, *row) for row in timings.summary()]
        has_errors |= bool(timings.errors)
    print_table(["Site", "Case", "Bare request", "Reads", "Median", "Over 8", "Slowest"], summary)
    sys.exit(has_errors)


if __name__ == "__main__":
    main()
