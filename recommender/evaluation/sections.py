"""A report as headed tables, each with its plots. The terminal and the web page show the same ones."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter

from recommender.evaluation.differences import RESAMPLES
from recommender.evaluation.entrants import spelled
from recommender.evaluation.plots import DotPlot, LinePlot, Plot
from recommender.evaluation.report import Difference, Report, Result, Scores
from recommender.evaluation.trials import COLD_START

BLANK = "-"
CONTROL = "member's own mean"
VIEW_NAMES = {"all": "all", "cold_start": "cold-start"}
COMPARED = {"rmse": "RMSE", "ndcg": "nDCG"}
DISTANCE = "x, the least distance from the film's mean"


@dataclass(frozen=True)
class Section:
    title: str
    explanation: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    plots: Sequence[Plot] = ()
    labels: int = 1
    """How many columns name the row. The rest hold figures."""

    def table(self) -> list[tuple[str, ...]]:
        """The header and the rows, without the columns that are blank throughout."""
        columns = zip(self.header, *self.rows, strict=True)
        return list(zip(*(column for column in columns if set(column[1:]) != {BLANK}), strict=True))


def overview(report: Report) -> list[str]:
    data = report.data
    return [
        f"{data.ratings:,} ratings from {data.scale.low:g} to {data.scale.high:g}, {data.members:,} members,"
        f" {data.films:,} films and {data.links:,} trust links.",
        *report.notes,
    ]


def sections(report: Report) -> list[Section]:
    """Those that have something to show."""
    makers = (_all, _cold_start, _sweep, _differences, _far_from_average, _against_control, _confidence)
    return [section for make in makers if (section := make(report)).rows]


def _all(report: Report) -> Section:
    explanation = (
        "Errors are over the ratings that a model answered, and coverage is their share. F weighs the two together."
    )
    return _accuracy(report, "All ratings", explanation, attrgetter("all"), timed=True)


def _cold_start(report: Report) -> Section:
    count = report.results[0].cold_start.ratings
    explanation = f"The {count:,} test ratings of members with under {COLD_START} training ratings."
    return _accuracy(report, "Cold-start members", explanation, attrgetter("cold_start"), timed=False)


def _accuracy(report: Report, title: str, explanation: str, view: Callable[[Result], Scores], timed: bool) -> Section:
    top, scored = report.ranking.top, [(result, view(result)) for result in report.results if view(result).ratings]
    header = ["Model", "MAE", "RMSE", "Coverage", "F", f"nDCG@{top}", f"Recall@{top}", "In 80% range", "Seconds"]
    rows = [
        [
            result.label,
            *_figures([scores.mae, scores.rmse]),
            *_figures([scores.coverage], ".1%"),
            *_figures([scores.f, scores.ndcg, scores.recall]),
            *_figures([scores.in_range], ".1%"),
            *_figures([sum(result.seconds.values()) if timed else math.nan], ".1f"),
        ]
        for result, scores in scored
    ]
    plots = [
        DotPlot("RMSE (lower is better)", {result.label: (scores.rmse,) for result, scores in scored}),
        DotPlot(f"nDCG@{top} (higher is better)", {result.label: (scores.ndcg,) for result, scores in scored}),
    ]
    return Section(title, explanation, header, rows, plots if len(rows) > 1 else ())


def _sweep(report: Report) -> Section:
    swept = [(result, spelled(result.parameters[result.swept])) for result in report.results if result.swept]
    parameter = next((result.swept for result in report.results if result.swept), "")
    values = list(dict.fromkeys(value for _, value in swept))
    measures = {"RMSE": "rmse", "Coverage": "coverage", "F": "f", f"nDCG@{report.ranking.top}": "ndcg"}
    series = {name: [pair for pair in swept if pair[0].series == name] for name in [one.series for one, _ in swept]}
    rows = [
        [name, value, *_figures(getattr(result.all, measure) for measure in measures.values())]
        for name, runs in series.items()
        for result, value in runs
    ]
    plots = [
        LinePlot(
            title,
            parameter,
            {
                name: [(values.index(value), getattr(result.all, measure)) for result, value in runs]
                for name, runs in series.items()
            },
            categories=values,
        )
        for title, measure in measures.items()
        if len({getattr(result.all, measure) for result, _ in swept}) > 1
    ]
    explanation = "Over all ratings. A value chosen on these test ratings will look a little better than it is."
    return Section(f"Sweep over {parameter}", explanation, ["Model", parameter, *measures], rows, plots, labels=2)


def _differences(report: Report) -> Section:
    shown = [(f"{gap.label} − {gap.against}", gap) for gap in report.differences if gap.metric in COMPARED]
    rows = [
        [name, VIEW_NAMES[gap.view], COMPARED[gap.metric], f"{gap.pairs:,}", f"{gap.difference:+.4f}", _interval(gap)]
        for name, gap in shown
    ]
    overall = [(name, gap) for name, gap in shown if gap.view == "all"]
    plots = [
        DotPlot(
            f"Difference in {title}, all ratings",
            {name: (gap.difference, gap.low, gap.high) for name, gap in overall if gap.metric == metric},
            marks_zero=True,
        )
        for metric, title in COMPARED.items()
    ]
    explanation = (
        f"On the ratings that both models answered, with an interval from {RESAMPLES:,} resamples of the members."
        " An interval that holds 0 leaves open which model is better."
    )
    header = ["Models", "View", "Metric", "Pairs", "Difference", "95% interval"]
    return Section("Differences", explanation, header, rows, plots, labels=3)


def _far_from_average(report: Report) -> Section:
    bands = {result.label: result.far_from_average for result in report.results} | {CONTROL: report.control}
    rows = [[label, *_figures(band.mae for band in found)] for label, found in bands.items()]
    rows.append(["(test ratings)", *(f"{band.ratings:,}" for band in report.control)])
    lines = {label: [(band.distance, band.mae) for band in found] for label, found in bands.items()}
    explanation = (
        "MAE on the test ratings that lie at least x from their film's training mean. Golbeck (2005) claims that"
        " trust helps most as x grows. The member's own mean, which uses no trust, is the control."
    )
    plots = [LinePlot("MAE", DISTANCE, lines)]
    return Section("Far from average", explanation, _distances(report), rows if report.control else [], plots)


def _against_control(report: Report) -> Section:
    lines = {
        result.label: [(band.distance, band.mae_minus_control) for band in result.far_from_average]
        for result in report.results
    }
    rows = [[label, *_figures((gap for _, gap in points), "+.4f")] for label, points in lines.items()]
    explanation = "Each model's MAE minus the control's, on the ratings that both answered. Below 0, the model wins."
    plots = [LinePlot("MAE minus the control's", DISTANCE, lines)]
    rows = [row for row in rows if set(row[1:]) - {BLANK}]
    return Section("Far from average, against the control", explanation, _distances(report), rows, plots)


def _confidence(report: Report) -> Section:
    bands = {result.label: result.by_confidence for result in report.results}
    rows = [
        [label, f"{band.low:.3f} to {band.high:.3f}", f"{band.ratings:,}", *_figures([band.mae, band.rmse])]
        for label, found in bands.items()
        for band in found
    ]
    lines = {label: [(band.mean, band.rmse) for band in found] for label, found in bands.items()}
    explanation = "Answers in bands of about equal size. Where confidence means something, error falls as it rises."
    header = ["Model", "Confidence", "Ratings", "MAE", "RMSE"]
    return Section("Error by confidence", explanation, header, rows, [LinePlot("RMSE", "mean confidence", lines)])


def _distances(report: Report) -> list[str]:
    return ["Model", *(f"x ≥ {band.distance:g}" for band in report.control)]


def _interval(found: Difference) -> str:
    return BLANK if math.isnan(found.low) else f"{found.low:+.4f} to {found.high:+.4f}"


def _figures(values: Iterable[float], style: str = ".4f") -> list[str]:
    return [BLANK if math.isnan(value) else format(value, style) for value in values]
