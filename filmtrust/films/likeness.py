"""How alike two titles are, given the ways that catalogues differ in writing one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from scipy.sparse import csr_array

from filmtrust.core.text import fold
from filmtrust.films.titles import article_first

_FILLERS = {"the", "a", "an", "and", "part", "vol", "volume", "episode", "3d"}
_COMPANIONS = {"making", "behind", "inside", "prologue"}
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve thirteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLINGS = {
    **{word: str(number) for number, word in enumerate(_NUMBERS.split(), 1)},
    **{word: str(number) for number, word in enumerate(["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"], 1)},
    **{word: str(10 * number) for number, word in enumerate(_TENS.split(), 2)},
    **{"doctor": "dr", "drive": "dr", "mister": "mr", "saint": "st", "street": "st", "versus": "vs"},
}
_SUBTITLE = re.compile(r": | [-–—] |, (?:or|ili) ")
_BILLING = re.compile(r"^(?:\S+ ){0,2}\S+(?:['’]s|s['’]) (?=\S+ \S)")
"""As in `Monty Python's Life of Brian`."""
SHORTLIST = 4


class Likeness(IntEnum):
    NONE = 0
    VAGUE = 1
    """Worth asking about."""
    CLOSE = 2
    """One has a subtitle or a billing that the other lacks, or they differ by a slip of spelling."""
    SAME = 3
    """But for articles, spaces, word order and how numbers are written."""


@dataclass(frozen=True, slots=True)
class _Form:
    words: tuple[str, ...]
    letters: str
    numbers: frozenset[str]
    parts: frozenset[str]
    """The letters of the title without its subtitle, and without what comes first."""


def likeness(one: str, other: str) -> Likeness:
    a, b = sorted((_form(one), _form(other)), key=lambda form: len(form.letters))
    if not a.letters:
        return Likeness.SAME if one == other else Likeness.NONE
    if a.letters == b.letters or (len(a.words) > 3 and sorted(a.words) == sorted(b.words)):
        return Likeness.SAME
    if a.numbers and b.numbers and not a.numbers & b.numbers:
        return Likeness.NONE
    own, extra = ([word for word in x.words if word not in y.words] for x, y in ((a, b), (b, a)))
    if not own and _COMPANIONS.intersection(extra):
        return Likeness.VAGUE
    if a.letters in b.parts or (not own and len(a.words) > 3 and len(extra) <= 2):
        return Likeness.CLOSE
    if any(part[-1].isdigit() for part in a.parts & b.parts):  # one sequel, with two subtitles
        return Likeness.CLOSE
    if b.words == (*a.words, "1"):
        return Likeness.CLOSE
    similarity = fuzz.ratio(a.letters, b.letters)
    if a.numbers != b.numbers:
        return Likeness.VAGUE if a.parts & b.parts else Likeness.NONE
    is_plural = b.letters.replace("s", "") == a.letters.replace("s", "")
    enough = 85 if len(a.words) > 1 else 93  # `Revolution` is not `Resolution`
    is_slip = similarity >= enough and fuzz.ratio("".join(own), "".join(extra)) >= 75 and not is_plural
    if is_slip or (not own and not extra):
        return Likeness.CLOSE
    is_within = not own and (len(a.words) > 1 or a.words[0] in (b.words[0], b.words[-1]))
    return Likeness.VAGUE if similarity >= 80 or a.parts & b.parts or is_within else Likeness.NONE


@lru_cache(maxsize=2**16)
def _form(title: str) -> _Form:
    title = article_first(title)
    title = re.sub(r"[:,]?( -)? the movie$", "", title, flags=re.IGNORECASE)
    words = _words(title)
    parts = [side for at in _SUBTITLE.finditer(title) for side in (title[: at.start()], title[at.end() :])]
    if billing := _BILLING.match(title):
        parts.append(title[billing.end() :])
    letters = ("".join(_words(part)) for part in parts)
    numbers = frozenset(word for word in words if word.isdigit())
    return _Form(words, "".join(words), numbers, frozenset(part for part in letters if part and not part.isdigit()))


def _words(title: str) -> tuple[str, ...]:
    plain = fold(re.sub(r"(?<=\d),(?=\d{3})|(?<=\b\w)\.(?=\w\b)", "", title.replace("½", " 1/2")))
    words = re.sub(r"n(?=[bp])", "m", plain).split()  # Japanese is romanised both ways
    return tuple(_SPELLINGS.get(word, word) for word in words if word not in _FILLERS) or tuple(words)


def shortlists(titles: Sequence[str], keys: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Pairs each folded title with the few keys that share most letters or words with it. It is quick and rough."""
    vocabulary = {word: at for at, word in enumerate({word for title in titles for word in title.split()} - _FILLERS)}
    (asked, asked_sizes), (held, held_sizes) = _bags(titles, vocabulary), _bags(keys, vocabulary)
    step = max(1, 4_000_000 // len(keys))
    for start in range(0, len(titles), step):
        some = slice(start, start + step)
        letters = process.cdist(titles[some], keys, scorer=fuzz.ratio, dtype=np.uint8)
        words = (asked[some] @ held.T).toarray() / np.minimum.outer(asked_sizes[some], held_sizes)
        for title, row in enumerate(np.where((letters >= 70) | (words >= 0.5), letters + 60 * words, 0), start):
            found = np.flatnonzero(row)
            yield from ((title, key) for key in found[np.argsort(-row[found], kind="stable")[:SHORTLIST]].tolist())


def _bags(texts: Sequence[str], vocabulary: dict[str, int]) -> tuple[csr_array, NDArray[np.float32]]:
    """Which words of the vocabulary each text has, and how many words it has in all."""
    words = [set(text.split()) - _FILLERS for text in texts]
    cells = [(at, vocabulary[word]) for at, own in enumerate(words) for word in own if word in vocabulary]
    rows, columns = np.array(cells, int).reshape(-1, 2).T
    bags = csr_array((np.ones(len(rows), np.float32), (rows, columns)), (len(texts), len(vocabulary) + 1))
    return bags, np.array([len(own) or 1 for own in words], np.float32)
