"""What `benchmarks.pages` finds on one site, and its tables."""

from collections import defaultdict

import numpy as np

from benchmarks.data import print_table

CASES = ("median", "onlooker", "heaviest")


class Timings:
    def __init__(self):
        self.samples = {}
        """By group, label and case: each request's seconds, processor time, queries and time in queries."""
        self.bare = {False: [], True: []}
        """By whether they were among writes, when workers are busy."""
        self.missed, self.errors, self.listings = {}, set(), {}

    def add(self, group, label, case, sample):
        self.samples.setdefault(group, {}).setdefault(label, {}).setdefault(case, []).append(sample)

    def unit(self, group="Reads"):
        return np.median(self.bare[group == "Writes"])

    def ratios(self, group):
        """By label and case, from the worst label to the best."""
        unit = self.unit(group)
        found = {
            label: {case: np.median(samples, axis=0)[0] / unit for case, samples in cases.items()}
            for label, cases in self.samples[group].items()
        }
        return dict(sorted(found.items(), key=lambda pair: -max(pair[1].values())))

    def summary(self):
        """For each case of the reads: how many, the median ratio, how many are over 8, and the slowest."""
        ratios = self.ratios("Reads") if "Reads" in self.samples else {}
        for case in CASES:
            if found := {label: cases[case] for label, cases in ratios.items() if case in cases}:
                worst, values = max(found, key=found.get), np.array(list(found.values()))
                slowest = f"{found[worst]:.1f} `{worst}`"
                yield (
                    case,
                    f"{self.unit() * 1000:.1f} ms",
                    len(found),
                    f"{np.median(values):.1f}",
                    sum(values > 8),
                    slowest,
                )

    def print(self, name, most, is_profile):
        for label, listing in self.listings.items():
            print(f"### {label}\n\n{listing}")
        costs = ["Processor, ms", "Queries", "In queries, ms"] * is_profile
        for group in sorted(self.samples):
            print(f"{name}: {group.lower()}, in bare requests of {self.unit(group) * 1000:.1f} ms\n")
            rows = [self._row(group, *pair, is_profile) for pair in self.ratios(group).items()]
            print_table(["Path", *map(str.title, CASES), "Heaviest, first visit", *costs], rows[:most])
        timed, reasons = {label for labels in self.samples.values() for label in labels}, defaultdict(list)
        for label, reason in self.missed.items():
            reasons[reason] += [label] * (label not in timed)
        for reason, labels in sorted(reasons.items()):
            if labels:
                print(f"Not timed ({reason}): {', '.join(labels)}")
        if self.errors:
            print(f"SERVER ERRORS: {', '.join(sorted(self.errors))}")
        print(flush=True)

    def _row(self, group, label, ratios, is_profile):
        cases = self.samples[group][label]
        first = f"{cases['heaviest'][0][0] / self.unit(group):.1f}" if "heaviest" in cases else ""
        _, processor, queries, in_queries = np.median(cases[max(ratios, key=ratios.get)], axis=0)
        costs = [f"{processor * 1000:.1f}", f"{queries:.0f}", f"{in_queries * 1000:.1f}"] * is_profile
        return [f"`{label}`", *(f"{ratios[case]:.1f}" if case in ratios else "" for case in CASES), first, *costs]
