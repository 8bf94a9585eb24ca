from typing import Any

from django.contrib.admin import apps
from django.db.models.signals import post_migrate


class ClubAdminConfig(apps.AdminConfig):
    """Stands in for `django.contrib.admin`. It must come after the apps whose permissions moderators hold."""

    default_site = "filmtrust.community.admin_site.ClubAdminSite"

    def ready(self) -> None:
        super().ready()
        post_migrate.connect(_make_roles, sender=self)


def _make_roles(**_: Any) -> None:
    from filmtrust.community.roles import moderators

    moderators()
