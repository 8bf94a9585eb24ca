"""Each reader, with its samples, and the way from it into the database.

`read` gives a result or raises the product's refusal. `follow` takes an input that was read as far as a user would.
"""

import io
import math
import re
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import cache, partial
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryDirectory
from typing import NamedTuple
from zlib import crc32

import msgspec
from django.core.management import call_command
from django.urls import reverse

from filmtrust.catalogue.loading import load_catalogue
from filmtrust.catalogue.sources import open_catalogue
from filmtrust.community.datasets import load_dataset
from filmtrust.imports import services
from filmtrust.imports.exporting import export_archive
from filmtrust.imports.history import History
from filmtrust.imports.readers import read_history
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import run_next
from filmtrust.ratings import markup
from filmtrust.ratings.models import LONGEST_REVIEW
from recommender import MODELS, Dataset, create_model, load_model
from recommender.anonymity import pseudonymise
from recommender.anonymity.folder import check_folder
from recommender.files import read_pairs, read_ratings, read_trust
from tests.club import new_member, signed_in
from tests.fuzzing import replies, samples
from tests.recommender.communities import community, dataset

TAGS = "p|br|hr|em|strong|s|code|a|h[3-6]|ul|ol|li|blockquote|label|input|span"


class Target(NamedTuple):
    samples: Callable[[], list[dict[str, bytes]]]
    read: Callable[[Path], object]
    follow: Callable[[Path], object] | None = None


def _only(folder):
    return next(path for path in folder.rglob("*") if path.is_file())


def _command(*arguments):
    with redirect_stderr(io.StringIO()):
        call_command(*map(str, arguments), stdout=(output := io.StringIO()))
    return output.getvalue()


def _read_upload(folder):
    file = _only(folder)
    history = read_history(file.read_bytes(), name=file.name)
    assert msgspec.json.decode(msgspec.json.encode(history), type=History) == history
    low, high = history.scale
    assert all(low <= record.rating.score <= high for record in history.records if record.rating)


def _import(folder):
    """Runs the job. The command, the pages, the export and undoing are slow, so they get one input in ten."""
    member, file = new_member("ann"), _only(folder)
    if crc32(content := file.read_bytes()) % 10:
        services.start_import(member, content, file.name, preview=False)
    else:
        _command("import_history", file, "--member", "ann", "--share", "everything", "--json")
        job, browser = member.imports.get(), signed_in(member)
        pages = [reverse(name, args=["ann"]) for name in ("diary", "reviews", "lists", "statistics")]
        pages += [one.get_absolute_url() for one in (job, member, *member.filmlists.filter(is_watchlist=False)[:1])]
        for page in pages:
            assert browser.get(page).status_code == 200, page
        export_archive(member)
        services.undo(job)
    while run_next(Job.objects.filter(kind=Kind.IMPORT)):
        pass


def _catalogue_in(folder):
    return next(folder.glob("*.zip"), folder)


def _read_catalogue(folder):
    return list(open_catalogue(_catalogue_in(folder), lambda *_: None).films())


def _load_catalogue(folder):
    load_catalogue(str(_catalogue_in(folder)), background=True)


def _read_research(folder):
    read_pairs(folder / "trust")
    return Dataset.from_rows(read_ratings(folder / "ratings"), read_trust(folder / "trust"))


def _use_research(folder):
    files = ["--ratings", folder / "ratings", "--trust", folder / "trust"]
    assert not re.search(r",-?(?:nan|inf)(?:,[^,]*)?$", _command("predict", *files, "--pairs", folder / "trust"), re.M)
    _command("recommend", *files, "--model", "trustwalker")
    load_dataset(data := _read_research(folder), rescale=data.scale.low < data.scale.high)


def _exports():
    ratings, _ = community(3, members=20, films=12)
    with TemporaryDirectory() as folder:
        pseudonymise(dataset(ratings, [])).write(folder)
        files = {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}
    return [files, {"datasheet.json": files["datasheet.json"]}]


def _models():
    data, saved = dataset(*community(3, members=8, films=6)), []
    with NamedTemporaryFile() as file:
        for name in MODELS:
            create_model(name).fit(data).save(file.name)
            saved.append({"model": Path(file.name).read_bytes()})
    return saved


def _use_model(folder):
    model = load_model(_only(folder))
    assert not any(map(math.isinf, model.predict([0, 1, 2, "new"], [0, 1, "new", 2]).ratings))
    return model.recommend()


def _render(folder):
    text = _only(folder).read_bytes().decode(errors="ignore")[:LONGEST_REVIEW]
    html = markup.to_html(text)
    assert not re.search(rf"<(?!/?(?:{TAGS})\b)|<a href=\"(?!(?i:https?://|mailto:)|/|\")|\0", html), "unsafe HTML"
    return markup.to_plain_line(text)


def _each(files):
    return [{name: content} for name, content in files.items()]


TARGETS = {name: Target(partial(_each, files), _read_upload, _import) for name, files in samples.UPLOADS.items()} | {
    "Catalogues": Target(lambda: samples.CATALOGUES, _read_catalogue, _load_catalogue),
    "Research files": Target(lambda: samples.RESEARCH, _read_research, _use_research),
    "Export folders": Target(cache(_exports), check_folder),
    "Saved models": Target(cache(_models), _use_model),
    "Wikidata": Target(
        lambda: [replies.WIKIDATA], partial(replies.ask, "wikidata"), partial(replies.store, "wikidata")
    ),
    "TMDB": Target(lambda: [replies.TMDB], partial(replies.ask, "tmdb"), partial(replies.store, "tmdb")),
    "Review markup": Target(lambda: [{"review": text} for text in samples.MARKUP], _render),
}
