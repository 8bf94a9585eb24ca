"""The admin as a whole: its index, its warning about workers, and what it refuses for every model."""

from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path, reverse
from django.utils.decorators import method_decorator
from django.utils.text import capfirst

from filmtrust.community.admin_guard import Guarded
from filmtrust.status.page import status
from filmtrust.status.selectors import workers

SECTIONS = {
    "People": ("accounts", "social", "screening", "auth"),
    "Films": ("films", "catalogue", "lookups"),
    "Research": ("exports",),
    "The site": ("core", "socialaccount"),
}
"""By app. Any other goes in the last."""
ENTRIES = {
    "Member": ("Members", "Find, suspend or delete someone, or help them back in."),
    "Report": ("Reports", "Answer what members have reported."),
    "Cluster": ("Suspicious clusters", "Accounts that seem to be pushing films together."),
    "Invitation": ("Invitations", "See, make and withdraw links to join."),
    "Group": ("Roles", "What moderators and other staff may do."),
    "AccessGrant": ("Access log", "Every way into an account that an admin has made."),
    "Film": ("Films", "Correct or merge films."),
    "Twin": ("Possible duplicates", "Films that may be the same."),
    "Load": ("Load a catalogue", "Add many films at once."),
    "FilmData": ("Film data services", "Posters and details, from Wikidata and TMDB."),
    "Researcher": ("Researchers", "Answer applications for research exports."),
    "Event": ("Research log", "Every application, answer and export."),
    "Site": ("Site settings", "Open or closed, and which model predicts."),
    "SocialApp": ("Sign-in providers", "Let members sign in through OpenID Connect."),
}
"""Names and descriptions on the index, in order."""


class ClubAdminSite(admin.AdminSite):
    site_header = site_title = "FilmTrust admin"
    index_title = "Run the club"
    enable_nav_sidebar = False

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        """Allauth's own admins are left out. They show secrets, and let staff attach a way in to any account."""
        base = admin_class or Guarded
        if not base.__module__.startswith("allauth."):
            guarded = base if issubclass(base, Guarded) else type(base.__name__, (base, Guarded), {})
            super().register(model_or_iterable, guarded, **options)

    def get_urls(self) -> list[Any]:
        """Without the redirect from any record's id to its address, which for an invitation is its token."""
        stock = [url for url in super().get_urls() if getattr(url, "name", None) != "view_on_site"]
        return [path("status/", self.admin_view(status), name="status"), *stock]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        everyone = workers()
        stopped = [worker for worker in everyone if not worker.is_alive]
        context = super().each_context(request) | {"stopped_workers": stopped, "no_worker": stopped == everyone}
        if request.resolver_match and (page := getattr(request.resolver_match.func, "model_admin", None)):
            context["entry_name"] = _entry(page.model)[0]
        return context

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        sections: dict[str, list[dict[str, Any]]] = {name: [] for name in SECTIONS}
        places = {name: place for place, name in enumerate(ENTRIES)}
        entries = [entry for app in self.get_app_list(request) for entry in app["models"] if entry["admin_url"]]
        for entry in sorted(entries, key=lambda entry: places.get(entry["object_name"], len(places))):
            app = entry["model"]._meta.app_label
            section = next((name for name, apps in SECTIONS.items() if app in apps), list(SECTIONS)[-1])
            name, purpose = _entry(entry["model"])
            sections[section].append({"name": name, "purpose": purpose, "url": entry["admin_url"]})
        return super().index(request, {"sections": sections})

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    def autocomplete_view(self, request: HttpRequest) -> HttpResponse:
        """Django would answer for any foreign key of any model. No form here uses it."""
        raise Http404

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Django's own form takes a password without a second factor, so it is never served."""
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get("next", reverse("admin:index")))
        if not self.has_permission(request):
            raise PermissionDenied
        return redirect("admin:index")

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account_change_password")


def _entry(model: Any) -> tuple[str, str]:
    return ENTRIES.get(model.__name__, (str(capfirst(model._meta.verbose_name_plural)), ""))
