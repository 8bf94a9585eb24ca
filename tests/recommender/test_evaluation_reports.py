import json
import re

import html5lib
import pytest

from recommender import InputError, create_model
from recommender.evaluation import GivenTest, HoldOut, Sweep, as_html, as_text, create_models, evaluate
from tests.recommender.communities import community

RATINGS, TRUST = community(2, members=30, films=15, linked=0.05)


def run(models=("baseline", "trustwalker"), **options):
    return evaluate(RATINGS, TRUST, models=models, protocol=HoldOut(), **options)


@pytest.fixture(scope="module")
def report():
    return run(sweep=Sweep("depth", [1, 6]), without_trust=True)


def parsed(page):
    return html5lib.HTMLParser(strict=True, namespaceHTMLElements=False).parse(page)


def test_a_parameter_goes_to_the_models_that_have_it():
    baseline, walker = create_models(["baseline", "trustwalker"], {"depth": "2", "film_damping": 9})
    assert (baseline.film_damping, walker.depth) == (9, 2)


def test_a_parameter_that_names_its_model_comes_first():
    mf, social = create_models(["mf", "mf-t"], {"mf-t.factors": 3, "factors": 7})
    assert (mf.factors, social.factors) == (7, 3)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: create_models(["baseline", "trustwalker"], {"x": 1}), "baseline takes member_damping.*walker takes"),
        (lambda: create_models(["baseline", "trustwalker"], {"baseline.depth": 1}), "no parameter 'depth'"),
        (lambda: create_models(["baseline"], {"trustwalker.depth": 1}), "not chosen. Choose from: baseline"),
        (lambda: run(sweep=Sweep("depth", [1, -1])), "depth must be"),
        (lambda: run(sweep=Sweep("depth", [])), "needs values"),
        (lambda: run(models=[]), "at least one"),
        (lambda: evaluate(RATINGS, without_trust=True), "needs trust links"),
    ],
)
def test_a_wrong_line_up_is_refused(attempt, message):
    with pytest.raises(InputError, match=message):
        attempt()


def test_a_sweep_equals_its_runs_one_by_one(report):
    alone = run([create_model("trustwalker", {"depth": 1})])["trustwalker depth=1"]
    assert report["trustwalker depth=1"].all.rmse == alone.all.rmse != report["trustwalker depth=6"].all.rmse


def test_each_is_set_against_the_first_or_against_itself_with_trust(report):
    assert {gap.label: gap.against for gap in report.differences} == {
        "baseline without trust": "baseline",
        "trustwalker depth=1": "baseline",
        "trustwalker depth=1 without trust": "trustwalker depth=1",
        "trustwalker depth=6": "baseline",
        "trustwalker depth=6 without trust": "trustwalker depth=6",
    }


def test_a_run_repeats_exactly_and_leaves_the_given_model_alone():
    model = create_model("trustwalker")
    first, second = (json.loads(run(["baseline", model]).as_json()) for _ in range(2))
    assert first["differences"] == second["differences"] != []
    assert not hasattr(model, "data")


def test_json_has_null_for_what_was_not_measured(report):
    found = json.loads(report.as_json(), parse_constant=pytest.fail)
    assert found["results"][0]["all"]["in_range"] is None
    assert found["results"][0]["all"]["rmse"] == report["baseline"].all.rmse
    assert [result["trust"] for result in found["results"]] == [True, False] * 3
    assert found["data"] == {
        "ratings": len(RATINGS),
        "members": 30,
        "films": 15,
        "links": len(TRUST),
        "scale": [0.5, 5],
    }


def test_the_text_has_a_row_for_each_model(report):
    for result in report.results:
        assert re.search(rf"^{result.label} +{result.all.mae:.4f} +{result.all.rmse:.4f} ", as_text(report), re.M)


def test_the_page_stands_alone_and_gives_every_plot_a_table(report):
    page = as_html(report)
    plotted = [section for section in parsed(page).iter("section") if section.find(".//figure") is not None]
    assert len(plotted) == 7
    assert all(section.find(".//td") is not None for section in plotted)
    assert f'<td class="figure">{report["baseline"].all.rmse:.4f}</td>' in page
    assert not re.search(r"<script|<link|src=|href=|url\(|@import|\bnan\b", page)


def test_the_page_escapes_its_users_text():
    model, text = create_model("trustwalker"), '<i>"A" & {B}</i>'
    model.name = text
    report = evaluate(RATINGS, TRUST, models=["baseline", model], protocol=HoldOut(seed=text))
    page = parsed(as_html(report, title=text))
    assert page.find(".//h1").text == text
    assert text in [cell.text for cell in page.iter("th")]
    assert page.find(".//i") is None


@pytest.mark.parametrize("test", [[("x", "y", 3)], [("a", "g", 3)]], ids=["no answers", "one rating value"])
def test_the_barest_results_can_be_shown(test):
    train, models = [("a", "f", 3), ("b", "g", 3)], ["trustwalker", "baseline"]
    report = evaluate(train, [("a", "b")], models=models, protocol=GivenTest(test), sweep=Sweep("depth", [1]))
    parsed(page := as_html(report))
    assert not re.search(r"\bnan\b", page + as_text(report) + report.as_json(), re.I)
