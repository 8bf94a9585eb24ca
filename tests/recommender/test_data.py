import pytest

from recommender import Dataset, InputError, Rows
from tests.recommender.communities import dataset


def test_the_last_of_repeated_rows_is_kept_and_self_links_are_dropped():
    data = dataset([("a", "f", 1), ("a", "f", 4)], [("a", "a", 9), ("a", "b", 9), ("a", "b", -1)])
    assert data.ratings.data.tolist() == [4]
    assert (data.trust.nnz, data.distrust.nnz) == (0, 1)


def test_ratings_must_fit_a_stated_scale():
    with pytest.raises(InputError, match="outside the scale"):
        Dataset.from_rows(Rows.of([("a", "f", 7)]), scale=(1, 5))


@pytest.mark.parametrize(
    ("values", "on_unit_scale"), [([9, 3], [0.9, 0.3]), ([1, 0.2], [1, 0.2]), ([4, 4], [1, 1]), ([50, 20], [1, 0.4])]
)
def test_trust_is_brought_to_one_scale(values, on_unit_scale):
    data = dataset(trust=[("a", "b", values[0]), ("a", "c", values[1]), ("a", "d", -1)])
    assert data.unit_trust.data == pytest.approx(on_unit_scale)
