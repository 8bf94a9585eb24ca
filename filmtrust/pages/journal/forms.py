from typing import Any

from django import forms

from filmtrust.pages.forms import Text
from filmtrust.ratings.models import LONGEST_LIST_NAME, LONGEST_NOTE, LONGEST_REVIEW, STARS

MARKDOWN = "You can use *italics*, **bold**, [links](https://…) and ||spoilers||."
PRIVATE = "Only I can see it"


def prose(
    label: str, *, longest: int = LONGEST_NOTE, rows: int = 4, required: bool = False, hint: str = MARKDOWN
) -> Text:
    widget = forms.Textarea(attrs={"rows": rows})
    return Text(label=label, max_length=longest, required=required, help_text=hint, widget=widget)


def tick(label: str, hint: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, required=False, help_text=hint)


class StarPicker(forms.RadioSelect):
    template_name = "journal/star_picker.html"


class Tags(Text):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return str(super().clean(value)).split(",")


class ViewingForm(forms.Form):
    """Its fields are those of a `Log`."""

    watched_on = forms.DateField(
        label="Watched on",
        required=False,
        help_text="Leave it empty if you do not remember.",
        widget=forms.DateInput(format="%Y-%m-%d", attrs={"type": "date"}),
    )
    is_rewatch = tick("I had seen it before")
    stars = forms.TypedChoiceField(
        label="Stars that day",
        choices=[*((stars, f"{stars:g} stars") for stars in STARS), ("", "No stars")],
        coerce=float,
        empty_value=None,
        required=False,
        widget=StarPicker,
    )
    as_rating = tick("Make them my rating of the film")
    tags = Tags(required=False, widget=forms.TextInput(attrs={"placeholder": "cinema, with mum, 35mm"}))
    note = prose("Note", rows=2, hint="Unless the entry is private, others can read it in your diary and their feeds.")
    review = prose("Review", longest=LONGEST_REVIEW, hint=f"It shows on the film’s page. {MARKDOWN}")
    has_spoilers = tick("Hide the whole review, as it has spoilers")
    private = tick("Only I can see this entry", "A private entry never changes a rating that you share.")


class ReviewForm(forms.Form):
    text = prose("Your review", longest=LONGEST_REVIEW, rows=10, required=True)
    has_spoilers = tick("Hide the whole review, as it has spoilers")
    private = tick(PRIVATE)


class ListForm(forms.Form):
    name = Text(max_length=LONGEST_LIST_NAME)
    description = prose("Description")
    is_ranked = tick("Ranked: number the films")
    private = tick(PRIVATE, "Otherwise, it is seen by whoever can see your profile.")


class NoteForm(forms.Form):
    note = prose("Note", rows=5)


def form_for(kind: type[forms.Form], data: Any, record: object, **initial: Any) -> forms.Form:
    """A form that starts from a record's fields of the same names, if there is a record."""
    known = {name: getattr(record, name) for name in kind.base_fields if name not in initial and hasattr(record, name)}
    return kind(data or None, initial=known | initial)
