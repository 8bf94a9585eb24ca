from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.decorators import method_decorator
from django.utils.timesince import timesince
from django.views.decorators.debug import sensitive_post_parameters

from filmtrust.lookups.models import FilmData, Health, Service
from filmtrust.lookups.services import save_config


class FilmDataForm(forms.ModelForm):  # type: ignore[type-arg]
    token = forms.RegexField(
        r"^[A-Za-z0-9._-]+\Z",
        max_length=1000,
        strip=True,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password", "class": "vTextField"}),
        help_text="Your own read access token or API key, from themoviedb.org. Leave it empty to keep the saved one.",
        error_messages={"invalid": "Paste the token alone, with no spaces or quotes."},
    )
    forget = forms.BooleanField(
        label="Forget TMDB", required=False, help_text="Deletes the token, and every poster, synopsis and offer."
    )

    def clean(self) -> None:
        super().clean()
        data, config = self.cleaned_data, self.instance
        if data.get("forget"):
            data["tmdb_on"], config.tmdb_token = False, ""
        elif data.get("token"):
            config.tmdb_token = data["token"]
        if data.get("wikidata_on") and data.get("contact") == "":
            self.add_error("contact", "Wikidata needs a way to reach you.")
        if data.get("tmdb_on") and not config.tmdb_token and "token" not in self.errors:
            self.add_error("token", "TMDB needs a token.")

    def clean_region(self) -> str:
        return str(self.cleaned_data["region"]).upper()


@admin.register(FilmData)
class FilmDataAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = FilmDataForm
    readonly_fields = ["wikidata_state", "tmdb_state"]
    fieldsets = [
        ("Wikidata", {"fields": ["wikidata_on", "contact", "wikidata_state"]}),
        ("TMDB", {"fields": ["tmdb_on", "token", "region", "tmdb_state", "forget"]}),
    ]

    @admin.display(description="State")
    def wikidata_state(self, config: FilmData) -> str:
        return _state(Service.WIKIDATA)

    @admin.display(description="State")
    def tmdb_state(self, config: FilmData) -> str:
        return f"{'A' if config.tmdb_token else 'No'} token is saved.\n{_state(Service.TMDB)}"

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:lookups_filmdata_change", 1)

    def get_object(self, request: HttpRequest, object_id: str, from_field: Any = None) -> FilmData:
        return FilmData.current()

    @method_decorator(sensitive_post_parameters("token"))
    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().changeform_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: FilmData, form: Any, change: bool) -> None:
        save_config(obj)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_change_permission(request, obj)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def _state(service: Service) -> str:
    health = Health.objects.filter(service=service).first()
    if health is None:
        return "It has not been asked anything yet."
    lines = [
        f"It last answered {timesince(health.answered_at)} ago." if health.answered_at else "It has never answered."
    ]
    if health.failed_at:
        tense = "Failing now, last tried" if health.failures else "It last failed"
        lines.append(f"{tense} {timesince(health.failed_at)} ago: {health.error}")
    return "\n".join(lines)
