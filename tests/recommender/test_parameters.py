import pytest

from recommender import InputError, create_model


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("oracle", {}, "Choose from: .*trustwalker"),
        ("trustwalker", {"dept": "3"}, "Choose from: depth"),
        ("trustwalker", {"depth": "far"}, "depth must be a whole number"),
        ("trustwalker", {"depth": "-1"}, "depth must be from 0 to 100"),
        ("trustwalker", {"sampled": "perhaps"}, "true or false"),
        ("soreg-average", {"similarity": "jaccard"}, "one of pcc, vss"),
        ("baseline", {"film_damping": "nan"}, "at least 0"),
    ],
)
def test_bad_choices_are_explained(name, parameters, message):
    with pytest.raises(InputError, match=message):
        create_model(name, parameters)
