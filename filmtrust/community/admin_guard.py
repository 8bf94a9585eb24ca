"""Closes the ways in which Django's admin reads past the columns that it shows. Every model's admin gets it."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

FILTER_ENDINGS = ("", "__exact", "__id__exact", "__isnull", "__isempty", "__gte", "__lt")


class Guarded(admin.ModelAdmin):  # type: ignore[type-arg]
    def lookup_allowed(self, lookup: str, value: Any, request: Any = None) -> bool:
        """Only what a filter on the page asks. Django allows `?ratings__isnull=` and `?token__startswith=`."""
        for offered in self.get_list_filter(request):
            field = offered[0] if isinstance(offered, list | tuple) else getattr(offered, "parameter_name", offered)
            if lookup in [f"{field}{ending}" for ending in FILTER_ENDINGS]:
                return True
        return False

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Django lists and counts all that would go with them, private entries and distrust included."""
        return [self.describe_deletion(obj) for obj in objs], {str(self.opts.verbose_name_plural): len(objs)}, set(), []

    def describe_deletion(self, obj: Any) -> str:
        return str(obj)

    def get_view_on_site_url(self, obj: Any = None) -> str | None:
        """Straight there, as the site has no redirect by id."""
        return obj.get_absolute_url() if self.view_on_site and hasattr(obj, "get_absolute_url") else None


class ForAdminsOnly(admin.ModelAdmin):  # type: ignore[type-arg]
    """No permission opens it to other staff."""

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission
