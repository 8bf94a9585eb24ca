from itertools import product
from random import Random

import pytest

from filmtrust.ratings.services import rate, write_review
from filmtrust.trust.services import set_level
from tests.club import new_film, new_member


@pytest.fixture
def network(owner, friend, stranger):
    """The friend and the stranger follow the owner, who follows two critics. All but the friend have opinions."""
    fan, sceptic = new_member("fan"), new_member("sceptic")
    for truster, trusted, level in ((owner, fan, 8), (owner, sceptic, 2), (stranger, owner, 7)):
        set_level(truster, trusted, level)
    films, random = [new_film(f"Film {n}") for n in range(4)], Random(1)
    for film, (critic, stars) in product(films, ((fan, (4, 4.5, 5)), (sceptic, (1, 1.5, 2)))):
        rate(critic, film, random.choice(stars))
        write_review(critic, film, text=f"Words by {critic}.")
    rate(owner, films[0], 3)
    return fan, sceptic, films
