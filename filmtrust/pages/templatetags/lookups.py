"""What the look-up templates need, so that any page can include them."""

from django import template

from filmtrust.lookups import selectors
from filmtrust.lookups.models import FilmData

register = template.Library()
register.simple_tag(selectors.details_of)
register.filter(selectors.is_due)


@register.simple_tag
def service_names() -> str:
    """Those that are switched on."""
    return " and ".join(service.label for service in FilmData.current().services)
