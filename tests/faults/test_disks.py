import os
import time

import pytest

from tests.faults.conftest import embedded_only
from tests.faults.disks import filled
from tests.servers import wait_until


def snapshot_of(club):
    return max((club.data / "snapshots").iterdir(), key=lambda file: file.stat().st_mtime_ns)


def latest_build(club):
    return club.query("SELECT max(id) FROM recommendations_build")[0][0]


def test_the_disk_fills_under_a_snapshot_for_longer_than_the_quick_tries(club):
    folder, before = club.data / "snapshots", latest_build(club)
    with filled(folder, [club.pid_of("site worker")]):
        film = club.rate()
        if os.path.ismount(folder):
            wait_until(lambda: club.query("SELECT 1 FROM jobs_job WHERE attempts >= 5 AND lease IS NULL"), pause=0.1)
        wait_until(lambda: film in [pick["film"]["id"] for pick in club.ann.when_fresh("recommendations/?limit=100")])
        assert latest_build(club) == before
    club.recovers()
    assert latest_build(club) > before
    wait_until(club.has_no_stray_files)


@embedded_only
def test_on_a_full_disk_a_write_is_refused_clearly_or_else_kept(club):
    film = club.rate()
    club.recovers()
    club.query("PRAGMA wal_checkpoint(TRUNCATE)")  # or the log would have room to spare
    with filled(club.data, list(club.processes())):
        for stars in [0.5, 1] * 50:
            status, reply = club.bob.send("PUT", f"/api/v1/ratings/{film}/", {"stars": stars})
            if status != 200:
                break
            club.acknowledged[film] = stars
        assert (status, b"disk is full" in reply) == (503, True)
        assert club.bob.call("GET", f"ratings/{film}/")["stars"] == club.acknowledged[film]
        time.sleep(1)  # for each worker to meet it too
    club.rate()
    club.recovers()
    assert club.query("PRAGMA integrity_check") == [("ok",)]


def flip_a_byte(file):
    with file.open("r+b") as opened:
        opened.seek(middle := file.stat().st_size // 2)
        byte = opened.read(1)[0]
        opened.seek(middle)
        opened.write(bytes([byte ^ 0xFF]))


@pytest.mark.parametrize(
    "harm", [flip_a_byte, lambda file: os.truncate(file, 100), os.unlink], ids=["flip", "cut", "gone"]
)
def test_a_damaged_snapshot_is_built_again(club, harm):
    club.recovers()
    path = f"predictions/?film={next(iter(club.acknowledged))}"
    before, build, processes = club.ann.when_fresh(path), latest_build(club), club.processes().keys()
    harm(snapshot_of(club))
    club.ann.call("GET", path)
    club.recovers()
    assert latest_build(club) > build
    assert club.ann.when_fresh(path) == before
    assert club.processes().keys() == processes
