"""Films in the admin: editing, merging and loading. No page here says what members recorded on a film."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.utils.html import format_html

from filmtrust.catalogue.downloads import DOWNLOADS
from filmtrust.catalogue.merging import merge_films
from filmtrust.catalogue.models import Load, Twin
from filmtrust.catalogue.selectors import recent_loads
from filmtrust.catalogue.services import request_load
from filmtrust.core.errors import RefusedError
from filmtrust.films.facts import imdb_id_of
from filmtrust.films.models import Film
from filmtrust.films.search import film_ids_found
from filmtrust.films.selectors import listed_films, present_ids
from filmtrust.films.services import save_film
from filmtrust.recommendations.background import current_background, remove_background

MOST_MERGED = 20


class FilmForm(forms.ModelForm):  # type: ignore[type-arg]
    imdb_id = forms.CharField(label="IMDb id", required=False, help_text="Such as tt0113277, or the film's address.")

    def clean_imdb_id(self) -> str | None:
        if (text := self.cleaned_data["imdb_id"]) and not imdb_id_of(text):
            raise forms.ValidationError("That is not an IMDb id.")
        return imdb_id_of(text)


@admin.register(Film)
class FilmAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = FilmForm
    list_display = ["title", "year", "director", "imdb_id", "source"]
    list_filter = ["source__kind", ("imdb_id", admin.EmptyFieldListFilter)]
    list_select_related = ["source"]
    search_fields = ["title"]
    search_help_text = "A title, a director or an IMDb id. Tick two films to merge them."
    show_full_result_count = False
    filter_horizontal = ["genres"]
    actions = ["merge"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Film]:
        return listed_films()

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Film], term: str
    ) -> tuple[QuerySet[Film], bool]:
        return (queryset.filter(pk__in=film_ids_found(term)) if term.strip() else queryset), False

    def save_model(self, request: HttpRequest, obj: Film, form: Any, change: bool) -> None:
        save_film(obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Deleting a film would take its ratings, and the confirmation page would list the private ones."""
        return False

    @admin.action(description="Merge into one film", permissions=["change"])
    def merge(self, request: HttpRequest, queryset: QuerySet[Film]) -> HttpResponse | None:
        films = {str(film.pk): film for film in queryset.order_by("-popularity", "pk")[: MOST_MERGED + 1]}
        if not 2 <= len(films) <= MOST_MERGED:
            self.message_user(request, f"Tick from 2 to {MOST_MERGED} films that are the same film.", messages.ERROR)
        elif kept := films.pop(request.POST.get("keep", ""), None):
            merge_films({film.pk: kept.pk for film in films.values()})
            self.log_change(request, kept, f"Merged with {', '.join(map(str, films.values()))}.")
            self.message_user(request, f"They are now one film, {kept}.")
        else:
            context = self.admin_site.each_context(request) | {"title": "Merge films", "films": films.values()}
            return TemplateResponse(request, "admin/merge_films.html", context)
        return None


@admin.register(Twin)
class TwinAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["this_film", "may_be"]
    list_display_links = None
    list_select_related = ["film", "other"]
    actions = ["merge", "dismiss"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Twin]:
        return Twin.objects.open()

    def this_film(self, twin: Twin) -> str:
        return _described(twin.film)

    def may_be(self, twin: Twin) -> str:
        return _described(twin.other)

    @admin.action(description="Merge: they are the same film", permissions=["change"])
    def merge(self, request: HttpRequest, queryset: QuerySet[Twin]) -> None:
        pairs = dict(queryset.values_list("film", "other"))
        if len(pairs) < queryset.count():
            self.message_user(request, "Tick only one row for each film on the left.", messages.ERROR)
            return
        for pair in pairs.items():
            present = present_ids(pair)
            if (duplicate := present[pair[0]]) != (kept := present[pair[1]]):
                merge_films({duplicate: kept})
        self.message_user(request, "Merged.")

    @admin.action(description="Dismiss: they are different films", permissions=["change"])
    def dismiss(self, request: HttpRequest, queryset: QuerySet[Twin]) -> None:
        queryset.update(is_dismissed=True)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return obj is None and super().has_change_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def _described(film: Film) -> str:
    details = ", ".join(filter(None, (film.original_title, film.director, film.imdb_id)))
    return format_html('<a href="{}">{}</a> <span class="quiet">{}</span>', film.get_absolute_url(), film, details)


class LoadForm(forms.Form):
    download = forms.ChoiceField(
        choices=[*((name, one.label) for name, one in DOWNLOADS.items()), ("", "A folder or file on the server:")],
        initial=next(iter(DOWNLOADS)),
        required=False,
        widget=forms.RadioSelect,
    )
    path = forms.CharField(max_length=1000, required=False, widget=forms.TextInput({"aria-label": "Path", "size": 60}))
    background = forms.BooleanField(required=False)


@admin.register(Load)
class LoadAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """One page, for admins alone: it reads paths on the server."""

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        background = current_background()
        form = LoadForm(request.POST or None, initial={"background": background is None})
        if "remove_background" in request.POST:
            remove_background()
            return redirect(request.path)
        if form.is_valid():
            choices = form.cleaned_data
            try:
                request_load(choices["path"] or choices["download"], background=choices["background"])
                return redirect(request.path)
            except RefusedError as error:
                form.add_error(None, str(error))
        loads = recent_loads(10)
        context = self.admin_site.each_context(request) | {
            "title": "Load a catalogue",
            "form": form,
            "loads": loads,
            "is_working": any(load.is_unfinished for load in loads),
            "background": background,
        }
        template = "admin/loads.html" if request.headers.get("HX-Request") else "admin/load_catalogue.html"
        return TemplateResponse(request, template, context)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser and obj is None

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    has_change_permission = has_delete_permission = has_add_permission
