"""What an export says of itself. It omits the real count of ratings, as two would differ by a newcomer's."""

from collections.abc import Iterable, Iterator
from typing import Any

from recommender.anonymity.linkage import KNOWN, MOST_FOUND, SUSPECTS, Risk
from recommender.anonymity.ratings import FEWEST_RATERS

FORMAT = 1
ANONYMISED = (
    "No user here is a real person. Members were put in groups of at least {size}. Each user's films and links were "
    "drawn from one group, and their stars from a model of that group's tastes. A film that fewer than "
    f"{FEWEST_RATERS} members rated is replaced by a nameless stand-in. Trust levels were drawn from the blurred "
    "levels of the whole site."
)
PSEUDONYMISED = (
    "Each user here is a real person, with their real ratings and links, under a random id. Trust levels are blurred."
)
WARNINGS = {
    "anonymised": f"An export in which the test finds over {MOST_FOUND:.0%} is never written. The test tries three "
    "attacks, and is no proof against others. The export does show what groups watch, and how films are rated.",
    "pseudonymised": "This is personal data, and is not anonymous. Whoever knows a few of a member's ratings can find "
    "them, and read all their other ratings and their links. Do not publish it, or try to identify anyone.",
}
TEST = (
    f"An attacker knows {KNOWN} of a member's ratings, and takes the {SUSPECTS} users who match them best. The member "
    "is found if one of these has half of their other ratings, at near stars, and is clearly nearer to them than any "
    "other real member is. Half shared: the best match has half of their other ratings exactly. Films shared: how many "
    "of their other films it has. By chance: the same, for the best match among the other real members."
)


def facts(
    group_size: int | None, counts: dict[str, int], levels: list[float], risk: Risk, checksums: dict[str, str]
) -> dict[str, Any]:
    kind = "anonymised" if group_size else "pseudonymised"
    return {
        "format": FORMAT,
        "kind": kind,
        "method": ANONYMISED.format(size=group_size) if group_size else PSEUDONYMISED,
        "group_size": group_size,
        "counts": counts,
        "trust_levels": levels,
        "risk": {
            "found": risk.found if risk.trials else None,
            "members": risk.members,
            "trials": risk.trials,
            "attacks": [attack._asdict() for attack in risk.attacks],
            "test": TEST,
            "warning": WARNINGS[kind],
        },
        "sha256": checksums,
    }


def markdown(sheet: dict[str, Any]) -> Iterator[str]:
    risk, levels = sheet["risk"], sheet["trust_levels"]
    yield f"# FilmTrust research export, {sheet['kind']}\n\n## Method\n\n{sheet['method']}\n\n"
    yield "Ids are random, and mean nothing in any other export. A title that begins with =, +, - or @ has an "
    yield "apostrophe before it.\n\n## Counts\n\n"
    yield _table(sheet["counts"], [sheet["counts"].values()])
    if len(levels) > 1:
        yield f"The trust levels are {', '.join(f'{level:g}' for level in levels)}.\n\n"
    elif levels:
        yield "All links have the same value, so they state no level.\n\n"
    yield f"## Measured risk of linkage\n\n{risk['warning']}\n\n"
    if risk["trials"]:
        yield f"**The test found {risk['found']:.1%}**, in {risk['trials']:,} trials on the {risk['members']:,} "
        yield f"members who have enough ratings to test. {risk['test']}\n\n"
        yield _table(risk["attacks"][0], (attack.values() for attack in risk["attacks"]))
    else:
        yield f"The test could not run, as nobody has more than {KNOWN} ratings. That does not make it safe.\n\n"
    yield "## Checksums\n\n" + _table(["file", "SHA-256"], sheet["sha256"].items())


def _table(names: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    header = [name[0].upper() + name[1:].replace("_", " ") for name in names]
    body = [[f"{cell:.1%}" if isinstance(cell, float) else str(cell) for cell in row] for row in rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in (header, ["---"] * len(header), *body)) + "\n"
