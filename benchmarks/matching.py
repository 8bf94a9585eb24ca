"""How well titles and years alone find films in the MovieLens catalogue. The ids are hidden, and used only to score."""

import argparse
import os
import tempfile
from collections import Counter
from pathlib import Path

import django
from django.core.management import call_command

from benchmarks.data import print_table

WHERE = """DATA is a folder that holds:
  ml-latest-small/     from https://grouplens.org/datasets/movielens/
  movietweetings/      from https://github.com/sidooms/MovieTweetings
  exports/             members' exports, in any format that can be imported"""


def scored(wanted, show):
    """`wanted` are facts with their true IMDb ids."""
    from filmtrust.films.facts import Facts
    from filmtrust.films.identity import by_ids
    from filmtrust.films.matching import Fit, match
    from filmtrust.films.selectors import facts_of

    counts = Counter()
    hidden = [Facts(film.title, film.year, other_titles=film.other_titles) for film in wanted]
    for film, truth, found in zip(wanted, by_ids(wanted), match(hidden), strict=True):
        is_wrong = found.film not in (None, truth)
        counts.update(held=bool(truth), found=bool(truth) and found.film == truth, offered=truth in found.candidates)
        counts.update(matched=bool(found.film), review=bool(found.candidates))
        counts.update(wrong=is_wrong, twin=is_wrong and found.fit is Fit.EXACT)
        if is_wrong and show:
            print(f"wrong: {film} {film.imdb_id} -> {(other := facts_of([found.film])[found.film])} {other.imdb_id}")
    held, matched = counts["held"], counts["matched"]
    return (
        *(f"{len(wanted):,}", f"{held:,}", f"{counts['found'] / held:.2%}", counts["offered"]),
        *(f"{counts['wrong']} ({counts['wrong'] / matched:.2%})", counts["twin"], counts["review"]),
    )


def report(folder, show):
    from filmtrust.catalogue.loading import load_catalogue
    from filmtrust.catalogue.sources import open_catalogue
    from filmtrust.films.matching import match
    from filmtrust.imports.readers import read_history

    load_catalogue(str(folder / "ml-latest-small"))
    tweeted = [film for _, film in open_catalogue(folder / "movietweetings", lambda *_: None).films()]
    sets = {
        "MovieTweetings, even ids (rules written on these)": [
            film for film in tweeted if int(film.imdb_id[2:]) % 2 == 0
        ],
        "MovieTweetings, odd ids (held out)": [film for film in tweeted if int(film.imdb_id[2:]) % 2],
        "MovieTweetings, all": tweeted,
    }
    sets |= {
        path.name: [one.film for one in read_history(path.read_bytes()).records]
        for path in sorted((folder / "exports").iterdir())
    }
    header = [
        "Titles from",
        "Titles",
        "Held",
        "Found",
        "More, in review",
        "Wrong",
        "of which same title and year",
        "To review",
    ]
    print_table(header, [(name, *scored(films, show)) for name, films in sets.items() if films[0].imdb_id])
    rows = []
    for name, films in sets.items():
        if not films[0].imdb_id:
            matches = match(films)
            counts = Counter("matched" if one.film else "review" if one.candidates else "new" for one in matches)
            rows.append((name, len(films), counts["matched"], counts["review"], counts["new"]))
    print_table(["Without ids", "Titles", "Matched", "To review", "New"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, epilog=WHERE, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", metavar="DATA", type=Path)
    parser.add_argument("--show", action="store_true", help="list the wrong matches")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.pop("DATABASE_URL", None)
        os.environ.pop("REDIS_URL", None)
        os.environ.update(FILMTRUST_DATA_DIR=scratch, DJANGO_SETTINGS_MODULE="filmtrust.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        report(options.data, options.show)


if __name__ == "__main__":
    main()
