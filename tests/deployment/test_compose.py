"""The compose file. One stack serves every check, and the one that breaks it comes last."""

import html
import http.client
import json
import re
import shutil
import ssl
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import parse_qsl, urlencode, urlsplit

import psycopg
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.club import PASSWORD
from tests.conftest import require
from tests.deployment.stack import HOST, ROOT, SECRETS, Stack, read_compose
from tests.live.conftest import ABORTED, QUIET
from tests.live.test_browser import press
from tests.provider import Provider
from tests.servers import wait_until

CSRF = "c" * 32
PROGRAMS = {"initdb": "postgresql", "redis-server": "redis-server", "nginx": "nginx-light", "openssl": "openssl"}


@pytest.fixture(scope="module")
def stack():
    if sys.platform != "linux":
        pytest.skip("Needs Linux, where clients can have loopback addresses of their own.")
    for program, package in PROGRAMS.items():
        require(program, package)
    with tempfile.TemporaryDirectory(prefix="filmtrust-compose-") as folder:
        stack = Stack(folder)
        try:
            stack.up()
            stack.setup_link = stack.run("web", "filmtrust", "setup_link").stdout.strip()
            admin = {"username": "host", "password": PASSWORD}
            assert send(stack, urlsplit(stack.setup_link).path, form=admin).status == 302
            stack.token = stack.run("web", "filmtrust", "api_token", "host").stdout.strip()
            yield stack
        finally:
            print(stack.log())
            stack.down()


def send(stack, path, *, via="https", client="127.0.0.1", form=None, put=None, headers=()):
    address = {"host": "127.0.0.1", "port": stack.ports[via], "source_address": (client, 0), "timeout": 60}
    sent = {"Host": urlsplit(stack.url).netloc} if via != "8000" else {}
    method, body = "GET", None
    if form:
        method, body = "POST", urlencode(form | {"csrfmiddlewaretoken": CSRF})
        sent |= {"Content-Type": "application/x-www-form-urlencoded", "Cookie": f"csrftoken={CSRF}"}
        sent |= {"Origin": stack.url}
    elif put:
        method, body, sent["Content-Type"] = "PUT", json.dumps(put), "application/json"
    if path.startswith("/api/"):
        sent["Authorization"] = f"Bearer {stack.token}"
    tls = {} if via == "8000" else {"context": ssl._create_unverified_context()}
    with closing((http.client.HTTPSConnection if tls else http.client.HTTPConnection)(**address, **tls)) as server:
        server.request(method, path, body, sent | dict(headers))
        response = server.getresponse()
        response.text = response.read().decode()
    return response


def sql(stack, statement):
    with psycopg.connect(stack.variable("DATABASE_URL"), autocommit=True) as database:
        database.execute(statement)


def test_no_secret_has_a_default_and_only_loopback_is_published():
    example = dict(re.findall(r"^(\w+)=(.*)", (ROOT / ".env.example").read_text(), re.MULTILINE))
    assert example == dict.fromkeys(["FILMTRUST_SITE_URL", *SECRETS], "")
    filled = dict.fromkeys(example, "given")
    for name in example:
        with pytest.raises(AssertionError, match=r"Copy \.env\.example"):
            read_compose(filled | {name: ""})
    services = read_compose(filled)["services"].values()
    assert [port for service in services for port in service.get("ports", [])] == ["127.0.0.1:8000:8000"]
    assert all(service["restart"] == "unless-stopped" and service["healthcheck"]["test"] for service in services)


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="Needs docker-compose, version 2 or newer.")
def test_compose_itself_accepts_the_file_only_once_the_secrets_are_filled_in(tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    example = (ROOT / ".env.example").read_text()
    for text, is_accepted in ((example, False), (example.replace("=\n", "=given\n"), True)):
        (tmp_path / ".env").write_text(text)
        result = subprocess.run(["docker-compose", "config", "--quiet"], cwd=tmp_path, capture_output=True, text=True)
        assert (result.returncode == 0, "Copy .env.example" not in result.stderr) == (is_accepted, is_accepted)


def test_the_stack(stack, subtests):
    """One test, so that a parallel run starts one stack."""
    for check in CHECKS:
        with subtests.test(check.__name__):
            check(stack)


def parts_that_start_together_all_come_up(stack):
    assert [name for name, process in stack.processes.items() if process.poll() is not None] == []
    assert "Traceback" not in stack.log()
    assert "filmtrust setup_link" in stack.log("web")


def a_member_signs_in_and_rates_in_a_browser(stack):
    problems = []
    with sync_playwright() as playwright:
        arguments = [*QUIET, "--no-proxy-server", f"--host-resolver-rules=MAP {HOST} 127.0.0.1"]
        browser = playwright.chromium.launch(executable_path=require("chromium", "chromium"), args=arguments)
        expect.set_options(timeout=20_000)
        page = browser.new_page(base_url=stack.url, ignore_https_errors=True)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.goto("/welcome/")
        page.locator("[name=login]").fill("host")
        page.locator("[name=password]").fill(PASSWORD)
        page.get_by_role("button", name="Sign in", exact=True).click()
        press(page, "Rate Parasite", "5 stars")
        page.goto("/invitations/")
        page.get_by_role("button", name="Make a link").click()
        assert page.locator(".invitation input[readonly]").input_value().startswith(f"{stack.url}/join/")
        for path in ("/admin/", "/admin/accounts/member/", "/api/v1/docs/"):
            assert "default-src 'none'" in page.goto(path).headers["content-security-policy"]
        expect(page.get_by_text("FilmTrust API").first).to_be_visible()
        assert {cookie["secure"] for cookie in page.context.cookies()} == {True}
        browser.close()
    assert [problem for problem in problems if not problem.startswith(ABORTED)] == []
    assert len(json.loads(send(stack, "/api/v1/ratings/").text)["results"]) == 1
    wait_until(lambda: json.loads(send(stack, "/api/v1/recommendations/").text)["fresh"], seconds=60, pause=0.2)
    wait_until(lambda: any((stack.folder / "storage").glob("snapshots/*")), seconds=60)


def the_site_url_is_enough_whatever_the_proxy_passes(stack):
    sql(stack, "UPDATE accounts_member SET email = 'host@example.org'")
    for via in ("https", "bare"):
        page = send(stack, "/api/v1/films/", via=via)
        assert json.loads(page.text)["next"].startswith(f"{stack.url}/api/v1/films/")
        assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
        assert send(stack, "/accounts/password/reset/", via=via, form={"email": "host@example.org"}).status == 302
    mail = "".join(path.read_text() for path in (stack.folder / "mail").iterdir())
    assert re.findall(r"(http\S+)/accounts/password/reset/key/", mail) == [stack.url] * 2
    elsewhere = {"Origin": "https://elsewhere.example.org"}
    assert send(stack, "/accounts/login/", form={"login": "host"}, headers=elsewhere).status == 403
    plain = {"X-Forwarded-Proto": "http"}
    assert send(stack, "/films/", via="8000", headers=plain).headers["Location"] == f"{stack.url}/films/"
    assert send(stack, "/healthz", via="8000", headers=plain).status == 200


def feeds_and_a_sign_in_provider_go_by_the_sites_address(stack):
    sql(stack, "UPDATE core_site SET open_to_visitors = true; UPDATE accounts_member SET visibility = 'public'")
    links = re.findall(r"(?:<link>|href=\")([^<\"]+)", send(stack, "/people/host/rss/", via="bare").text)
    assert {link.startswith(f"{stack.url}/") for link in links} == {True}
    assert any("/films/" in link for link in links)

    signed_in = send(stack, "/accounts/login/", form={"login": "host", "password": PASSWORD})
    session = re.search(r"sessionid=\w+", str(signed_in.headers))[0]
    as_host = {"via": "bare", "headers": {"Cookie": f"csrftoken={CSRF}; {session}"}}
    with Provider() as provider:
        assert send(stack, "/admin/socialaccount/socialapp/add/", form=provider.form, **as_host).status == 302
        start = send(stack, "/accounts/oidc/work/login/", form={"process": "connect"}, **as_host)
        asked = dict(parse_qsl(urlsplit(html.unescape(re.search(r'url=([^"]+)"', start.text)[1])).query))
        assert asked["redirect_uri"] == f"{stack.url}/accounts/oidc/work/login/callback/"
        assert send(stack, provider.approve(asked).removeprefix(stack.url), **as_host).status == 302
    with psycopg.connect(stack.variable("DATABASE_URL")) as database:
        assert database.execute("SELECT uid FROM socialaccount_socialaccount").fetchall() == [("17",)]


def a_rate_limit_counts_the_client_whatever_it_claims(stack):
    def ask_for_a_reset(client, number):
        forged = {"X-Forwarded-For": f"198.51.100.{number}", "X_Forwarded_For": f"198.51.100.{number}"}
        form = {"email": f"nobody{number}@example.org"}
        return send(stack, "/accounts/password/reset/", client=client, form=form, headers=forged).status

    assert 429 in (ask_for_a_reset("127.0.0.2", number) for number in range(45))
    assert ask_for_a_reset("127.0.0.3", 99) == 302


def a_machine_that_does_not_fit_in_is_refused(stack):
    wrong = {
        "another secret key": {"FILMTRUST_SECRET_KEY": stack.variable("FILMTRUST_SECRET_KEY")[::-1]},
        "another folder": {"FILMTRUST_STORAGE_DIR": str(stack.folder / "unshared")},
        "password in DATABASE_URL": {"DATABASE_URL": stack.variable("DATABASE_URL").replace("@", "hunter2@")},
        "password in REDIS_URL": {"REDIS_URL": stack.variable("REDIS_URL").replace("@", "hunter2@")},
    }
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda variables: stack.run("worker", "filmtrust", "scheduler", **variables), wrong.values())
    for hint, result in zip(wrong, results, strict=True):
        assert (result.returncode, hint in result.stderr, result.stderr.count("\n")) == (1, True, 1), result.stderr
        assert "hunter2" not in result.stderr


def failures_are_logged_without_secrets(stack):
    sql(stack, "ALTER TABLE ratings_review ADD CONSTRAINT nothing_fits CHECK (false)")
    assert send(stack, "/api/v1/films/1/review/", put={"text": "for my eyes only"}).status == 500
    assert "CheckViolation: nothing_fits" in stack.log("web")
    stack.stop("redis")
    wait_until(lambda: "redis://" in stack.log("worker"), seconds=60)
    stack.stop("postgres")
    assert send(stack, "/join/one-time-token/?code=one-time-code").status >= 500
    assert "GET /join/<slug:token>/ gave 50" in stack.log("web")
    assert [name for name in stack.services if stack.is_healthy(name)] == []
    assert [stack.stop(name) for name in ("web", "worker", "worker-2", "scheduler")] == [0] * 4
    tokens = [stack.token, stack.setup_link.split("/")[-2], *(stack.env_file[name] for name in SECRETS)]
    secrets = [*tokens, PASSWORD, "one-time-", "my eyes", "Failing row"]
    assert [secret for secret in secrets if secret in stack.log()] == []


CHECKS = (
    parts_that_start_together_all_come_up,
    a_member_signs_in_and_rates_in_a_browser,
    the_site_url_is_enough_whatever_the_proxy_passes,
    feeds_and_a_sign_in_provider_go_by_the_sites_address,
    a_rate_limit_counts_the_client_whatever_it_claims,
    a_machine_that_does_not_fit_in_is_refused,
    failures_are_logged_without_secrets,
)
