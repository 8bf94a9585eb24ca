"""The words of simulated members. Where there are four sets, they run from dislike to love."""

from bisect import bisect
from random import Random

from filmtrust.films.models import Film

OPENINGS = (
    (
        "Not for me.",
        "I kept checking the time.",
        "I wanted to like it, and could not.",
        "{minutes} minutes, and I felt every one.",
        "I have now given *{title}* a fair chance.",
        "{director} and I are not going to get on.",
        "Perhaps you had to be there in {year}.",
        "A friend swore by this. We are still friends, just.",
    ),
    (
        "Good in parts.",
        "Fine, though I doubt I will go back to it.",
        "Well made, but it kept me at arm's length.",
        "I admire *{title}* more than I enjoy it.",
        "There is a better, shorter film inside these {minutes} minutes.",
        "I can see what {director} was after.",
        "Very much a film of {year}, for better and worse.",
        "Pleasant company for a wet afternoon.",
    ),
    (
        "A very good night in.",
        "Better than I expected.",
        "It had me from the first ten minutes.",
        "Why did I put off *{title}* for so long?",
        "{minutes} minutes went by like forty.",
        "{director} knows exactly when to cut.",
        "{year} was a good year, on this evidence.",
        "I put it on while cooking, and dinner burned.",
    ),
    (
        "One of the greats.",
        "I have thought about it all week.",
        "I would watch it again tomorrow.",
        "*{title}* is why I keep a diary.",
        "I would not give up one of its {minutes} minutes.",
        "I would follow {director} anywhere after this.",
        "Did anything better come out in {year}?",
        "I sat through the credits without moving.",
    ),
)
REMARKS = (
    (
        "The middle hour drags.",
        "I never believed a word of it.",
        "The music tells you what to feel, loudly.",
        "Everyone explains themselves, twice.",
        "It mistakes being slow for being deep.",
        "The cast deserved a second draft.",
        "Each scene runs a minute past its point.",
    ),
    (
        "The start is stronger than the end.",
        "One scene is superb.",
        "The supporting cast does the heavy lifting.",
        "It has three endings, and the first was best.",
        "Handsome to look at, a little hollow to listen to.",
        "The idea is better than the script.",
        "It wakes up whenever people stop talking.",
    ),
    (
        "The ending is earned.",
        "The pacing never slips.",
        "It looks wonderful, too.",
        "Even the smallest parts feel lived in.",
        "It trusts you to keep up.",
        "The sound does half the storytelling.",
        "It is funnier than its reputation.",
    ),
    (
        "Not a wasted shot.",
        "Every scene changes what the last one meant.",
        "The lead does more with a glance than most do with a speech.",
        "The last ten minutes undid me.",
        "You could hang any frame on a wall.",
        "It makes the difficult look **effortless**.",
        "Even its silences are well written.",
    ),
)
CLOSINGS = (
    ("Others clearly see something that I do not.", "Once was plenty.", "The poster is nice.", "Your turn to pick."),
    ("Worth it if it happens to be on.", "Ask me again in a year.", "I may be being stingy.", "Glad to have seen it."),
    ("Bring a friend.", "I suspect it will grow on me.", "Half a star off for one subplot.", "An easy one to pass on."),
    ("See it on the biggest screen you can.", "Go in knowing nothing.", "No notes.", "Straight into my top ten."),
)
SPOILERS = ("the last scene changes everything", "I guessed the ending halfway", "nobody gets what they wanted")
TAGS = ("cinema", "at home", "with friends", "film club", "on a plane", "35mm", "festival", "late night", "with family")
DIARY_NOTES = (
    "Front row, as we were late.",
    "Watched over two evenings.",
    "A full house, and nobody coughed.",
    "Argued about it all the way home.",
    "Picked by the toss of a coin.",
    "A new restoration.",
)
LIST_NOTES = (
    "Start here.",
    "The one I lend out most.",
    "Better the second time.",
    "Save it for a night when you can *really* watch.",
    "It moves up every year.",
)


def review_of(film: Film, stars: float, random: Random) -> str:
    mood = bisect([2.5, 3.5, 4.5], stars)
    director = film.directors[0] if film.directors else None
    facts = {"title": film.title, "year": film.year, "minutes": film.runtime, "director": director}
    unknown = [f"{{{name}}}" for name, fact in facts.items() if not fact]
    opening = random.choice([line for line in OPENINGS[mood] if not any(name in line for name in unknown)])
    text = " ".join([opening.format(**facts), *random.sample(REMARKS[mood], random.randint(1, 3))])
    if random.random() < 0.1:
        text += f" For those who have seen it: ||{random.choice(SPOILERS)}||."
    if random.random() < 0.5:
        text += random.choice([" ", "\n\n"]) + random.choice(CLOSINGS[mood])
    return text
