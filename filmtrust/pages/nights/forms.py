from collections.abc import Sequence
from copy import deepcopy
from typing import Any

from django import forms

from filmtrust.accounts.models import Member
from filmtrust.lookups.streaming import MINE
from filmtrust.nights.models import LONGEST_NAME, Night
from filmtrust.pages.forms import Text
from filmtrust.pages.journal.forms import ViewingForm, tick
from filmtrust.pages.wishes import PicksForm
from filmtrust.trust.selectors import Acquaintance


class NightForm(forms.Form):
    name = Text(max_length=LONGEST_NAME, widget=forms.TextInput(attrs={"placeholder": "Friday at mine"}))
    date = forms.DateField(
        required=False,
        help_text="Leave it empty if you have not decided.",
        widget=forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"}),
    )


class NewNightForm(NightForm):
    def __init__(self, data: Any, friends: Sequence[Acquaintance]) -> None:
        super().__init__(data)
        members: dict[str, Member] = {friend.member.username: friend.member for friend in friends}
        if friends:
            self.fields["invitees"] = forms.TypedMultipleChoiceField(
                label="Invite",
                choices=[(friend.member.username, friend.name) for friend in friends],
                coerce=members.__getitem__,
                required=False,
                widget=forms.CheckboxSelectMultiple(attrs={"class": "chips"}),
            )


class FiltersForm(PicksForm):
    allows_rewatches = tick("Allow rewatches")

    @classmethod
    def of(cls, night: Night) -> "FiltersForm":
        wish = night.wish
        providers = wish.streaming.providers if wish.streaming else ("",)
        service = providers[0] if len(providers) == 1 else MINE
        return cls(vars(wish) | {"service": service, "allows_rewatches": night.allows_rewatches}, night.host)

    @property
    def in_words(self) -> list[str]:
        """The label of each choice that has been made, for any guest to read."""
        labels = {name: dict(getattr(field, "choices", ())) for name, field in self.fields.items()}
        chosen = [(name, value) for name, value in self.chosen.items() if value in labels[name]]
        return ["The host’s services" if value == MINE else labels[name][value] for name, value in chosen]


class LogForm(forms.Form):
    """Its fields are arguments of `log_night`."""

    stars = deepcopy(ViewingForm.base_fields["stars"])
    stars.label = "Your rating, if you like"
    watched_on = deepcopy(ViewingForm.base_fields["watched_on"])
    watched_on.help_text = ""
    is_rewatch = deepcopy(ViewingForm.base_fields["is_rewatch"])
    private = tick("Only I can see this entry")
