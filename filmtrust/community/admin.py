"""Registers the community's part of the admin."""

from typing import Any

from allauth.socialaccount.models import SocialApp
from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet
from django.forms import CheckboxSelectMultiple
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html

from filmtrust.accounts.models import AccessGrant, Invitation, Member
from filmtrust.accounts.selectors import open_invitations
from filmtrust.accounts.services import invite
from filmtrust.community.admin_guard import ForAdminsOnly
from filmtrust.community.admin_members import MemberAdmin
from filmtrust.community.admin_providers import ProviderAdmin
from filmtrust.community.moderation import ReportAdmin
from filmtrust.core.errors import RefusedError
from filmtrust.core.links import full_url
from filmtrust.core.models import Site
from filmtrust.recommendations.services import request_build
from filmtrust.social.models import Report

admin.site.register(Member, MemberAdmin)
admin.site.register(Report, ReportAdmin)
admin.site.register(SocialApp, ProviderAdmin)
admin.site.unregister(Group)


@admin.register(Group)
class RoleAdmin(ForAdminsOnly, auth_admin.GroupAdmin):
    def formfield_for_manytomany(self, db_field: Any, request: Any = None, **kwargs: Any) -> Any:
        """Offers only the permissions for models that have a page which they could open."""
        models = [model for model, page in self.admin_site._registry.items() if not isinstance(page, ForAdminsOnly)]
        types = ContentType.objects.get_for_models(*models).values()
        offered = Permission.objects.filter(content_type__in=types)
        return super().formfield_for_manytomany(db_field, request, queryset=offered, widget=CheckboxSelectMultiple)


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Staff see who has invitations open. A link and its note are shown only to whoever made it."""

    list_display_links = None
    list_select_related = ["inviter"]
    search_fields = ["inviter__username"]
    show_full_result_count = False
    fields = ["note", "follow_invitee"]
    actions = ["withdraw"]
    view_on_site = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invitation]:
        return open_invitations()

    def get_list_display(self, request: HttpRequest) -> Any:
        def link(invitation: Invitation) -> str:
            if invitation.inviter != request.user:
                return "Only its maker sees it"
            return format_html("{} <code>{}</code>", invitation.note, full_url(request, invitation.get_absolute_url()))

        return ["invited_by", "expires_at", link]

    def invited_by(self, invitation: Invitation) -> str:
        return invitation.inviter.username

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        try:
            return super().add_view(request, form_url, {"show_save_and_continue": False})
        except RefusedError as error:
            self.message_user(request, str(error), messages.ERROR)
            return redirect("admin:accounts_invitation_changelist")

    def save_model(self, request: Any, obj: Invitation, form: Any, change: bool) -> None:
        obj.pk, obj.inviter = invite(request.user, **form.cleaned_data).pk, request.user

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is None and super().has_view_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_withdraw_permission(self, request: HttpRequest) -> bool:
        return super().has_delete_permission(request)

    @admin.action(description="Withdraw", permissions=["withdraw"])
    def withdraw(self, request: HttpRequest, queryset: QuerySet[Invitation]) -> None:
        self.message_user(request, f"Withdrawn: {queryset.delete()[0]}.")


@admin.register(AccessGrant)
class AccessLogAdmin(ForAdminsOnly):
    list_display = ["created_at", "kind", "member__username", "made_by"]
    list_display_links = None
    list_select_related = ["member"]
    list_filter = ["kind"]
    search_fields = ["member__username", "made_by"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission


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
