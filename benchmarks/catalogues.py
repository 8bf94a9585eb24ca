"""Simulated catalogues in the layout of IMDb's files, and simulated exports of their films."""

import gzip
from itertools import product

import numpy as np

from filmtrust.films.facts import GENRES

SYLLABLES = [start + end for start, end in product("bcdfghklmnprstvw", ("a", "e", "i", "o", "u", "an", "er", "ol"))]
COMMON = ["the", "of", "a", "love", "man", "and", "in", "night", "last", "my"]


def simulated_films(count, seed=0):
    """Titles and years. Words follow Zipf's law, so there are namesakes, and recent years have most of the films."""
    random = np.random.default_rng(seed)
    words = COMMON + ["".join(random.choice(SYLLABLES, random.integers(2, 4))) for _ in range(60_000)]
    chances = 1 / (np.arange(len(words)) + 5)
    drawn = random.choice(len(words), (count, 6), p=chances / chances.sum())
    lengths = random.choice([1, 2, 3, 4, 6], count, p=[0.15, 0.35, 0.25, 0.15, 0.1])
    years = np.maximum(1900, 2025 - random.exponential(20, count).astype(int))
    titles = (
        " ".join(words[at] for at in row[:length]).title() for row, length in zip(drawn.tolist(), lengths, strict=True)
    )
    return list(zip(titles, years.tolist(), strict=True))


def write_imdb(folder, films):
    """Every title is a film, with a director, two genres, votes and on average one other title."""
    folder.mkdir()
    ids, people = [f"tt{number:07}" for number in range(1, len(films) + 1)], len(films) // 3
    tables = {
        "title.basics": (
            "tconst titleType primaryTitle originalTitle isAdult startYear endYear runtimeMinutes genres",
            (
                (
                    ids[at],
                    "movie",
                    title,
                    title,
                    0,
                    year,
                    r"\N",
                    70 + at % 80,
                    f"{GENRES[at % 7]},{GENRES[7 + at % 13]}",
                )
                for at, (title, year) in enumerate(films)
            ),
        ),
        "title.ratings": (
            "tconst averageRating numVotes",
            ((key, 6.5, 10**6 // (1 + at * 7919 % len(ids))) for at, key in enumerate(ids)),
        ),
        "title.crew": (
            "tconst directors writers",
            ((key, f"nm{at * 31 % people:07}", r"\N") for at, key in enumerate(ids)),
        ),
        "name.basics": (
            "nconst primaryName",
            ((f"nm{at:07}", f"{films[at][0].split()[-1]} {films[-at][0].split()[-1]}") for at in range(people)),
        ),
        "title.akas": (
            "titleId ordering title",
            (
                (ids[at], n, f"{films[at - n][0]} {SYLLABLES[at % 99]}")
                for at in range(len(ids))
                for n in range(1, 1 + at % 3)
            ),
        ),
    }
    for name, (header, rows) in tables.items():
        with gzip.open(folder / f"{name}.tsv.gz", "wt", compresslevel=1) as file:
            file.write(header.replace(" ", "\t") + "\n")
            file.writelines("\t".join(map(str, row)) + "\n" for row in rows)
    return folder


def letterboxd_ratings(films, count, seed):
    """A ratings.csv, with no ids. One film in ten is a year off, and another one in ten is not in the catalogue."""
    random = np.random.default_rng(seed)
    chosen = [films[at] for at in random.choice(len(films), count, replace=False)]
    chosen[::10] = simulated_films(len(chosen[::10]), seed)
    rows = (
        f"2024-05-06,{title},{year + (at % 10 == 1)},https://boxd.it/{at},{(1 + at % 9) / 2}\n"
        for at, (title, year) in enumerate(chosen)
    )
    return "Date,Name,Year,Letterboxd URI,Rating\n" + "".join(rows)
