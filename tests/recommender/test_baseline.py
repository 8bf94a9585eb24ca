import pytest

from recommender import create_model
from tests.recommender.communities import dataset


def test_the_baseline_adds_damped_biases():
    data = dataset([("a", "f", 5), ("a", "g", 3), ("b", "f", 3), ("b", "g", 1)])
    exact = create_model("baseline", {"member_damping": "0", "film_damping": "0"}).fit(data)
    assert exact.predict(["a", "b", "new", "new"], ["f", "g", "f", "new"]).ratings == pytest.approx([5, 1, 4, 3])
    assert create_model("baseline").fit(data).predict(["a"], ["f"]).ratings == pytest.approx([3 + 2 / 6 + 2 / 7])
