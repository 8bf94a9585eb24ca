"""A report for the terminal."""

from textwrap import fill

from recommender.evaluation.report import Report
from recommender.evaluation.sections import Section, overview, sections

WIDTH = 100


def as_text(report: Report) -> str:
    opening = "\n".join(fill(line, WIDTH) for line in overview(report))
    return "\n\n".join([opening, *map(_section, sections(report))]) + "\n"


def _section(section: Section) -> str:
    header, *rows = table = section.table()
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    lines = (
        "  ".join(cell.ljust(widths[n]) if n < section.labels else cell.rjust(widths[n]) for n, cell in enumerate(row))
        for row in (header, tuple("-" * width for width in widths), *rows)
    )
    return "\n".join([section.title.upper(), fill(section.explanation, WIDTH), "", *lines])
