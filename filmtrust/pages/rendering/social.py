"""Wording and anchors for the feed, notifications and comments."""

from datetime import datetime, timedelta

from django.utils import dateformat, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from filmtrust.social.models import Comment, Post


def anchor(record: Post | Comment) -> str:
    """An id for the page, made from the address: the record's own id would count those that are hidden."""
    return record.get_absolute_url().strip("/").replace("/", "-")


def ago(moment: datetime) -> SafeString:
    """Members' time zones are unknown, so it names no hour, and no day as "today"."""
    now = timezone.now()
    hours, days = (now - moment) // timedelta(hours=1), (now - moment).days
    if days >= 7:
        words = dateformat.format(moment, "j M" if moment.year == now.year else "j M Y")
    elif hours > 0:
        count, unit = (days, "day") if days else (hours, "hour")
        words = f"{count} {unit}{'s' * (count > 1)} ago"
    else:
        words = "in the last hour"
    return format_html('<time datetime="{}">{}</time>', moment.date().isoformat(), words)


FILTERS = (anchor, ago)
