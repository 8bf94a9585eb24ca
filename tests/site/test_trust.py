from collections import Counter

import pytest

from filmtrust.core.errors import RefusedError
from filmtrust.trust import selectors, services
from filmtrust.trust.levels import band, blur


def stance(member, other):
    link = selectors.own_link(member, other)
    return link and (link.following, link.level)


def test_bands():
    assert [band(level) for level in (-1, *range(1, 11), None)] == [3, 3, 3, 3, 3, 6, 6, 6, 9, 9, 9, 6]


def test_blurring_keeps_the_band_six_times_in_ten():
    drawn = Counter(blur("secret", 1, other, 10) for other in range(5000))
    assert [drawn[value] / 5000 for value in (3, 6, 9)] == pytest.approx([0.2, 0.2, 0.6], abs=0.02)


def test_a_draw_is_fixed_by_the_secret_the_link_and_the_band():
    def draws(secret, level):
        return [blur(secret, 1, other, level) for other in range(50)]

    assert draws("secret", 8) == draws("secret", 10) != draws("another", 10)


def test_a_level_follows_and_goes_with_the_follow(owner, stranger):
    services.set_level(owner, stranger, 2)
    assert stance(owner, stranger) == (True, 2)
    services.follow(owner, stranger)
    assert stance(owner, stranger) == (True, 2)
    services.unfollow(owner, stranger)
    assert stance(owner, stranger) is None


def test_distrust_neither_starts_nor_ends_a_follow(owner, friend, stranger):
    for other in (friend, stranger):
        services.set_level(owner, other, -1)
    assert (stance(owner, friend), stance(owner, stranger)) == ((True, -1), (False, -1))
    assert not selectors.followers(stranger)
    services.unfollow(owner, friend)
    assert stance(owner, friend) == (False, -1)
    services.clear_level(owner, friend)
    assert stance(owner, friend) is None


@pytest.mark.parametrize("level", [0, 11, -2])
def test_other_levels_are_refused(owner, friend, level):
    with pytest.raises(RefusedError, match="1 to 10"):
        services.set_level(owner, friend, level)


def test_nobody_follows_themselves_or_past_the_limit(owner, friend, stranger, monkeypatch):
    monkeypatch.setattr(services, "MOST_LINKS", 1)
    with pytest.raises(RefusedError, match="yourself"):
        services.follow(owner, owner)
    with pytest.raises(RefusedError, match="at most"):
        services.follow(owner, stranger)


def test_a_block_ends_both_follows_and_bars_new_ones(owner, friend):
    services.block(owner, friend)
    assert stance(owner, friend) is stance(friend, owner) is None
    with pytest.raises(RefusedError):
        services.set_level(friend, owner, 9)
    services.unblock(owner, friend)
    services.follow(friend, owner)
    assert list(selectors.followers(owner)) == [friend]
