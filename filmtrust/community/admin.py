"""Members in the admin. Their ratings and links are not here, nor any way into an account that is not logged."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse

from filmtrust.accounts.models import Member
from filmtrust.accounts.services import issue_reset_link
from filmtrust.community import membership
from filmtrust.community.moderation import ReportAdmin
from filmtrust.core.errors import RefusedError
from filmtrust.core.links import full_url
from filmtrust.core.models import Site
from filmtrust.recommendations.services import request_build
from filmtrust.social.models import Report

admin.site.register(Report, ReportAdmin)


@admin.register(Member)
class MemberAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["username", "display_name", "email", "is_active", "is_superuser", "source"]
    list_filter = ["is_active", "is_superuser", "source__kind"]
    list_select_related = ["source"]
    search_fields = ["username", "display_name", "email"]
    actions = ["make_reset_links", "suspend", "reinstate"]
    fields = ["username", "display_name", "email", "date_joined", "is_active", "is_staff", "is_superuser", "groups"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        # Changing an address would let an admin reset a password by mail, unlogged.
        grants_rights = request.user.is_superuser and obj != request.user
        return self.fields[:5] if grants_rights else self.fields

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A reset link opens any account, an admin's too, so only admins may make one."""
        return request.user.is_superuser

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser and obj != request.user

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[str], dict[str, int], set[str], list[str]]:
        """Django's own list would count private entries, and distrust."""
        return [f"{member}, with all that they recorded" for member in objs], {"members": len(objs)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Member) -> None:
        self._apply(request, [obj], membership.delete_member)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Member]) -> None:
        self._apply(request, queryset, membership.delete_member)

    @admin.action(description="Make password reset links", permissions=["change"])
    def make_reset_links(self, request: Any, queryset: QuerySet[Member]) -> TemplateResponse:
        links = [(member, full_url(request, issue_reset_link(member, by=request.user))) for member in queryset]
        context = self.admin_site.each_context(request) | {"title": "Password reset links", "links": links}
        return TemplateResponse(request, "admin/reset_links.html", context)

    @admin.action(description="Suspend", permissions=["change"])
    def suspend(self, request: HttpRequest, queryset: QuerySet[Member]) -> None:
        self._apply(request, queryset, partial(membership.set_suspended, suspended=True))

    @admin.action(description="Reinstate", permissions=["change"])
    def reinstate(self, request: HttpRequest, queryset: QuerySet[Member]) -> None:
        self._apply(request, queryset, partial(membership.set_suspended, suspended=False))

    def _apply(self, request: HttpRequest, members: Iterable[Member], service: Callable[[Member], None]) -> None:
        for member in members:
            try:
                service(member)
            except RefusedError as error:
                self.message_user(request, str(error), messages.ERROR)


@admin.register(Site)
class SiteAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    radio_fields = {"prediction_model": admin.VERTICAL}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:core_site_change", Site.current().pk)

    def save_model(self, request: HttpRequest, obj: Site, form: Any, change: bool) -> None:
        obj.save()
        request_build()

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
