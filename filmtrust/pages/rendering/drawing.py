from collections.abc import Callable
from typing import Any

from jinja2 import Environment, pass_environment
from markupsafe import Markup


def drawn_by(template: str) -> Callable[[Callable[..., dict[str, Any]]], Callable[..., Markup]]:
    """Makes a function that measures a chart into one that draws it. The template sees only the measurements."""

    def decorate(measure: Callable[..., dict[str, Any]]) -> Callable[..., Markup]:
        @pass_environment
        def draw(environment: Environment, *args: Any, **kwargs: Any) -> Markup:
            return Markup(environment.get_template(template).render(measure(*args, **kwargs)))

        draw.__name__ = measure.__name__
        return draw

    return decorate
