import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

from tests.servers import wait_until

FILMS = range(1, 7)


def test_a_site_is_backed_up_and_restored_while_members_write(live):
    ratings = (f"{member} {film} {(member * film) % 5 + 1}\n" for member in range(6) for film in range(member, 9))
    (live.folder / "ratings").write_text("".join(ratings))
    (live.folder / "trust").write_text("5 0 1\n5 1 0.4\n1 2 0.8\n")
    live.run("load_dataset", "--ratings", "ratings", "--trust", "trust")
    api = live.serve().api("member-5")
    picks = api.when_fresh()
    assert picks
    live.run("backup", "quiet")

    acknowledged, stop = [], threading.Event()

    def write():
        for turn, film in enumerate(itertools.cycle(FILMS)):
            acknowledged.append(api.send("PUT", f"/api/v1/ratings/{film}/", {"stars": turn % 5 + 1})[0])
            if stop.wait(0.05):
                return

    with ThreadPoolExecutor() as pool:
        writer = pool.submit(write)
        try:
            wait_until(lambda: len(acknowledged) > len(FILMS))
            live.run("backup", "busy")
            live.run("restore", "busy")
        finally:
            stop.set()
        writer.result()
    assert set(acknowledged) <= {200, 201}
    assert all(api.call("GET", f"ratings/{film}/")["stars"] for film in FILMS)

    assert "The site as it was is in" in live.run("restore", "quiet").stderr
    assert api.when_fresh(seconds=0) == picks
    assert api.send("GET", "/api/v1/ratings/1/")[0] == 404
    api.call("PUT", f"ratings/{picks[0]['film']['id']}/", stars=1)
    assert picks[0]["film"] not in [pick["film"] for pick in api.when_fresh()]
    assert "Traceback" not in live.log
