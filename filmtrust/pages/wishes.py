"""The row of filters above a grid of films."""

from dataclasses import replace
from functools import cached_property
from typing import Any, Self

from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from filmtrust.accounts.models import Member
from filmtrust.films.browsing import Wish
from filmtrust.films.facts import GENRES, last_year
from filmtrust.lookups.streaming import MINE, Services

RUNTIME_NAMES = {"short": "Under 90 min", "usual": "Up to 2 hours", "long": "Over 2 hours"}


class Menu(forms.Widget):
    """A select. Django's own renders a template for each option, which takes longer than the rest of the page."""

    choices: list[tuple[Any, str]]

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = format_html('<option value="{}"', value)
        options = mark_safe(self._options.replace(chosen, f"{chosen} selected", 1))
        return format_html('<select name="{}" aria-label="{}">{}</select>', name, name.capitalize(), options)

    @cached_property
    def _options(self) -> str:
        return format_html_join("", '<option value="{}">{}</option>', self.choices)


class MenuField(forms.TypedChoiceField):
    def __deepcopy__(self, memo: Any) -> Self:
        """Forms share it, as none changes it."""
        return self


def menu(choices: dict[Any, str], **options: Any) -> MenuField:
    return MenuField(choices=list(choices.items()), required=False, widget=Menu, **options)


class WishForm(forms.Form):
    """A value that is not on a menu counts as none."""

    genre = menu({"": "Any genre"} | {name: name for name in GENRES})
    decade = menu(
        {"": "Any decade"} | {start: f"{start}s" for start in range((last_year() - 9) // 10 * 10, 1889, -10)},
        coerce=int,
        empty_value=None,
    )
    runtime = menu({"": "Any length"} | RUNTIME_NAMES)
    director = forms.CharField(required=False, max_length=300)

    @property
    def chosen(self) -> dict[str, Any]:
        self.is_valid()
        return {name: value for name, value in self.cleaned_data.items() if value}

    @property
    def wish(self) -> Wish:
        return Wish(**{name: value for name, value in self.chosen.items() if name in vars(Wish())})


class BrowseForm(WishForm):
    order = menu({"": "Best known", "newest": "Newest", "oldest": "Oldest"})


class PicksForm(WishForm):
    """With a menu of streaming services, where the site knows of any."""

    def __init__(self, data: Any, member: Member) -> None:
        super().__init__(data)
        self.services = Services(member)
        if self.services.names:
            mine = {MINE: "My services"} if self.services.own else {}
            self.fields["service"] = menu({"": "Any service"} | mine | self.services.menu)

    @property
    def wish(self) -> Wish:
        service = self.chosen.get("service")
        return replace(super().wish, streaming=self.services.streaming(service) if service else None)
