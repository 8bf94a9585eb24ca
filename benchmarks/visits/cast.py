"""Who visits, and what they look at. A scene holds a value for each parameter of a route, and for each of a query."""

import csv
import io
import json

from django.conf import settings
from django.db.models import Count
from django.test import Client
from django.utils import timezone

from filmtrust.accounts.models import Member
from filmtrust.films.models import Film
from filmtrust.imports.services import start_import
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.runner import finish
from filmtrust.nights.models import Night
from filmtrust.nights.services import create_night, redraw
from filmtrust.ratings.diary.services import Log, log_viewing
from filmtrust.ratings.lists.services import add_to_list, add_to_watchlist, create_list
from filmtrust.ratings.models import ListItem, Rating
from filmtrust.ratings.services import write_review
from filmtrust.recommendations.models import Build
from filmtrust.recommendations.services import hurry_outlook
from filmtrust.social.reports import report
from filmtrust.social.services import add_comment
from filmtrust.trust.models import Link
from filmtrust.trust.visibility import may_see

MARK = "For the benchmark"
TEXT = "A *made-up* line or two, as long as most are. ||It ends well.||"


class Cast:
    """Members with a friend to look at, and films with a rating, each from the fewest ratings to the most."""

    def __init__(self):
        path = settings.DATA_DIR.parent / "cast.json"
        if not path.exists():
            path.write_text(json.dumps(_ranking()))
        self.members, self.films = json.loads(path.read_text())
        self._places = {member: place for place, member in enumerate(self.members)}

    def median(self, number):
        """The nth nearest to the median member, with the nth nearest to the median film."""
        return self.scene(_from_the_middle(self.members, number), _from_the_middle(self.films, number))

    def heaviest(self):
        return self.scene(self.members[-1], self.films[-1], heavy=True)

    def scene(self, pk, film_id, heavy=False):
        """Gives the member any kind of record that they lack, as a data set has only ratings and links."""
        member, film = Member.objects.get(pk=pk), Film.objects.get(pk=film_id)
        followed = Link.objects.filter(truster=member, following=True).values("trusted")
        friends = sorted(Member.objects.filter(may_see(member), pk__in=followed), key=self._place)
        friend = friends[-1 if heavy else len(friends) // 2]
        mine, job = _records_of(member, film), _import_of(member)
        return mine | {
            "member": member,
            "session": session_of(member),
            "friend": friend.username,
            "film_id": film.pk,
            "mine": mine,
            "theirs": _records_of(friend, film),
            "listed": ListItem.objects.filter(film_list=mine["list_id"]).first().film_id,
            "reviewed": _own_review(member, film).film_id,
            "viewing_id": _viewing_of(member, film).pk,
            "night_id": _night_of(member, friends).pk,
            "import_id": job.pk,
            "item_id": job.items.values_list("pk", flat=True).first(),
            "report_id": (member.reports.first() or report(member, friend, reason="spam")).pk,
            "year": timezone.now().year - 1,
            "title": film.title,
            "prefix": film.title[:2],
            "slip": _with_a_slip(film.title),
            "director": next(iter(film.directors), "Nobody"),
            "name": str(friend),
            "films": self.films[-20:],
        }

    def _place(self, member):
        return self._places.get(member.pk, 0), member.pk


def session_of(member):
    client = Client()
    client.force_login(member)
    return client.cookies[settings.SESSION_COOKIE_NAME].value


def catch_up(members):
    """Brings their picks and shortlists up to date, and films' tallies, if the site has a build."""
    if Build.objects.exists():
        finish(Job.objects.filter(kind=Kind.SCREEN))
        for member in members:
            hurry_outlook(member)
        finish(Job.objects.filter(kind=Kind.REFRESH, subject__in=[member.pk for member in members]))
        nights = list(Night.objects.filter(host__in=members, name=MARK))
        for night in nights:
            redraw(night)
        finish(Job.objects.filter(kind=Kind.SHORTLIST, subject__in=[night.pk for night in nights]))


def _records_of(member, film):
    """Their most discussed review, their longest list, and a comment on the review."""
    reviews = member.reviews.pooled().annotate(count=Count("comments")).order_by("-count", "pk")
    if not reviews.exists():
        log_viewing(member, _rated(member, 1, film)[0], Log(timezone.localdate(), review=TEXT))
    lists = member.filmlists.named().pooled().annotate(count=Count("items")).order_by("-count", "pk")
    if not lists.exists():
        film_list = create_list(member, name=MARK)
        for rated in _rated(member, 20, film):
            add_to_list(member, film_list, rated)
    review = reviews.first()
    comment = review.comments.visible_to(member).first() or add_comment(member, review, TEXT)
    return {"username": member.username, "review_id": review.pk, "list_id": lists.first().pk, "comment_id": comment.pk}


def _own_review(member, film):
    """One that belongs to no viewing."""
    return member.reviews.filter(viewing=None).first() or write_review(member, _rated(member, 1, film)[0], text=TEXT)


def _ranking():
    def by_count(ratings, field):
        return [pk for pk, _ in ratings.values_list(field).annotate(count=Count("*")).order_by("count", field)]

    links = Link.objects.filter(following=True, trusted__visibility="members", truster__visibility="members")
    sociable = set(links.values_list("truster", flat=True).distinct())
    return [pk for pk in by_count(Rating.objects, "member") if pk in sociable], by_count(Rating.objects, "film")


def _from_the_middle(ranked, number):
    return ranked[(len(ranked) // 2 + (number + 1) // 2 * (-1) ** number) % len(ranked)]


def _with_a_slip(title):
    at = max(len(title) // 2 - 1, 0)
    return title[:at] + title[at : at + 2][::-1] + title[at + 2 :]


def _rated(member, most, otherwise):
    return [rating.film for rating in member.ratings.select_related("film").order_by("pk")[:most]] or [otherwise]


def _viewing_of(member, film):
    if not member.filmlists.filter(is_watchlist=True).exists():
        for wanted in Film.objects.exclude(pk__in=member.ratings.values("film")).order_by("pk")[:10]:
            add_to_watchlist(member, wanted)
    return member.viewings.last() or log_viewing(member, _rated(member, 1, film)[0], Log(timezone.localdate()))


def _night_of(member, friends):
    if not (night := Night.objects.filter(host=member, name=MARK).first()):
        night = create_night(member, name=MARK, invitees=friends[-4:])
        night.guests.update(reply="going")
    return night


def ratings_file(member, most):
    """As Letterboxd exports them."""
    file = io.StringIO()
    rows = member.ratings.order_by("pk").values_list("film__title", "film__year", "stars")[:most]
    header = ["Date", "Name", "Year", "Letterboxd URI", "Rating"]
    csv.writer(file).writerows([header, *(["2024-05-06", title, year, "", stars] for title, year, stars in rows)])
    return file.getvalue().encode()


def _import_of(member):
    """One that waits in its preview."""
    job = member.imports.filter(name="benchmark.csv").first()
    job = job or start_import(member, ratings_file(member, 2000), "benchmark.csv")
    finish(Job.objects.filter(kind=Kind.IMPORT, subject=job.pk))
    return job
