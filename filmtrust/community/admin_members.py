"""Members in the admin. Their ratings and links are not here, nor any way into an account that is not logged."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.text import Truncator

from filmtrust.accounts.models import Member
from filmtrust.accounts.second_factor import clear_second_factor, has_second_factor
from filmtrust.accounts.services import issue_reset_link
from filmtrust.community import membership, roles
from filmtrust.community.admin_guard import Guarded
from filmtrust.core.errors import RefusedError
from filmtrust.core.links import full_url
from filmtrust.core.models import Source

MOST_AT_ONCE = 100
_OTHER_ORIGINS = (Source.Kind.DATASET, Source.Kind.SIMULATION)


class OriginFilter(admin.SimpleListFilter):
    title = parameter_name = "origin"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("joined", "Joined"), *((kind.value, kind.label) for kind in _OTHER_ORIGINS)]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Member]) -> QuerySet[Member]:
        if self.value() == "joined":
            return queryset.filter(source=None)
        return queryset.filter(source__kind=self.value()) if self.value() in _OTHER_ORIGINS else queryset


class MemberAdmin(Guarded):
    list_display = ["username", "display_name", "email", "standing", "date_joined", "origin"]
    list_filter = ["is_active", "is_staff", OriginFilter]
    list_select_related = ["source"]
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    show_full_result_count = False
    search_fields = ["username", "display_name", "email"]
    actions = ["suspend", "reinstate", "make_reset_links", "clear_second_factors", "appoint", "dismiss"]
    facts = ["username", "display_name", "email", "standing", "date_joined", "origin", "two_factor"]
    rights = ["is_superuser", "groups"]

    @admin.display(description="Standing")
    def standing(self, member: Member) -> str:
        role = "Admin" if member.is_superuser else "Staff" if member.is_staff else "Member"
        return role if member.is_active else f"{role}, suspended"

    @admin.display(description="Origin")
    def origin(self, member: Member) -> str:
        return str(member.source or "Joined")

    @admin.display(description="Two-factor sign-in")
    def two_factor(self, member: Member) -> str:
        return "On" if has_second_factor(member) else "Off"

    def get_list_display(self, request: HttpRequest) -> Any:
        return _shown_to(request, self.list_display)

    def get_search_fields(self, request: HttpRequest) -> Any:
        return _shown_to(request, self.search_fields)

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        """Changing an address would let an admin reset a password by mail, unlogged."""
        return self.facts

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return _shown_to(request, self.facts) + self.rights * self.has_change_permission(request, obj)

    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(
            request,
            obj,
            change,
            widgets={"groups": forms.CheckboxSelectMultiple},
            labels={"is_superuser": "Admin", "groups": "Roles"},
            help_texts={"username": "", "is_superuser": "May do everything here.", "groups": ""},
            **kwargs,
        )

    def save_model(self, request: HttpRequest, obj: Member, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_superuser or bool(form.cleaned_data["groups"])
        obj.save(update_fields=["is_superuser", "is_staff"])

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """A reset link opens any account, an admin's too, so only admins may make one."""
        return request.user.is_superuser and obj != request.user

    has_delete_permission = has_change_permission

    def has_suspend_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("accounts.change_member")

    def render_change_form(self, request: Any, context: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        """A member's page has a button for each action that would change something."""
        member = context["original"]
        is_moderator = member.groups.filter(name=roles.MODERATORS).exists()
        idle = {"delete_selected", "reinstate" if member.is_active else "suspend"}
        idle |= {"appoint" if is_moderator else "dismiss"}
        idle |= set() if has_second_factor(member) else {"clear_second_factors"}
        offered = self.get_action_choices(request, []) if member != request.user else []
        context |= {"buttons": [choice for choice in offered if choice[0] not in idle], "title": member.username}
        return super().render_change_form(request, context | {"subtitle": None}, *args, **kwargs)

    def response_action(self, request: Any, queryset: QuerySet[Member], *args: Any, **kwargs: Any) -> Any:
        takes_all = request.POST.get("select_across", "0") != "0"
        if (queryset.count() if takes_all else len(request.POST.getlist("_selected_action"))) > MOST_AT_ONCE:
            return self.message_user(request, f"Choose {MOST_AT_ONCE} members at most.", messages.ERROR)
        if "delete_selected" in request.POST.getlist("action"):  # admins leave as anyone does, with their password
            queryset = queryset.exclude(pk=request.user.pk)
        return super().response_action(request, queryset, *args, **kwargs)

    def describe_deletion(self, obj: Member) -> str:
        return f"{obj.username}, with all that they recorded"

    def delete_model(self, request: HttpRequest, obj: Member) -> None:
        self._apply(request, [obj], membership.delete_member)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Member]) -> None:
        self._apply(request, queryset, membership.delete_member)

    @admin.action(description="Suspend", permissions=["suspend"])
    def suspend(self, request: Any, queryset: QuerySet[Member]) -> None:
        self._apply(request, queryset, partial(roles.suspend_as, request.user, suspended=True), "Suspended")

    @admin.action(description="Reinstate", permissions=["suspend"])
    def reinstate(self, request: Any, queryset: QuerySet[Member]) -> None:
        self._apply(request, queryset, partial(roles.suspend_as, request.user, suspended=False), "Reinstated")

    @admin.action(description="Make password reset links", permissions=["change"])
    def make_reset_links(self, request: Any, queryset: QuerySet[Member]) -> TemplateResponse:
        links = [(member, full_url(request, issue_reset_link(member, by=request.user))) for member in queryset]
        context = self.admin_site.each_context(request) | {"title": "Password reset links", "links": links}
        return TemplateResponse(request, "admin/reset_links.html", context)

    @admin.action(description="Turn off two-factor sign-in", permissions=["change"])
    def clear_second_factors(self, request: Any, queryset: QuerySet[Member]) -> None:
        self._apply(request, queryset, partial(clear_second_factor, by=request.user), "Two-factor sign-in turned off")

    @admin.action(description="Appoint as moderator", permissions=["change"])
    def appoint(self, request: HttpRequest, queryset: QuerySet[Member]) -> None:
        self._apply(request, queryset, partial(roles.set_moderator, is_moderator=True), "Appointed as moderator")

    @admin.action(description="Dismiss as moderator", permissions=["change"])
    def dismiss(self, request: HttpRequest, queryset: QuerySet[Member]) -> None:
        self._apply(request, queryset, partial(roles.set_moderator, is_moderator=False), "Dismissed as moderator")

    def _apply(
        self, request: HttpRequest, members: Iterable[Member], service: Callable[[Member], None], done: str = ""
    ) -> None:
        """`done` goes in each member's history, and is said. Django does both for a deletion."""
        names = []
        for member in members:
            try:
                service(member)
            except RefusedError as error:
                self.message_user(request, str(error), messages.ERROR)
            else:
                if done:
                    self.log_change(request, member, f"{done}.")
                    names.append(member.username)
        if names:
            self.message_user(request, f"{done}: {Truncator(', '.join(names)).words(10)}.")


def _shown_to(request: HttpRequest, fields: Iterable[Any]) -> list[Any]:
    return [field for field in fields if request.user.is_superuser or field not in ("email", "two_factor")]
