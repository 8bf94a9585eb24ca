import signal
from contextlib import suppress

import redis

from tests.faults.conftest import embedded_only, servers_only
from tests.servers import wait_until


def goes_on(club):
    """Pages, signing in, the API and the work behind them."""
    browser, page = club.sign_in("bob")
    assert (page.status_code, "/login/" in page.url) == (200, False)
    assert browser.get(f"/films/{club.rate()}/").status_code == 200
    club.recovers()


@servers_only
def test_redis_is_flushed(club):
    club.set_trap("refresh.computed")
    club.rate()
    club.trapped_worker()
    club.rate()  # whose messages wait in Redis
    redis.Redis(port=club.redis.port, host="127.0.0.1").flushall()
    club.clear_traps()
    club.recovers()


@servers_only
def test_redis_hangs(club):
    club.redis.process.send_signal(signal.SIGSTOP)
    try:
        goes_on(club)
    finally:
        club.redis.process.send_signal(signal.SIGCONT)


@servers_only
def test_redis_stops_and_guessing_passwords_is_still_limited(club):
    club.redis.kill()
    try:
        goes_on(club)
        for _ in range(5):
            club.sign_in("cat", "a guess")
        assert "Too many failed" in club.sign_in("cat")[1].text
    finally:
        club.redis.start()
    client = redis.Redis(port=club.redis.port, host="127.0.0.1")
    wait_until(lambda: client.info()["blocked_clients"], seconds=60)  # workers wait for messages again


@embedded_only
def test_the_brokers_file_is_damaged_or_deleted(club):
    def write_over(file):
        with file.open("r+b") as opened:
            opened.write(b"damage" * (file.stat().st_size // 6))

    broker = club.data / "broker.sqlite3"
    for harm in (write_over, lambda file: file.unlink()):
        for file in club.data.glob("broker.sqlite3*"):
            with suppress(FileNotFoundError):  # the site may be mending it already
                harm(file)
        club.rate()
        club.recovers()
        wait_until(lambda: broker.exists() and broker.read_bytes().startswith(b"SQLite"))


@servers_only
def test_postgresql_is_restarted_during_a_job(club):
    browser, _ = club.sign_in("bob")
    processes = club.processes().keys()
    club.set_trap("refresh.computed")
    film = club.rate()
    club.trapped_worker()
    club.postgresql.stop()
    try:
        club.clear_traps()
        page, part = browser.get("/"), browser.get("/", headers={"HX-Request": "true"})
        assert (page.status_code, part.status_code, page.headers["Retry-After"]) == (503, 503, "5")
        assert part.text.startswith("The site cannot reach its database")
        assert f"<p>{part.text}</p>" in page.text
        assert club.bob.send("PUT", f"/api/v1/ratings/{film}/", {"stars": 1}) == (
            503,
            b'{"detail": "%s"}' % part.content,
        )
    finally:
        club.postgresql.start()
    beats = dict(club.query("SELECT role, at FROM jobs_heartbeat"))
    club.rate()
    club.recovers()
    assert browser.get("/").status_code == 200
    wait_until(
        lambda: all(at > beats[role] for role, at in club.query("SELECT role, at FROM jobs_heartbeat")), pause=0.2
    )
    assert club.processes().keys() == processes
