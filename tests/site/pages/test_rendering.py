import re
from contextlib import suppress

import pytest
from django.conf import settings
from django.template import engines
from django.template.loader import render_to_string
from django.urls import NoReverseMatch, reverse
from jinja2 import UndefinedError

from filmtrust.core.links import path_to
from filmtrust.films.models import Film
from filmtrust.pages.rendering.engine import environment
from tests.privacy.routes import routes

VALUES = [0, 7, -1, "12", "ada", "A.b-c_d", "..", "a b", "a/b", "a%20b", "a?b#c", "zoë", "a@b+c", "٣", "a\n", ""]


def outcome(function, *args, **kwargs):
    with suppress(NoReverseMatch, ValueError):
        return function(*args, **kwargs)


def test_quick_paths_are_the_same_as_djangos():
    for route in routes():
        for value in VALUES[: 1 if route.name.startswith(("admin:", "api:")) else None]:
            args = [value] * len(route.parameters)
            assert outcome(path_to, route.name, *args) == outcome(reverse, route.name, args=args), (route.name, value)
    with pytest.raises(NoReverseMatch):
        path_to("film")


@pytest.mark.parametrize(
    "source",
    ["{{ flim }}", "{% if film.titel %}{% endif %}", "{{ film.get_absolute_url }}", "{% if film.save %}{% endif %}"],
)
def test_a_slip_in_a_template_fails(source):
    with pytest.raises(UndefinedError):
        engines["jinja2"].from_string(source).render({"film": Film(pk=1)})


@pytest.mark.parametrize("name", ["500.html", "503.html"])
def test_an_error_page_needs_no_request_or_database(name):
    assert "Go to the front page" in render_to_string(name, {"message": "Away."})


def test_templates_are_compiled_where_they_cannot_be_kept(settings, tmp_path):
    (tmp_path / "cache").write_text("in the way")
    settings.DATA_DIR = tmp_path
    made = environment(loader=engines["jinja2"].env.loader, autoescape=True)
    assert "Something broke" in made.get_template("500.html").render()


def test_a_page_links_one_stylesheet_that_browsers_keep(client, db):
    [sheet] = re.findall(r'rel="stylesheet" href="([^"]+)"', client.get(reverse("account_login")).text)
    reply = client.get(sheet)
    assert (reply["Content-Type"], reply["Cache-Control"]) == ("text/css; charset=utf-8", "max-age=2592000, public")
    assert (settings.PACKAGE_DIR / "static/css/social.css").read_text() in reply.text


def test_a_page_of_allauths_own_stands_in_the_layout(client, db):
    page = client.get(reverse("account_reset_password_from_key_done")).text
    assert page.count("<html") == page.count('class="masthead"') == 1
    assert re.search(r'<main id="main" class="narrow stock">.*<h1>', page, re.DOTALL)
