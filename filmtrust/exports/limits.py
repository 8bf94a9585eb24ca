from datetime import timedelta

from filmtrust.exports.models import ExportKind
from filmtrust.social.limits import Limit

DOWNLOAD_LIFE = timedelta(days=7)
EDITION_LIFE: dict[str, timedelta] = {
    ExportKind.ANONYMISED: timedelta(days=90),
    ExportKind.PSEUDONYMISED: DOWNLOAD_LIFE,
}
BETWEEN_EDITIONS = timedelta(days=30)
"""Exports of changing data add up, so withdrawing one must not be a way to get another."""

APPLICATIONS = Limit(3, timedelta(days=1), "You can send {} applications a day. Try again tomorrow.")
REQUESTS = Limit(5, timedelta(days=1), "You can request {} exports a day. Try again tomorrow.")
DOWNLOADS = Limit(20, timedelta(days=1), "You can download {} exports a day. Try again tomorrow.")
