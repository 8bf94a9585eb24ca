from collections.abc import Sequence

from django import template
from django.utils.text import get_text_list

from filmtrust.accounts.models import Member

register = template.Library()


@register.filter
def names(members: Sequence[Member], first: str = "") -> str:
    """As in "you, Ann and Bo"."""
    return str(get_text_list([*filter(None, [first]), *map(str, members)], "and"))
