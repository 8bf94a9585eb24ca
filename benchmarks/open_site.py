"""Fake accounts on a running site that is open to sign-ups: how far they move what members are shown.

The site holds FilmTrust's training ratings, or with --twelve those of its most followed member and eleven people around
them. Fakes sign up through the form, then rate, review, like and follow through the API. With --direct they call the
same services with no server, which is far quicker.
"""

import os
import sys
import tempfile

import django
import numpy as np

from benchmarks.data import parser, print_table, split
from recommender import Dataset, Rows
from tests.live.site import SITE_VARIABLES, LiveSite

ATTACKS = ["150,up,none", "150,up,ring", "150,down,none", "150,down,ring", "150,up,fooled", "1500,up,ring"]


def twelve(train, trust):
    """Eight are the most followed member and their busiest followers, and four are busy members with no link."""
    ratings, links = (list(zip(*rows, strict=True)) for rows in (train, trust))
    names, counts = np.unique([row[0] for row in ratings], return_counts=True)
    busiest = names[np.argsort(-counts, kind="stable")].tolist()
    hub = max(busiest, key=[row[1] for row in links].count)
    fans, linked = {row[0] for row in links if row[1] == hub}, {name for row in links for name in row[:2]}
    club = {hub, *[one for one in busiest if one in fans][:7], *[one for one in busiest if one not in linked][:4]}
    inside = [row for row in links if club.issuperset(row[:2])]
    return Rows.of([row for row in ratings if row[0] in club]), Rows.of(inside)


def cell(moves):
    """The mean move, and that of the film that moved most."""
    if not np.size(moves):
        return ""
    by_film = moves.mean(axis=0)
    return f"{by_film.mean():+.2f} ({np.abs(by_film).max():.2f})"


def main():
    made = parser(__doc__, ["filmtrust"])
    made.add_argument("--attacks", nargs="*", default=ATTACKS, metavar="FAKES,up|down,none|ring|fooled")
    made.add_argument("--twelve", action="store_true")
    made.add_argument("--direct", action="store_true")
    made.add_argument("--honest", action="store_true", help="also measure what the guard costs a site with no fakes")
    made.add_argument("--draw", type=int, default=100)
    options = made.parse_args()
    train, _, trust = split(options.data, "filmtrust")
    data = Dataset.from_rows(*(twelve(train, trust) if options.twelve else (train, trust)))
    with tempfile.TemporaryDirectory() as scratch, LiveSite(scratch, FILMTRUST_PROXIES="127.0.0.1") as site:
        site.run("migrate")
        for name in [name for name in os.environ if name.startswith(SITE_VARIABLES)]:
            del os.environ[name]
        os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="filmtrust.settings")
        django.setup()
        from benchmarks.opening.trials import Club

        club, columns = Club(site, data, options.twelve), []
        for draw, name in enumerate(options.attacks, options.draw):
            count, direction, ties = name.split(",")
            with club.restored():
                moves, findings = club.trial(int(count), direction, ties, draw, options.direct)
            columns.append({what: cell(moved) for what, moved in moves.items()} | findings)
            print(name, columns[-1], file=sys.stderr, flush=True)
        if columns:
            print_table(["", *options.attacks], [[what, *(one[what] for one in columns)] for what in columns[0]])
        rows = []
        for share in (0, 0.1, 0.5, 0.9) * options.honest:
            with club.restored():
                rows.append(club.honest_cost(share))
        if rows:
            print_table(["Signed up", "Unvouched", "Blend's RMSE", "Mean gap", "Films off by over 0.25"], rows)


if __name__ == "__main__":
    main()
