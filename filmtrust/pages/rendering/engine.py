"""Jinja2 for the members' site, whose templates are in filmtrust/jinja2."""

from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from django.conf import settings
from django.template import defaultfilters
from django.template.backends.jinja2 import Jinja2, Template
from django.templatetags.static import static
from django_htmx.jinja import htmx_script
from jinja2.bccache import Bucket

from filmtrust.core.links import path_to
from filmtrust.lookups.models import FilmData
from filmtrust.lookups.selectors import details_of, is_due
from filmtrust.pages.rendering import charts, components, social, stats, text, visit

DJANGOS_FILTERS = ("capfirst", "filesizeformat", "floatformat", "linebreaksbr", "pluralize", "slugify", "urlencode")


def environment(**options: Any) -> jinja2.Environment:
    """An undefined name prints nothing on a live site, rather than cost a member the page. In tests it is an error."""
    undefined = jinja2.StrictUndefined if settings.DEBUG else jinja2.ChainableUndefined
    options |= {"undefined": undefined, "bytecode_cache": Compiled(settings.DATA_DIR / "cache")}
    made = jinja2.Environment(keep_trailing_newline=True, **options)
    filters = (*text.FILTERS, *components.FILTERS, *social.FILTERS, *stats.FILTERS, is_due)
    functions = (*visit.FUNCTIONS, *components.FUNCTIONS, *charts.FUNCTIONS, *stats.FUNCTIONS, details_of)
    made.filters |= {name: getattr(defaultfilters, name) for name in DJANGOS_FILTERS}
    made.filters |= {one.__name__: one for one in filters}
    made.globals |= {one.__name__: one for one in functions} | visit.NO_REQUEST
    made.globals |= {"url": path_to, "static": cache(static), "htmx_script": cache(htmx_script)}
    made.globals["lookup_services"] = lambda: [service.label for service in FilmData.current().services]
    return made


class Backend(Jinja2):
    """It also takes "page.html#name", which is one block of a page. Such a block imports its own macros."""

    def get_template(self, template_name: str) -> Any:
        name, _, block = template_name.partition("#")
        page = super().get_template(name)
        return Template(Block(page.template, block), self) if block else page  # type: ignore[arg-type]


class Block:
    def __init__(self, page: jinja2.Template, name: str) -> None:
        self._page, self.name, self.filename = page, name, page.filename

    def render(self, context: dict[str, Any]) -> str:
        try:
            return "".join(self._page.blocks[self.name](self._page.new_context(context)))
        except Exception:
            self._page.environment.handle_exception()  # raises it again, with the template's line


class Compiled(jinja2.FileSystemBytecodeCache):
    """Saves each new process from compiling the templates. A full or read-only disk costs only that time."""

    def __init__(self, folder: Path) -> None:
        super().__init__(str(folder), "template-%s")

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(0o700, exist_ok=True)
            super().dump_bytecode(bucket)
