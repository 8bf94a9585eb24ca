import csv
import hashlib
import json
from functools import partial

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from recommender import InputError
from recommender.anonymity import ExportRefusedError, anonymise, exports, pseudonymise
from recommender.anonymity.groups import group
from recommender.anonymity.linkage import measure_risk
from recommender.anonymity.ratings import raters
from recommender.arrays import only, row_numbers, row_of, row_sizes, with_values
from recommender.evaluation import KFold, Ranking, evaluate
from recommender.files import read_ratings, read_trust
from tests.recommender.communities import dataset

TITLES = [(film, f"Film {film}", 1990, f"tt{film:07}") for film in range(3000)]


@pytest.fixture(autouse=True)
def few_trials(monkeypatch):
    monkeypatch.setattr(exports, "measure_risk", partial(measure_risk, trials=60))


def club(members=200, seed=0):
    """Even members favour even films, and odd ones odd. Friends are of one camp, in circles of eight."""
    random = np.random.default_rng(seed)
    quality, ratings = random.normal(0, 0.5, 300), []
    for member in range(members):
        weights = np.where(np.arange(300) % 2 == member % 2, 6, 1) / np.arange(5, 305)
        films = random.choice(300, random.integers(10, 45), replace=False, p=weights / weights.sum())
        stars = random.normal(3.2, 0.5) + quality[films] + random.normal(0, 0.6, len(films))
        ratings += zip([member] * len(films), films.tolist(), np.clip(np.round(stars * 2) / 2, 0.5, 5), strict=True)
    pairs = [(a, b) for a in range(members) for b in range(members) if a // 16 == b // 16 and a % 2 == b % 2]
    return ratings, [(*pair, random.choice([3, 6, 9])) for pair in pairs if random.random() < 0.3]


def records(ratings, films):
    """Each row as a set of (title, stars)."""
    rows = (zip(*row_of(ratings, row), strict=True) for row in range(ratings.shape[0]))
    return [frozenset((films[film], stars) for film, stars in row) for row in rows]


def real_records(data):
    return records(data.ratings, [f"Film {film}" for film in data.films.ids])


def exported_records(export):
    return records(export.ratings, [film.title for film in export.films])


def graph(links):
    return nx.from_scipy_sparse_array(links, create_using=nx.DiGraph)


def error(ratings):
    rows = np.column_stack([row_numbers(ratings), ratings.indices, ratings.data])
    return evaluate(rows, models=["baseline"], protocol=KFold(), ranking=Ranking(members=0)).results[0].all.rmse


@pytest.fixture(scope="module")
def site():
    return dataset(*club())


@pytest.fixture(scope="module")
def export(site):
    return anonymise(site, TITLES, secret="test")


def test_no_row_is_near_a_members_record(site, export):
    assert export.risk.found <= 0.05
    assert export.group_size == 10
    assert max(len(a & b) / len(a) for a in real_records(site) for b in exported_records(export)) < 0.6


def test_the_ratings_stay_like_the_real_ones(site, export):
    real, drawn = site.ratings, export.ratings
    assert drawn.nnz == pytest.approx(real.nnz, rel=0.03)
    assert drawn.shape == pytest.approx(real.shape, rel=0.05)
    assert row_sizes(drawn).std() == pytest.approx(row_sizes(real).std(), rel=0.1)
    assert set(drawn.data) <= set(real.data)
    assert error(drawn) == pytest.approx(error(real), abs=0.02)


def test_the_network_keeps_its_shape_and_its_relation_to_taste(site, export):
    real, drawn = graph(site.links), graph(export.links)
    assert export.links.nnz == pytest.approx(site.links.nnz, rel=0.1)
    assert set(export.links.data) == {3, 6, 9}
    assert nx.reciprocity(drawn) == pytest.approx(nx.reciprocity(real), abs=0.07)
    assert nx.average_clustering(drawn.to_undirected()) > 0.6 * nx.average_clustering(real.to_undirected())
    odd = [np.mean([int(title[5:]) % 2 for title, _ in row if title]) > 0.5 for row in exported_records(export)]
    assert np.mean([odd[a] == odd[b] for a, b in drawn.edges]) > 0.65


def test_the_test_finds_a_renamed_copy_and_an_altered_one_but_not_other_people(site):
    random, real = np.random.default_rng(0), site.ratings
    moved = with_values(real, real.data + random.choice([-0.5, 0, 0.5], real.nnz, p=[0.1, 0.8, 0.1]))
    found = partial(measure_risk, random=random, trials=100)
    assert found(real, real[random.permutation(200)]).found > 0.97
    assert found(real, only(moved, random.random(real.nnz) > 0.1)).found > 0.9
    assert found(real[:100], real[100:]).found < 0.05


def test_a_draw_that_fails_is_drawn_again_in_larger_groups_or_refused(site, monkeypatch):
    draw = exports.draw_ratings
    monkeypatch.setattr(
        exports, "draw_ratings", lambda real, groups, *rest: real if len(groups) > 10 else draw(real, groups, *rest)
    )
    assert anonymise(site, secret="test").group_size == 20
    monkeypatch.setattr(exports, "draw_ratings", lambda real, *_: real)
    with pytest.raises(ExportRefusedError, match="even in groups of 80"):
        anonymise(site)


def test_a_heavy_rater_with_many_friends_leaves_no_trace_on_a_small_site():
    ratings, trust = club(30)
    ratings += [(0, film, 5) for film in range(300, 2300)]
    data = dataset(ratings, trust + [(0, other, 9) for other in range(1, 30)])
    export = anonymise(data, TITLES, secret="test")
    assert row_sizes(export.ratings).max() < 45
    assert row_sizes(export.links).max() < 10
    rare = {f"Film {film}" for film, count in zip(data.films.ids, raters(data.ratings), strict=True) if count < 5}
    titles = {film.title for film in export.films}
    assert None in titles
    assert not rare & titles


def test_members_who_all_rate_alike_are_not_copied():
    data = dataset([(member, film, 4) for member in range(30) for film in range(12)])
    assert not set(real_records(data)) & set(exported_records(anonymise(data, TITLES)))


@pytest.mark.parametrize("idle", [0, 3, 25])
def test_every_group_with_ratings_has_ten_raters(idle):
    data = dataset(club(47)[0], [(0, 100 + other, 6) for other in range(idle)])
    groups = group(np.random.default_rng(0).random((47 + idle, 3)), data.ratings, 10)
    assert sorted(np.concatenate(groups)) == list(range(47 + idle))
    assert min(map(len, groups)) >= 10
    assert not any(0 < np.count_nonzero(row_sizes(data.ratings)[members]) < 10 for members in groups)


def test_a_secret_repeats_an_export_until_the_data_changes():
    ratings, trust = club(40)

    def drawn(ratings, secret):
        return exported_records(anonymise(dataset(ratings, trust), TITLES, secret=secret))

    first = drawn(ratings, "a")
    assert drawn(ratings[::-1], "a") == first
    assert not set(drawn(ratings[1:], "a")) & set(first)
    assert not set(drawn(ratings, "b")) & set(first)
    assert not set(drawn(ratings, None)) & set(drawn(ratings, None))


@pytest.mark.parametrize(
    ("ratings", "reason"),
    [([], "Too few members"), (club(29)[0], "needs 30 with ratings"), (club(40)[0][::5], "linkage test")],
)
def test_too_small_a_site_is_refused(ratings, reason):
    with pytest.raises(ExportRefusedError, match=reason):
        anonymise(dataset(ratings))


@pytest.mark.parametrize("make", [anonymise, pseudonymise])
@pytest.mark.parametrize("levels", [[3, 6, 9, 10], [-1, 6]])
def test_exact_levels_and_distrust_are_not_taken(make, levels):
    with pytest.raises(InputError, match="blurred"):
        make(dataset(club(30)[0], [(0, n + 1, level) for n, level in enumerate(levels)]))


def test_a_pseudonymised_export_is_the_real_data_in_a_fresh_order_and_says_so(site, tmp_path):
    export = pseudonymise(site, TITLES)
    real, renamed = real_records(site), exported_records(export)
    assert set(real) == set(renamed)
    assert real != renamed != exported_records(pseudonymise(site, TITLES))
    assert [film.title for film in export.films] != sorted(film.title for film in export.films)
    assert {(real[a], real[b], x) for a, b, x in graph(site.links).edges(data="weight")} == {
        (renamed[a], renamed[b], x) for a, b, x in graph(export.links).edges(data="weight")
    }
    assert export.write(tmp_path)["risk"]["found"] > 0.95
    assert "not anonymous" in (tmp_path / "datasheet.md").read_text()


def test_the_files_load_as_they_are_and_match_the_datasheet(export, tmp_path):
    folder = tmp_path / "new" / "export"
    sheet = export.write(folder)
    assert json.loads((folder / "datasheet.json").read_text()) == sheet
    assert sheet["sha256"] == {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest()
        for path in folder.iterdir()
        if path.stem != "datasheet"
    }
    ratings, trust, films = (pd.read_csv(folder / f"{name}.csv") for name in ("ratings", "trust", "films"))
    assert ",".join([*ratings, *trust, *films]) == "user,item,rating,truster,trusted,value,item,title,year,imdb_id"
    assert set(ratings["item"]) == set(films["item"])
    assert films["title"].count() == sheet["counts"]["named_items"]
    network = nx.read_graphml(folder / "trust.graphml", node_type=int)
    assert set(network.edges(data="value")) == set(trust.itertuples(index=False, name=None))
    assert set(network) == {*ratings["user"], *trust["truster"], *trust["trusted"]}
    rated, links = read_ratings(folder / "ratings.csv"), read_trust(folder / "trust.csv")
    assert (len(rated.values), len(links.values)) == (sheet["counts"]["ratings"], sheet["counts"]["links"])


def test_awkward_titles_a_rating_of_zero_and_no_links_are_written(tmp_path):
    titles = ["=1+1", ' @a,\r"b"', "Amélie", ""]
    data = dataset([("ann", film, film) for film in range(4)], scale=None)
    sheet = pseudonymise(data, [(film, title, None, None) for film, title in enumerate(titles)]).write(tmp_path)
    with (tmp_path / "films.csv").open(encoding="utf-8") as file:
        assert {row["title"] for row in csv.DictReader(file)} == {"'=1+1", '\'@a, "b"', "Amélie", ""}
    assert sorted(read_ratings(tmp_path / "ratings.csv").values) == [0, 1, 2, 3]
    assert not read_trust(tmp_path / "trust.csv").sources
    assert sheet["risk"]["found"] is None


def test_a_folder_that_cannot_be_written_is_one_line(export, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="Cannot write to"):
        export.write(tmp_path / "file")
