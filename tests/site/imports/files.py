"""Made-up files, and importing one to its end."""

import io
import zipfile

from filmtrust.imports.exporting import history_of
from filmtrust.imports.services import start_import, undo
from tests.club import work

RATINGS = "Date,Name,Year,Letterboxd URI,Rating\n"
DIARY = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n"
REVIEWS = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Review,Tags,Watched Date\n"
FILMS = "Date,Name,Year,Letterboxd URI\n"
IMDB = "Const,Your Rating,Date Rated,Title,URL,Title Type,IMDb Rating,Runtime (mins),"
IMDB += "Year,Genres,Num Votes,Release Date,Directors\n"
LETTERBOXD = {
    "ratings.csv": RATINGS
    + "2021-03-04,Harbour Lights,2000,https://boxd.it/a,4.5\n"
    + "2019-01-02,The Salt Road,1995,https://boxd.it/b,2\n"
    + "2019-01-02,Broken Row,1995,https://boxd.it/c,eleven\n",
    "diary.csv": DIARY
    + "2015-06-08,Harbour Lights,2000,https://boxd.it/e1,3,,,2015-06-07\n"
    + '2021-03-04,Harbour Lights,2000,https://boxd.it/e2,4.5,Yes,"cinema, with Sam",2021-03-03\n',
    "reviews.csv": REVIEWS
    + '2021-03-04,Harbour Lights,2000,https://boxd.it/e2,4.5,Yes,"<i>Better</i> now.","cinema, with Sam",2021-03-03\n'
    + "2019-01-02,The Salt Road,1995,https://boxd.it/e3,2,,=Too dry.,,\n",
    "watched.csv": FILMS + "2018-01-01,Only Seen,1980,https://boxd.it/d\n",
    "watchlist.csv": FILMS + "2022-02-02,Still To See,2020,https://boxd.it/f\n",
    "lists/ports.csv": "Letterboxd list export v7\nDate,Name,Tags,URL,Description\n"
    + "2022-05-05,Ports,,https://boxd.it/l,By the sea\n\nPosition,Name,Year,URL,Description\n"
    + "1,The Salt Road,1995,https://boxd.it/b,Barely\n2,Harbour Lights,2000,https://boxd.it/a,\n",
}


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def rating_file(stars, day, title="Harbour Lights", year=2000):
    return f"{RATINGS}{day},{title},{year},https://boxd.it/a,{stars}\n"


def imported(member, content, preview=False, **choices):
    content = (
        zipped(content) if isinstance(content, dict) else content.encode() if isinstance(content, str) else content
    )
    return worked(start_import(member, content, preview=preview, **choices))


def worked(job):
    work()
    return type(job).objects.get(pk=job.pk)


def undone(job):
    undo(job)
    return worked(job)


def everything(member):
    member.refresh_from_db()
    return history_of(member)


def stars(member):
    return dict(member.ratings.values_list("film__title", "stars"))
