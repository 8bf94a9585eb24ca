"""Gunicorn against granian, on the simulated community. It needs `pip install gunicorn`, and wrk."""

import re
import subprocess
import sys
from contextlib import suppress

from benchmarks.sites import loaded_site
from tests.live.site import Api
from tests.servers import free_port, wait_until

SERVERS = {
    "gunicorn": "gunicorn filmtrust.wsgi --bind 127.0.0.1:{} --workers 2 --threads 4 --preload --no-control-socket",
    "granian": "granian filmtrust.wsgi:application --interface wsgi --port {} --workers 2 --blocking-threads 4",
}


def answers(port):
    with suppress(OSError):
        return Api(port).send("GET", "/healthz")[0] == 200


def requests_per_second(port, path, token):
    load = ["wrk", "-t1", "-c8", "-d5s", "-H", f"Authorization: Bearer {token}", f"http://127.0.0.1:{port}{path}"]
    report = subprocess.check_output(load, text=True)
    assert "Non-2xx" not in report
    return float(re.search(r"Requests/sec:\s+([\d.]+)", report)[1])


def main():
    with loaded_site(None, "simulated") as (site, _):
        token = site.run("api_token", re.search(r"username: (\S+)", site.run("demo").stdout)[1]).stdout.strip()
        for name, line in SERVERS.items():
            port = free_port()
            command = [sys.executable, "-m", *line.format(port).split()]
            with subprocess.Popen(
                command, env=site.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            ) as server:
                try:
                    wait_until(lambda port=port: answers(port))
                    requests_per_second(port, "/api/v1/recommendations/", token)  # warms every worker
                    for path in ("/api/v1/me/", "/api/v1/recommendations/"):
                        print(f"{name} {path}: {requests_per_second(port, path, token):.0f} requests a second")
                finally:
                    server.terminate()


if __name__ == "__main__":
    main()
