import pytest

from filmtrust.imports.history import Scale
from filmtrust.imports.scales import Score, guess_scale, read_score, stated_scale, to_stars


@pytest.mark.parametrize(
    ("scale", "stars"),
    [
        ((0.5, 5), {0.5: 0.5, 3.5: 3.5, 5: 5}),
        ((1, 5), {1: 1, 3: 3, 3.7: 3.5}),
        ((0, 5), {0: 0.5, 1: 1}),
        ((1, 10), {1: 0.5, 7: 3.5, 6.5: 3.5, 7.5: 4}),
        ((0, 10), {0: 0.5, 2: 1, 10: 5}),
        ((0, 100), {0: 0.5, 64: 3, 65: 3.5, 85: 4.5, 100: 5}),
        ((1, 4), {1: 0.5, 2: 2, 3: 3.5, 4: 5}),
        ((-5, 5), {-5: 0.5, 0: 3, 5: 5}),
    ],
)
def test_conversion(scale, stars):
    assert {score: to_stars(score, Scale(*scale)) for score in stars} == stars


@pytest.mark.parametrize(
    ("texts", "score"),
    [
        (["3.5", "3,5", "3½", "3 1/2", "★★★½", "***1/2", "3.5 stars", "３．５"], Score(3.5)),
        (["8/10", "8 / 10", "8 out of 10"], Score(8, 10)),
        (["85%", "85 %"], Score(85, 100)),
        (["B+"], Score(4, 5)),
        (["", "nan", "great", "3/0", "1e999"], None),
    ],
)
def test_scores_as_people_write_them(texts, score):
    assert {read_score(text) for text in texts} == {score}


@pytest.mark.parametrize(
    ("heading", "scale"),
    [("Score /20", (0, 20)), ("Rating (1-7)", (1, 7)), ("Rating10", (0, 10)), ("%", (0, 100)), ("Rating 2024", None)],
)
def test_a_scale_in_a_heading(heading, scale):
    assert stated_scale(heading) == scale


@pytest.mark.parametrize(
    ("values", "high"),
    [
        ([1, 3, 5], 5),
        ([3, 5, 8], 10),
        ([2, 3, 4, 5] * 3 + [7], 5),
        ([2, 3, 4, 5, 45, 35], 5),
        ([7, 8, 85], 10),
        ([8, 14, 17], 20),
        ([5, 60, 85], 100),
        ([0.85, 0.6, 1], 1),
    ],
)
def test_the_guess(values, high):
    assert guess_scale(values).high == high
