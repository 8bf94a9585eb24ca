"""Lets allauth's own pages, which are in Django's language, stand in the site's one layout."""

from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.simple_block_tag
def part(content: SafeString) -> SafeString:
    return content


@register.simple_tag(takes_context=True)
def layout(context: Any, **parts: SafeString) -> SafeString:
    return mark_safe(render_to_string("account/stock.html", parts, context.request))
