"""A report as one web page that needs no other file, no script and no network."""

from collections.abc import Sequence
from html import escape
from importlib.resources import files

from recommender.evaluation.entrants import spelled
from recommender.evaluation.report import Report
from recommender.evaluation.sections import Section, overview, sections

PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<main>
<header><h1>{title}</h1>{overview}</header>
{sections}
<section><h2>Settings</h2><dl>{settings}</dl></section>
</main>
</body>
</html>
"""


def as_html(report: Report, title: str = "Evaluation") -> str:
    settings = {"Protocol": report.protocol} | {result.label: result.parameters for result in report.results}
    return PAGE.format(
        title=escape(title),
        style=files("recommender.evaluation").joinpath("page.css").read_text("utf-8"),
        overview="".join(f"<p>{escape(line)}</p>" for line in overview(report)),
        sections="\n".join(map(_section, sections(report))),
        settings="".join(_settings(name, values) for name, values in settings.items()),
    )


def _section(section: Section) -> str:
    header, *rows = section.table()
    title, plots = escape(section.title), "".join(plot.html() for plot in section.plots)
    body = "".join(_row(row, section.labels, "row") for row in rows)
    return (
        f'<section><h2>{title}</h2><p>{escape(section.explanation)}</p><div class="plots">{plots}</div>'
        f'<div class="table" role="region" aria-label="{title}" tabindex="0">'
        f"<table><thead>{_row(header, section.labels, 'col')}</thead><tbody>{body}</tbody></table></div></section>"
    )


def _row(cells: Sequence[str], labels: int, scope: str) -> str:
    figure = '<th scope="col" class="figure">{}</th>' if scope == "col" else '<td class="figure">{}</td>'
    names = "".join(f'<th scope="{scope}">{escape(cell)}</th>' for cell in cells[:labels])
    return f"<tr>{names}{''.join(figure.format(escape(cell)) for cell in cells[labels:])}</tr>"


def _settings(name: str, values: dict[str, object]) -> str:
    listed = ", ".join(f"{key}={spelled(value)}" for key, value in values.items() if value is not None)
    return f"<dt>{escape(name)}</dt><dd>{escape(listed or 'no parameters')}</dd>"
