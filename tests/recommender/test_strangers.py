import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender.arrays import sparse
from recommender.data import Scale
from recommender.serving.strangers import public_averages, safe_to_learn
from recommender.serving.vouching import vouched_newcomers

STARS = st.integers(1, 10).map(lambda half: half / 2)


def one_film(vouched, strangers):
    rows = np.arange(len(vouched) + len(strangers))
    return sparse(rows, 0 * rows, np.array(vouched + strangers), (len(rows), 1)), rows >= len(vouched)


@given(st.lists(STARS, min_size=1), st.lists(STARS), st.integers(1, 50))
def test_no_number_of_strangers_moves_an_average_by_over_a_fifth_of_a_star(vouched, strangers, copies):
    [average] = public_averages(*one_film(vouched, strangers * copies))
    plain, usual = np.mean(vouched + strangers * copies), np.mean(vouched)
    assert abs(average - usual) <= 0.2 + 1e-6
    if len(strangers) * copies <= 5:
        assert np.isclose(average, np.clip(plain, usual - 0.2, usual + 0.2))


def test_a_model_learns_from_the_oldest_strangers_until_they_would_move_the_film():
    ratings, is_stranger = one_film([2.0] * 10, [2.5, 1.5, 3, 5, 5])
    safe = safe_to_learn(ratings, ratings[:0], is_stranger, Scale(0.5, 5))
    assert safe.tolist() == [True] * 13 + [False] * 2


def test_one_bad_member_lets_in_five_however_they_chain_invitations_and_follows():
    fakes = range(10, 160)
    everyone = [(one, other) for one in (1, *fakes) for other in fakes]
    for inviters in (dict.fromkeys(fakes, 1), {fake: fake - 1 for fake in fakes} | {10: 1}):
        assert vouched_newcomers(inviters, everyone, {1, 2}, {3}) == set(fakes[:5])
    assert vouched_newcomers(dict.fromkeys(fakes), everyone, {1, 2}, {3}) == set()


def test_two_members_let_in_a_bounded_few_and_an_admin_anyone():
    fakes = dict.fromkeys(range(10, 160))
    fooled = [(member, fake) for member in (1, 2) for fake in fakes]
    pairs = [(fake, other) for fake in fakes for other in fakes if other > fake and (other + fake // 2) % 4 == 0]
    assert len(vouched_newcomers(fakes, fooled, {1, 2}, {3})) == 8
    assert 8 < len(vouched_newcomers(fakes, fooled + pairs, {1, 2}, {3})) <= 8 + 16 + 16
    assert len(vouched_newcomers(fakes, fooled, {2}, {1})) == 150
