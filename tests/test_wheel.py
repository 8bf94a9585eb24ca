import re
import subprocess
import sys
import zipfile

from tests.live.site import MANAGE, Api, LiveSite


def test_a_wheel_holds_everything_that_the_site_needs(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=MANAGE.parent, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    script = "import filmtrust.cli as cli; assert 'installed' in cli.__file__; cli.main()"
    with LiveSite(tmp_path, [sys.executable, "-c", script], PYTHONPATH=str(tmp_path / "installed")) as site:
        visitor = Api(site.serve().port)
        status, page = visitor.send("GET", site.setup_link.removeprefix(site.url))
        assets = re.findall(r'"(/static/[^"]+)"', page.decode())
        assert (status, len(assets) > 3) == (200, True)
        assert {visitor.send("GET", asset)[0] for asset in assets} == {200}
