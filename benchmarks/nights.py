"""What a movie night loses by scoring only its likeliest films in full, against scoring every rated film."""

import json
import time
from random import Random

import numpy as np

from benchmarks.data import parser
from benchmarks.sites import SITES, loaded_site

PARTIES = 30
POOLS = (50, 400)


def measure():
    """Runs inside the site. Each party is a member with one to five of their friends."""
    from filmtrust.accounts.models import Member
    from filmtrust.nights.drawing import shortlist_for
    from filmtrust.nights.models import Night, Reply
    from filmtrust.nights.tastes import Tastes
    from filmtrust.trust.selectors import friends

    random, rows = Random(0), []
    hosts = list(Member.objects.filter(links_out__following=True).distinct().order_by("pk"))
    for host in random.sample(hosts, PARTIES):
        others = list(friends(host))
        members = [host, *random.sample(others, min(len(others), random.randint(1, 5)))]
        night = Night.objects.create(host=host, name="Trial")
        party = [night.guests.create(member=member, reply=Reply.GOING) for member in members]
        tastes, row = Tastes(members), []
        for pool in (*POOLS, len(tastes.known_films)):
            start = time.process_time()
            films = [candidate.film_id for candidate in shortlist_for(night, party, pool)]
            seconds = time.process_time() - start
            row.append((films, float(tastes.stars(np.array(films)).min(axis=0).mean()), seconds))
        exact, least, _ = row[-1]
        rows.append([(len({*films} & {*exact}) / len(exact), least - stars, seconds) for films, stars, seconds in row])
    print(json.dumps([len(tastes.known_films), rows]))


def main():
    options = parser(__doc__, SITES).parse_args()
    print("| Site | Films scored | Same films | Stars lost by the least pleased | At worst | Seconds |")
    for name in options.sets:
        with loaded_site(options.data, name) as (site, _):
            run = site.run("shell", "--verbosity=0", "--command", "from benchmarks.nights import measure; measure()")
        films, rows = json.loads(run.stdout)
        for pool, (same, lost, seconds) in zip((*POOLS, films), np.transpose(rows, (1, 2, 0)), strict=True):
            figures = f"{same.mean():.0%} | {lost.mean():.3f} | {lost.max():.3f} | {np.median(seconds):.2f}"
            print(f"| {name} | {pool:,} of {films:,} | {figures} |")


if __name__ == "__main__":
    main()
