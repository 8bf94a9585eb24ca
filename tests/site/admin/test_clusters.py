import re

import pytest
from django.contrib.admin.models import LogEntry

from filmtrust.accounts.models import Member
from filmtrust.community.membership import set_suspended
from filmtrust.community.roles import set_moderator
from filmtrust.ratings.averages import film_histogram
from filmtrust.ratings.services import rate
from filmtrust.screening.models import Cluster
from filmtrust.trust.services import follow, set_level
from tests.club import signed_in
from tests.open_club import joined, push, screened

LIST = "/admin/screening/cluster/"


@pytest.fixture
def moderator(owner):
    set_moderator(owner, True)
    return signed_in(owner)


def address(**which):
    return f"{LIST}{Cluster.objects.get(**which).pk}/change/"


def suspended():
    return set(Member.objects.filter(is_active=False))


def test_a_moderator_reads_the_evidence_suspends_after_confirming_and_undoes_it(club, moderator):
    fakes = push(club, 6)
    follow(fakes[0], fakes[1])
    screened()
    page = address()
    screened()
    assert "3 films, by up to 1.9★" in moderator.get(LIST).text
    text = moderator.get(page).text
    said = ("All 6 joined within a minute", "same 3 films", "One of them is followed from inside", "Flop 0", "+1.9★")
    assert [words for words in said if words not in text] == []

    moderator.post(page, {"answer": "ticked", "members": [fakes[0].pk]})
    assert suspended() == set()
    moderator.post(page, {"answer": "suspend", "members": f"{fakes[0].pk} {club.members[0].pk} x"})
    assert suspended() == {fakes[0]}
    set_suspended(fakes[1], True)
    ids = re.search(r'name="members" value="(.*?)"', moderator.post(page, {"answer": "all"}).text)[1]
    moderator.post(page, {"answer": "suspend", "members": ids})
    screened()
    assert (suspended(), film_histogram(club.flops[0]).average) == (set(fakes), 1.5)
    assert "owner: Suspended: 4." in moderator.get(page).text

    moderator.post(page, {"answer": "undo"})
    assert suspended() == {fakes[1]}
    assert LogEntry.objects.filter(change_message__startswith="Reinstated with").count() == 5


def test_a_cluster_marked_as_fine_stays_off_the_list(club, moderator):
    fakes = push(club, 5)
    screened()
    moderator.post(address(), {"answer": "fine"})
    screened()
    moderator.post(address(status="fine"), {"answer": "suspend", "members": fakes[0].pk})
    assert (Cluster.objects.count(), suspended()) == (1, set())


def test_it_takes_the_right_to_suspend(club, moderator, owner):
    push(club, 5)
    screened()
    assert signed_in(club.members[0]).get(address()).status_code == 302
    owner.groups.get().permissions.remove(*owner.groups.get().permissions.filter(codename="change_member"))
    assert "Suspend all" not in moderator.get(address()).text
    assert moderator.post(address(), {"answer": "fine"}).status_code == 403


def test_a_burst_on_one_film_is_found_unless_members_follow_its_accounts(club):
    fans = [joined(f"fan{n}") for n in range(10)]
    for fan in fans:
        rate(fan, club.hits[0], 0.5)
    screened()
    assert Cluster.objects.get().suspects.count() == 10
    for fan in fans[:3]:
        follow(club.members[0], fan)
    screened()
    assert not Cluster.objects.exists()


def test_moderators_learn_no_level_no_private_rating_and_no_film_of_a_hidden_profile(club, moderator):
    push(club, 5, "secret", private=True)
    fakes = push(club, 5)
    push(club, 15, "hidden", visibility="friends", display_name="Hidden Name")
    follow(club.members[0], fakes[0])

    def pages():
        screened()
        texts = (moderator.get(path).text for path in (LIST, address(is_discreet=False), address(is_discreet=True)))
        return [re.sub(r'csrfmiddlewaretoken" value="\w+|nonce="[^"]+', "", text) for text in texts]

    _, shown, discreet = before = pages()
    assert ("fake0" in shown, "hidden0" in shown, "secret0" in shown + discreet) == (True, False, False)
    assert ("hidden0" in discreet, "Flop" in discreet, "Hidden Name" in discreet) == (True, False, False)
    set_level(club.members[0], fakes[0], -1)
    set_level(club.members[1], fakes[1], -1)
    assert pages() == before
