"""Requests as the web server hands them over. The addresses in them are only text: nothing is sent anywhere."""

from ipaddress import ip_network

import pytest
from django.core.handlers.wsgi import WSGIRequest
from django.core.signals import request_finished, request_started
from django.db import close_old_connections
from django.templatetags.static import static
from django.test import RequestFactory

from filmtrust import environment
from filmtrust.core.proxy import undo_proxy
from filmtrust.pages.signin.providers import CheckedClient
from filmtrust.wsgi import application

HTTPS, HTTP = "https://films.example.org", "http://films.example.org"
CLIENT, FORGED, PUBLIC = "198.51.100.1", "198.51.100.66", "8.8.8.8"


def undone(settings, site_url, **environ):
    settings.SITE_URL, settings.IS_PUBLIC = site_url, environment.is_public(site_url)
    environ |= {"wsgi.url_scheme": "http"}
    undo_proxy(environ)
    return environ


@pytest.mark.parametrize(
    ("site_url", "proxies", "peer", "header", "client"),
    [
        (HTTPS, "", "127.0.0.1", f"{FORGED}, {CLIENT}", CLIENT),
        (HTTPS, "", "::ffff:172.18.0.1", f"{FORGED},{CLIENT}:4711", CLIENT),
        (HTTPS, "", "10.0.0.2", f"{FORGED}, 10.0.0.9", "10.0.0.9"),  # a member on the proxy's own network
        (HTTPS, "", "10.0.0.2", f"{FORGED}, unknown", "10.0.0.2"),
        (HTTPS, "", "10.0.0.2", "[2001:db8:1:2:3::4]:80", "2001:db8:1:2::"),
        (HTTPS, "", PUBLIC, FORGED, PUBLIC),  # round the proxy
        (HTTPS, PUBLIC, PUBLIC, f"{FORGED}, {CLIENT}", CLIENT),
        (HTTPS, "192.0.2.0/24", "127.0.0.1", f"{FORGED}, {CLIENT}, 192.0.2.7", CLIENT),  # two proxies
        (HTTPS, "192.0.2.0/24", "127.0.0.1", f"{FORGED}, 192.0.2.7, {CLIENT}", CLIENT),  # round the outer one
        (HTTP, "", "127.0.0.1", f"{FORGED}, {CLIENT}", CLIENT),
        (HTTP, "", "192.168.1.5", FORGED, "192.168.1.5"),
        (HTTP, "172.16.0.0/12", "172.18.0.1", f"{FORGED}, {CLIENT}", CLIENT),
        ("", "", "127.0.0.1", FORGED, "127.0.0.1"),
    ],
)
def test_the_client_is_the_first_address_that_is_not_a_proxy(settings, site_url, proxies, peer, header, client):
    settings.PROXIES = list(map(ip_network, proxies.split()))
    environ = undone(settings, site_url, REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=header)
    assert (environ["REMOTE_ADDR"], "HTTP_X_FORWARDED_FOR" in environ) == (client, False)


@pytest.mark.parametrize("host", ["127.0.0.1:8000", "[::1]:8000", "web:8000", "a.b.internal", "Films.example.org:443"])
def test_what_a_proxy_calls_the_web_server_becomes_the_sites_name(settings, host):
    assert undone(settings, HTTPS, HTTP_HOST=host)["HTTP_HOST"] == "films.example.org"


def test_a_sign_in_provider_is_told_the_sites_address(settings):
    settings.ALLOWED_HOSTS = ["films.example.org"]
    request = WSGIRequest(undone(settings, HTTPS, **RequestFactory().get("/", HTTP_HOST="web:8000").environ))
    assert CheckedClient(request, "club").get_callback_url(request, None).startswith(f"{HTTPS}/accounts/oidc/club/")


def test_another_public_name_is_left_for_django_to_refuse(settings):
    assert undone(settings, HTTPS, HTTP_HOST="other.example.org")["HTTP_HOST"] == "other.example.org"


@pytest.mark.parametrize(("hops", "scheme"), [(CLIENT, "http"), (f"{CLIENT}, 192.0.2.7", "https")])
def test_plain_http_between_two_proxies_is_not_redirected(settings, hops, scheme):
    assert (
        undone(settings, HTTPS, HTTP_X_FORWARDED_PROTO="http", HTTP_X_FORWARDED_FOR=hops)["wsgi.url_scheme"] == scheme
    )


@pytest.fixture
def answer(db):
    def answer(path, **environ):
        started = []
        request = RequestFactory().get(path, HTTP_HOST="localhost")
        b"".join(application(request.environ | environ, lambda *reply: started.extend(reply)))
        return int(started[0][:3]), dict(started[1])

    for signal in (request_started, request_finished):  # as the test client does
        signal.disconnect(close_old_connections)
    yield answer
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.parametrize("parameter", ["charset=hex", "charset=utf-16", "charset*=hex''%41", "name*=nonsense''%41"])
def test_a_charset_in_the_content_type_is_ignored(answer, parameter):
    assert answer("/accounts/login/?next=%2Fa", CONTENT_TYPE=f"text/plain; {parameter}")[0] == 200


@pytest.mark.parametrize("path", ["/", "/admin/", "/api/v1/me/", "/api/v1/docs/", "/healthz", "/nowhere", "logo.svg"])
def test_every_kind_of_response_has_the_security_headers(answer, path):
    headers = answer(path if path.startswith("/") else static(path))[1]
    policy = headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert {word for directive in policy.split(";") for word in directive.split()[1:]} <= {"'none'", "'self'", "data:"}
    assert {"X-Frame-Options", "X-Content-Type-Options", "Referrer-Policy", "Permissions-Policy"} <= set(headers)


def test_a_failing_error_page_is_not_left_to_the_web_server_to_log(answer, monkeypatch):
    monkeypatch.setattr("filmtrust.wsgi._django", lambda *_: 1 / 0)
    assert answer("/")[0] == 500
