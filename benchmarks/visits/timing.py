"""Rounds of every request, with bare ones between them."""

import cProfile
import io
import pstats
import re
from dataclasses import replace

from django.core.cache import cache

from benchmarks.timings import CASES, Timings
from benchmarks.visits import writes
from benchmarks.visits.browsers import InProcess, Served
from benchmarks.visits.cast import Cast, catch_up
from benchmarks.visits.reads import BARE, DOWNLOADS, reads

BETWEEN_BARE = 4
MEDIAN, ONLOOKER, HEAVIEST = CASES


def scenes(rounds):
    """One to warm up with, one for each round, and the heaviest."""
    cast = Cast()
    return [*map(cast.median, range(rounds, -1, -1)), cast.heaviest()]


def furnish(rounds):
    catch_up([scene["member"] for scene in scenes(rounds)])


def measure(port, rounds, only, listing):
    """On a served site, or with no `port` in this process."""
    first, *medians, heaviest = scenes(rounds)
    stopwatch = Stopwatch(Served(port) if port else InProcess(), re.compile(only).search)
    chosen = stopwatch.rehearse(first)
    cache.clear()
    subjects = {"theirs": heaviest["mine"], "film_id": heaviest["film_id"]}
    for median in medians:
        for case, scene in {MEDIAN: median, ONLOOKER: median | subjects, HEAVIEST: heaviest}.items():
            for read in chosen:
                if case != ONLOOKER or read.has_subject:
                    stopwatch.read(case, read, scene)
    for read in chosen if listing else ():
        stopwatch.list_costs(
            read, heaviest if listing == HEAVIEST else first | subjects if listing == ONLOOKER else first
        )
    if any(stopwatch.wanted(write.label) for write in writes.WRITES):
        films = Cast().films
        for case, scene in [
            (None, first),
            *(pair for one in medians for pair in [(MEDIAN, one), (HEAVIEST, heaviest)]),
        ]:
            with writes.stage(scene, films) as staged:
                for write in writes.WRITES:
                    stopwatch.write(case, write, staged)
            catch_up([scene["member"]])
        stopwatch.timings.missed |= dict.fromkeys(filter(stopwatch.wanted, writes.untimed()), "no script")
    return stopwatch.timings


def _is_fragment(reply):
    return reply.status == 200 and reply.content and "<html" not in reply.text[:200]


class Stopwatch:
    def __init__(self, browser, wanted):
        self.browser, self.wanted, self.timings, self._count = browser, wanted, Timings(), 0

    def rehearse(self, scene):
        """Has the server load its code and templates, and returns the reads that are worth timing."""
        replies = {}
        for read in reads():
            if self.wanted(read.label) or self.wanted(replace(read, htmx=True).label):
                try:
                    replies[read] = self.browser.send(scene["session"], "GET", read.path(scene), htmx=read.htmx)
                except KeyError as missing:
                    self.timings.missed[replace(read, htmx=False).label] = f"no {missing.args[0]}"
        answered = {read.route.name for read, reply in replies.items() if reply.status == 200}

        def is_worth_timing(read, reply):
            if reply.status >= 500:
                return True
            if read.htmx:  # only where it changes the reply
                plain = replies[replace(read, htmx=False)]
                return _is_fragment(reply) and not _is_fragment(plain)
            return reply.status == 200 or read.route.name not in answered

        return [read for read, reply in replies.items() if self.wanted(read.label) and is_worth_timing(read, reply)]

    def read(self, case, read, scene):
        path = read.path(scene)
        reply = self.browser.send(scene["session"], "GET", path, htmx=read.htmx)
        group = "Downloads" if read.route.name in DOWNLOADS else "Reads"
        self._note(group, read.label, case, scene, reply, reply.status < 300)
        for label, lead, htmx in read.leads(path, reply):
            reply = self.browser.send(scene["session"], "GET", lead, htmx=htmx)
            self._note(group, label, case, scene, reply, reply.status < 300)

    def write(self, case, write, scene):
        try:
            reply = write.send(self.browser, scene)
        except KeyError as missing:
            self.timings.missed[write.label] = f"no {missing.args[0]}"
            return
        if case and self.wanted(write.label):
            self._note("Writes", write.label, case, scene, reply, reply.status < 400)

    def list_costs(self, read, scene):
        path, text = read.path(scene), io.StringIO()
        self.browser.send(scene["session"], "GET", path, htmx=read.htmx)
        text.writelines(f"{seconds * 1000:7.1f} ms  {sql[:400]}\n" for seconds, sql in self.browser.statements)
        self.browser.profiler = profiler = cProfile.Profile()
        self.browser.send(scene["session"], "GET", path, htmx=read.htmx)
        self.browser.profiler = None
        pstats.Stats(profiler, stream=text).sort_stats("cumulative").print_stats("filmtrust/|recommender/", 30)
        self.timings.listings[read.label] = text.getvalue()

    def _note(self, group, label, case, scene, reply, is_good):
        if is_good:
            self.timings.add(group, label, case, (reply.seconds, reply.processor, reply.queries, reply.in_queries))
        else:
            self.timings.missed[label] = f"status {reply.status}"
            if reply.status >= 500:
                self.timings.errors.add(label)
        if self._count % BETWEEN_BARE == 0:
            bare = self.browser.send(scene["session"], "GET", BARE)
            assert bare.status == 200, bare.text
            self.timings.bare[group == "Writes"].append(bare.seconds)
        self._count += 1
