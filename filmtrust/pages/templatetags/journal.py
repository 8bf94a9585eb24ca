"""Members' words and figures, ready to show."""

from django import template
from django.utils.safestring import SafeString, mark_safe

from filmtrust.ratings.markup import to_html

register = template.Library()


@register.filter
def markdown(text: str) -> SafeString:
    return mark_safe(f'<div class="prose">{to_html(text)}</div>' if text else "")


@register.filter
def signed(stars: float) -> str:
    return f"{stars:+.1f}".replace("-", "\N{MINUS SIGN}") if stars else "±0"
