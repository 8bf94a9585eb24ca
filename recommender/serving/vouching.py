"""Which of the accounts that came in by an open door are vouched for. No level is read.

Vouching flows outward from the admins and the founders, and thins at each step, so that whoever is fooled or bad can
let in only a few.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

BACKERS_NEEDED = 2
MOST_BACKED = (8, 4, 2)
"""How many newcomers a founder's word counts for, then the word of one whom founders backed, and so on."""
MOST_GUESTS = 5
"""Those who rest on nothing but one member's invitations, with whomever they invite in turn."""


def vouched_newcomers(
    inviters: Mapping[int, int | None],
    follows: Iterable[tuple[int, int]],
    founders: Collection[int],
    admins: Collection[int],
) -> set[int]:
    """`inviters` has every newcomer. Ids rise with the time of joining, and the earliest to join are served first."""
    backed = defaultdict[int | None, set[int]](set)
    for backer, newcomer in (*follows, *((inviter, newcomer) for newcomer, inviter in inviters.items())):
        if newcomer in inviters:
            backed[backer].add(newcomer)

    vouched = {*founders, *admins}.union(*(backed[admin] for admin in admins))
    backers, votes = vouched.copy(), Counter[int]()
    for most in MOST_BACKED:
        for backer in backers:
            votes.update(sorted(backed[backer] - vouched)[:most])
        backers = {newcomer for newcomer, count in votes.items() if count >= BACKERS_NEEDED} - vouched
        vouched |= backers

    hosts: dict[int | None, int] = {member: member for member in vouched}
    guests = Counter[int]()
    for newcomer in sorted(inviters.keys() - vouched):
        host = hosts.get(inviters[newcomer])
        if host is not None and guests[host] < MOST_GUESTS:
            hosts[newcomer] = host
            guests[host] += 1
    return {newcomer for newcomer in inviters if newcomer in hosts}
