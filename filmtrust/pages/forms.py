from typing import Any

from django import forms
from django.forms import renderers
from django.template.loader import get_template

from filmtrust.accounts.models import Invitation, Member
from filmtrust.films.models import Film


class Renderer(renderers.Jinja2):
    """Django's widgets come from its own Jinja2 templates, which are quicker, and the rest from the site's engines."""

    form_template_name = "components/form.html"

    def get_template(self, template_name: str) -> Any:
        return (super().get_template if template_name.startswith("django/forms/") else get_template)(template_name)


class Text(forms.CharField):
    """Counts a line break as one character, as the browser did, and takes invisible text as none."""

    def to_python(self, value: Any) -> str:
        text = (super().to_python(value) or "").replace("\r\n", "\n")
        return text if any(letter.isprintable() and not letter.isspace() for letter in text) else ""


class FilmForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Film
        fields = ["title", "year", "director", "runtime", "genres"]
        field_classes = {"title": Text, "director": Text}
        widgets = {"genres": forms.CheckboxSelectMultiple(attrs={"class": "chips"})}


class ProfileForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Member
        fields = ["display_name", "bio", "visibility"]
        field_classes = {"display_name": Text, "bio": Text}
        labels = {"visibility": "Who can see my profile, ratings, diary, reviews and lists"}
        widgets = {"bio": forms.Textarea(attrs={"rows": 3}), "visibility": forms.RadioSelect}


class InvitationForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Invitation
        fields = ["note", "follow_invitee"]
        help_texts = {"note": "A reminder that only you will see."}


class LeaveForm(forms.Form):
    password = forms.CharField(
        label="Your password", strip=False, widget=forms.PasswordInput(attrs={"autocomplete": "current-password"})
    )
