import os
import signal
import subprocess
from contextlib import contextmanager

import pytest

from tests.faults.club import diary
from tests.servers import POSTGRESQL_WANTED, wait_until


def kill_trapped_worker(club):
    os.kill(club.trapped_worker(), signal.SIGKILL)
    club.clear_traps()


@pytest.mark.parametrize("trap", ["refresh.computed", "build.saving", "step.computed", "pick.computed"])
def test_a_worker_is_killed_during_a_refresh_or_a_build(club, trap):
    [(before,)] = club.query("SELECT max(id) FROM recommendations_build")
    club.set_trap(trap)
    club.rate()
    kill_trapped_worker(club)
    club.recovers()
    assert club.query("SELECT min(build_id) FROM recommendations_outlook")[0][0] > before
    wait_until(club.has_no_stray_files)


def test_a_worker_is_killed_with_an_import_written_but_not_committed(club):
    club.set_trap("import.computed")
    started = club.upload(club.cat, diary("Killed", 30)).json()
    club.trapped_worker()
    club.set_trap("import.computed")
    (club.traps / "sprung").unlink()  # the file is read, and the next step writes it
    club.trapped_worker()
    club.set_trap("import.saving")
    (club.traps / "sprung").unlink()
    kill_trapped_worker(club)
    club.recovers()
    assert club.cat.call("GET", f"imports/{started['id']}/")["status"] == "done"
    entries = "SELECT title FROM ratings_viewing JOIN films_film f ON f.id = film_id WHERE title LIKE 'Killed %'"
    assert sorted(club.query(entries)) == sorted((f"Killed {n}",) for n in range(30))


@pytest.mark.parametrize("part", ["web worker", "web server"])
def test_the_web_server_is_killed(club, part):
    club.rate()
    club.pid_of("web worker")
    doomed = {pid for pid, title in club.processes().items() if "granian" in title} if part == "web server" else set()
    os.kill(victim := club.pid_of(part), signal.SIGKILL)
    wait_until(lambda: not {victim, *doomed} & club.processes().keys())
    wait_until(lambda: all(club.answers() for _ in range(10)))
    club.rate()
    club.recovers()


def test_the_scheduler_is_killed_and_beats_again(club):
    os.kill(club.pid_of("scheduler"), signal.SIGKILL)
    last_beat = club.query(beat := "SELECT at FROM jobs_heartbeat WHERE role = 'scheduler'")
    club.rate()
    club.recovers()
    wait_until(lambda: club.query(beat) > last_beat)


def test_everything_is_killed_at_once(club):
    club.set_trap("refresh.computed")
    club.rate()
    club.trapped_worker()
    club.rate()
    club.stop()
    club.clear_traps()
    if POSTGRESQL_WANTED:
        for server in (club.postgresql, club.redis):
            server.kill()
            server.start()
    wait_until(lambda: not club.processes())
    club.serve(club.port).recovers()


@contextmanager
def second_worker(club, queue):
    with subprocess.Popen([*club.command, "worker", queue], cwd=club.folder, env=club.environment) as worker:
        try:
            yield
        finally:
            worker.kill()


def test_a_worker_that_stalls_past_its_lease_overwrites_nothing(club):
    def anns_stars():
        return club.query("SELECT picks FROM recommendations_outlook ORDER BY member_id LIMIT 1")

    club.set_trap("refresh.computed")
    club.ann.call("PUT", "trust/bob/", level=5)  # so it is her picks that the worker is holding
    slow = club.trapped_worker()
    with club.database() as database:
        if not POSTGRESQL_WANTED:
            database.execute("BEGIN IMMEDIATE")  # or it might be stopped with SQLite's one lock in its hand
        os.kill(slow, signal.SIGSTOP)
    try:
        club.rate()
        with second_worker(club, "members"):
            club.recovers()
    finally:
        newer = anns_stars()
        club.clear_traps()
        os.kill(slow, signal.SIGCONT)
    club.cat.call("PUT", f"ratings/{next(club.films)}/", stars=1, private=True)
    club.cat.when_fresh()  # so the slow worker has finished with what it held
    assert anns_stars() == newer
    club.recovers()


def test_a_job_that_always_throws_holds_nothing_up_and_the_admin_sees_it(club):
    admin, _ = club.sign_in("ann")
    club.set_trap("import.throws")
    started = club.upload(club.cat, diary("Thrown", 1)).json()
    film = club.rate()
    wait_until(lambda: film in [pick["film"]["id"] for pick in club.ann.when_fresh("recommendations/?limit=100")])
    wait_until(lambda: "ZeroDivisionError" in admin.get("/admin/status/").text, pause=0.2)
    assert 5 <= club.log.count("The job import") <= 10
    club.clear_traps()
    admin.submit("/admin/status/", retry="unlisted")
    club.recovers()
    assert club.cat.call("GET", f"imports/{started['id']}/")["status"] == "done"
