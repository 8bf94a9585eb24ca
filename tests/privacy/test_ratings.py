"""Promises 3 to 5 and 9: whose ratings reach whom."""

import re

from filmtrust.community.membership import delete_member
from filmtrust.ratings.services import rate, write_review
from filmtrust.recommendations import snapshots
from filmtrust.recommendations.selectors import picks, predictions
from filmtrust.recommendations.services import request_build
from filmtrust.trust.services import follow, unfollow
from tests.club import new_film, new_member, predict, set_visibility, signed_in, work
from tests.privacy.sight import differences, everything_seen


def test_a_stranger_who_follows_a_friends_only_profile_learns_none_of_its_ratings(owner, network):
    fan, _, _ = network
    set_visibility(fan, "friends")
    browser = signed_in(new_member("snoop"))
    before = everything_seen(browser)
    assert browser.put_json("/api/v1/trust/fan/", {"level": 10}).status_code == 200
    after = everything_seen(browser)
    changed = {path: after[path] for path in differences(before, after)}
    assert "/api/v1/trust/fan/" in changed
    assert [path for path, page in changed.items() if re.search(r"Film \d", page)] == []
    assert after["/people/fan/"].startswith("404")
    assert not any("Words by fan" in page or "gave it" in page for page in after.values())


def test_a_friends_only_rating_reaches_those_its_owner_follows_and_goes_no_further(owner, friend, stranger, film):
    set_visibility(owner, "friends")
    rate(owner, film, 1)
    follow(stranger, friend)
    assert (predict(friend, film).raters, predict(stranger, film).raters) == (1, 0)
    follow(owner, stranger)  # the stranger may now see it, but does not follow its owner
    assert predict(stranger, film).raters == 0
    unfollow(owner, friend)
    assert "Owner" not in str(predictions(friend, [film.pk]).predictions[0].reasons[0])
    assert predict(friend, film).raters == 0


def test_a_hidden_profiles_follows_carry_nothing(owner, stranger, film):
    critic = new_member("critic")
    rate(critic, film, 5)
    follow(owner, critic)
    follow(stranger, owner)
    assert predict(stranger, film).raters == 1
    set_visibility(owner, "friends")
    assert predict(stranger, film).raters == 0


def test_explanations_name_nobody_further_out(friend, network):
    _, _, films = network
    work()
    reasons = [str(reason) for pick in picks(friend, 1, 9).predictions for reason in pick.reasons]
    assert any("2 people in your wider network" in reason for reason in reasons)
    assert not any(name in reason for reason in reasons for name in ("fan", "sceptic", *(film.title for film in films)))


def test_a_private_rating_or_review_changes_nothing_for_anyone_else(owner, friend, boss, network):
    _, _, films = network
    others = [signed_in(friend), signed_in(boss)]
    seen, mine = [everything_seen(browser) for browser in others], predict(owner, films[2]).stars
    for film in (films[1], films[3]):
        rate(owner, film, 0.5, private=True)
        write_review(owner, film, text="For my eyes.", private=True)
    request_build()
    assert predict(owner, films[2]).stars != mine
    assert [differences(old, everything_seen(browser)) for old, browser in zip(seen, others, strict=True)] == [
        set()
    ] * 2


def test_a_review_does_not_give_away_a_private_rating(owner, friend, film):
    rate(owner, film, 0.5, private=True)
    write_review(owner, film, text="No comment on the stars.")
    page = signed_in(friend).get(film.get_absolute_url()).text
    assert "No comment on the stars." in page
    assert 'class="given"' not in page


def test_making_a_rating_private_takes_it_back(owner, friend, film):
    rate(owner, film, 0.5)
    work()
    rate(owner, film, 0.5, private=True)
    assert "Owner" not in signed_in(friend).get("/").text
    work()
    assert snapshots.load(snapshots.current_build()).ratings.nnz == 0


def test_deletion_leaves_explanations_at_once_and_the_model_at_its_next_build(owner, friend):
    rate(friend, new_film("Their Favourite"), 5)
    work()
    delete_member(friend)
    assert "gave it" not in signed_in(owner).get("/").text
    work()
    assert (picks(owner, 1, 9).predictions, snapshots.load(snapshots.current_build()).ratings.nnz) == ([], 0)
