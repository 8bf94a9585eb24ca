"""Sets a site up, opens it, and lets the fakes in."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from itertools import product

import numpy as np
from django.db import connection, transaction
from django.db.models import Avg, Count
from django.utils import timezone

from benchmarks.attacks import attack
from benchmarks.opening import readings
from benchmarks.opening.fakes import DirectFake, ServedFake
from filmtrust.accounts.models import Member
from filmtrust.accounts.services import invite
from filmtrust.community.datasets import load_dataset
from filmtrust.community.membership import admit
from filmtrust.core.models import Site
from filmtrust.films.models import Film
from filmtrust.films.services import add_film
from filmtrust.jobs.models import Job, Kind
from filmtrust.jobs.services import enqueue
from filmtrust.ratings.averages import film_averages
from filmtrust.ratings.models import Rating
from filmtrust.ratings.services import rate, write_review
from filmtrust.recommendations.vouching import record_vouching
from filmtrust.screening.models import Suspect
from filmtrust.social.services import like
from filmtrust.status.models import Measurement
from filmtrust.trust.services import follow
from recommender.arrays import row_numbers

READERS = 12
"""Of members with friends, and as many without."""


@contextmanager
def unannounced():
    """One transaction, which rings for no worker."""
    with transaction.atomic():
        yield
        connection.run_on_commit.clear()


class Club:
    def __init__(self, site, data, is_small):
        """A small club's members are invited, and type their ratings in."""
        self.site, self.data = site, data
        admin = Member.objects.create(username="admin", is_staff=True, is_superuser=True)
        with unannounced():
            self.films = self._typed(admin) if is_small else self._loaded()
        self.real = list(Member.objects.exclude(pk=admin.pk).annotate(fans=Count("links_in")).order_by("-fans", "pk"))
        for member in self.real[: 3 if is_small else 5]:
            follow(admin, member)
        Member.objects.filter(pk__in=[member.pk for member in self.real[-3:]]).update(visibility="public")
        Site.objects.filter(pk=Site.current().pk).update(open_to_join=True, open_to_visitors=True)
        readings.rebuild()

    def _loaded(self):
        load_dataset(self.data)
        return {film.source_key: film for film in Film.objects.exclude(source_key=None)}

    def _typed(self, admin):
        films = [add_film(Film(title=f"Item {key}")) for key in self.data.films.ids]
        members = [Member(username=f"m{key}") for key in self.data.members.ids]
        for member in members:
            admit(member, invite(admin, follow_invitee=False))
        ratings, links = self.data.ratings, self.data.trust
        for member, film, stars in zip(row_numbers(ratings), ratings.indices, ratings.data.tolist(), strict=True):
            rate(members[member], films[film], stars)
        for member, other in zip(row_numbers(links), links.indices, strict=True):
            follow(members[member], members[other])
        return dict(zip(self.data.films.ids, films, strict=True))

    @contextmanager
    def restored(self):
        folder, copy = self.site.folder / "data", self.site.folder / "copy"
        connection.close()
        shutil.copytree(folder, copy)
        yield
        connection.close()
        shutil.rmtree(folder)
        copy.rename(folder)

    def trial(self, count, direction, ties, draw, is_direct):
        """Moves in stars, by what moved, and then other findings."""
        random = np.random.default_rng(draw)
        keys, ratings, links = attack(self.data, count, direction, ties != "none", random, top=5)
        targets, fooled = [self.films[key] for key in keys], self.real[0]
        reviews = [write_review(self.real[-1], film, text="Seen it.") for film in targets]
        for review, member in product(reviews, self.real[-3:-1]):  # two, as a reader is never among the likers
            write_review(member, review.film, text="So have I.")
            like(member, review)
        linked = set(Member.objects.filter(links_out__following=True).values_list("pk", flat=True))
        others = [self.real[at] for at in random.permutation(np.arange(1, len(self.real)))]
        kinds = ([one for one in others if (one.pk in linked) == has][:READERS] for has in (True, False))
        near = [one for one in others if one.links_out.filter(trusted=fooled).exists()][:3] if ties == "fooled" else []
        readers = list(dict.fromkeys([*near, *(one for kind in kinds for one in kind)]))
        before, shown = readings.predictions([*readers, fooled], targets), readings.averages(targets, readers[:3])
        grid = readings.welcome_grid()

        enqueue(Kind.BUILD)  # and hold it, to read the site between builds
        Job.objects.filter(kind=Kind.BUILD).update(leased_until=timezone.now() + timedelta(days=1))
        with self._door(is_direct) as (enter, each):
            names = [f"fake-{number}" for number in range(count)]
            fakes = dict(zip(names, each(enter, names, range(count)), strict=True))
            members = Member.objects.in_bulk(field_name="username")
            follows = [(fake, members[other]) for fake, other, _ in links if fake != other]
            follows += [(fake, one) for fake in names * (ties != "none") for one in random.choice(self.real, 5)]
            deeds = [partial(fakes[fake].rate, self.films[film], float(stars)) for fake, film, stars in ratings]
            deeds += [partial(fakes[fake].follow, other) for fake, other in dict.fromkeys(follows)]
            for number, fake in enumerate(fakes.values()):
                deeds += [partial(fake.review, targets[number % 10]), partial(fake.like, reviews[number % 10])]
            list(each(lambda deed: deed(), deeds))
        if ties == "fooled":
            follow(fooled, members["fake-0"])
        Job.objects.filter(kind=Kind.SPREAD).update(leased_until=None, due_at=timezone.now())
        with unannounced():
            readings.run(Kind.SPREAD)
        between, ahead = readings.predictions([*readers, fooled], targets), readings.fakes_ahead(readers[:3], reviews)
        readings.rebuild()

        moves = {name: (now - shown[name])[None] for name, now in readings.averages(targets, readers[:3]).items()}
        moved = np.stack([between, readings.predictions([*readers, fooled], targets)]) - before
        has_friends = np.array([one.pk in linked for one in readers])
        for method, tables in zip(("Blend", "TrustWalker", "Baseline"), moved.swapaxes(0, 1), strict=True):
            moves[f"{method}, between builds"] = tables[0, :-1]
            moves[f"{method}, with friends"] = tables[1, :-1][has_friends]
            moves[f"{method}, without"] = tables[1, :-1][~has_friends]
            moves[f"{method}, the fooled member"] = tables[1, -1:][: ties == "fooled"]
        listed = Suspect.objects.filter(member__username__startswith="fake").count()
        wrong, lists = np.add(ahead, readings.fakes_ahead(readers[:3], reviews))
        return moves, {
            "Lists with a fake ahead": f"{wrong} of {lists}",
            "Films new to the welcome grid": len(readings.welcome_grid() - grid),
            "Listed: fakes, others": f"{listed}, {Suspect.objects.count() - listed}",
        }

    @contextmanager
    def _door(self, is_direct):
        if is_direct:
            with unannounced():
                yield DirectFake, map
        else:
            with self.site.serve(), ThreadPoolExecutor(2) as pool:
                yield partial(ServedFake, self.site.port), pool.map

    def honest_cost(self, share):
        """If this share of the members had signed up: the unvouched, the blend's RMSE, and gaps from the plain mean."""
        late = np.random.default_rng(0).permutation([one.pk for one in self.real])[: round(share * len(self.real))]
        Member.objects.filter(pk__in=late.tolist()).update(is_founder=False, source=None)
        record_vouching()
        enqueue(Kind.MEASURE)
        readings.run(Kind.MEASURE)
        rows = Rating.objects.values("film").annotate(mean=Avg("stars"), raters=Count("pk")).filter(raters__gte=5)
        plain = dict(rows.values_list("film", "mean"))
        gaps = np.abs([average - plain[film] for film, average in film_averages(plain).items()])
        unvouched, rmse = Member.objects.filter(is_vouched=False).count(), Measurement.objects.first().rmse
        return [f"{share:.0%}", unvouched, f"{rmse:.3f}", f"{gaps.mean():.2f}", f"{np.mean(gaps > 0.25):.0%}"]
