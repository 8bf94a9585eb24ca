import os
import re
import signal
import socket

import pytest

from tests.servers import wait_until


@pytest.mark.parametrize("how", ["ctrl-c", "terminate", "kill"])
def test_every_process_stops_with_it(live, how):
    (live.folder / "ratings").write_text("a 1 5\n")
    live.serve()
    expected = ("granian filmtrust", "celeryd: members", "celeryd: site", "celery beat")
    wait_until(lambda: all(title in str(live.processes()) for title in expected))
    live.run("load_dataset", "--ratings", "ratings")
    api = live.api("member-a")
    api.call("PUT", "ratings/1/", stars=3)
    api.when_fresh()  # so a worker is past its start-up
    if how == "ctrl-c":
        os.killpg(live.process.pid, signal.SIGINT)
    else:
        getattr(live.process, how)()
    assert live.process.wait(15) == (-signal.SIGKILL if how == "kill" else 0)
    wait_until(lambda: not live.processes(), seconds=15)
    assert not re.search("Traceback|shutdown", live.log)


def test_a_port_in_use_gets_one_clear_line(live):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = live.run("serve", "--port", taken.getsockname()[1], check=False)
    assert result.returncode == 1
    assert re.fullmatch(r".*Port \d+ is already in use.*--port.*\n", result.stderr)


def test_the_worker_refreshes_a_data_sets_members_even_after_it_is_killed(live):
    (live.folder / "ratings").write_text("a 1 5\nb 1 1\nme 2 3\n")
    (live.folder / "trust").write_text("me a 1\nme b 1\n")
    live.serve().run("load_dataset", "--ratings", "ratings", "--trust", "trust")
    api = live.api("member-me")
    [pick] = api.call("GET", "recommendations/")["results"]
    assert (pick["network"], pick["reasons"]) == (3, ["member-a gave it 5★ and member-b 1★."])

    [worker] = wait_until(lambda: [pid for pid, title in live.processes().items() if "celeryd: members" in title])
    os.kill(worker, signal.SIGKILL)
    api.call("PUT", "trust/member-a/", level=10)
    assert api.when_fresh()[0]["network"] == 3.5

    live.api("member-b").call("PUT", f"ratings/{pick['film']['id']}/", stars=5)
    wait_until(lambda: api.when_fresh()[0]["network"] == 5)


def test_demo_works_with_nothing_being_served(live):
    username, password = re.findall(r"  \w+: (\S+)", live.run("demo").stdout)
    assert len(password) >= 12
    reply = live.serve().api(username).call("GET", "recommendations/")
    assert (reply["fresh"], len(reply["results"])) == (True, 20)
    live.run("demo", "--remove")
    assert "no member named" in live.run("api_token", username, check=False).stderr


def test_a_second_site_does_not_share_the_port(live):
    assert "already in use" in live.serve().run("serve", "--port", live.port, check=False).stderr
