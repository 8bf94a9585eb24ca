import pytest

from filmtrust.ratings.lists.services import create_list
from filmtrust.ratings.services import write_review
from filmtrust.social.inbox import count_unread, lines, new_followers
from filmtrust.social.notifications import mark_read


def told(member):
    """Each line of the member's notifications. The bell must count the unread ones."""
    found = lines(member, 1, 50).items
    assert count_unread(member) + new_followers(member).exists() == sum(not line.is_read for line in found)
    return [
        " ".join(
            filter(None, [*(a.username for a in line.actors), line.others and f"+{line.others}", line.text, line.title])
        )
        for line in found
    ]


def news(member):
    return [words for words, line in zip(told(member), lines(member, 1, 50).items, strict=True) if not line.is_read]


@pytest.fixture
def review(owner, friend, film):
    mark_read(owner)
    mark_read(friend)
    return write_review(owner, film, text="Worth the wait.")


@pytest.fixture
def film_list(owner):
    return create_list(owner, name="Harbours")
