from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from filmtrust.films.models import Film
from filmtrust.films.services import save_film


@admin.register(Film)
class FilmAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["title", "year", "director", "source"]
    list_select_related = ["source"]
    search_fields = ["title", "original_title", "director"]
    filter_horizontal = ["genres"]

    def save_model(self, request: HttpRequest, obj: Film, form: Any, change: bool) -> None:
        save_film(obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Deleting a film would take its ratings, and the confirmation page would list the private ones."""
        return False
