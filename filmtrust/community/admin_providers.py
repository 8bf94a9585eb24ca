"""OpenID Connect providers in the admin. Saving one sends no request."""

from typing import Any
from urllib.parse import urlsplit

from allauth.socialaccount.models import SocialAccount, SocialApp
from django import forms
from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.html import format_html
from django.views.decorators.debug import sensitive_post_parameters

from filmtrust.community.admin_guard import ForAdminsOnly, Guarded
from filmtrust.core.links import full_url

PROTOCOL = "openid_connect"
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class ProviderForm(forms.ModelForm):  # type: ignore[type-arg]
    provider_id = forms.SlugField(
        label="Short name", max_length=40, help_text="Such as “work”. It goes in the redirect address, and is for good."
    )
    issuer = forms.URLField(
        assume_scheme="https",
        max_length=500,
        widget=forms.URLInput({"class": "vURLField"}),
        help_text="The provider's address, such as https://id.example.org/realms/club. It is for good.",
    )
    new_secret = forms.CharField(
        label="Client secret",
        max_length=191,
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password", "class": "vTextField"}),
        help_text="It is never shown again. Leave it empty to keep the saved one.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:  # by moving it to a server of their own, an admin could sign in as its members, unlogged
            self.initial["issuer"] = self.instance.settings["server_url"]
            self.fields["issuer"].disabled = self.fields["provider_id"].disabled = True

    def clean_provider_id(self) -> str:
        name = str(self.cleaned_data["provider_id"])
        if name == PROTOCOL or SocialApp.objects.filter(provider_id=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("That name is taken.")
        return name

    def clean_issuer(self) -> str:
        address = urlsplit(self.cleaned_data["issuer"])
        if address.scheme != "https" and not (address.scheme == "http" and address.hostname in LOOPBACK):
            raise forms.ValidationError("It must start with https://, unless it is on this computer.")
        return str(address.geturl()).rstrip("/")


class ProviderAdmin(ForAdminsOnly, Guarded):
    form = ProviderForm
    fields = ["name", "provider_id", "issuer", "client_id", "new_secret"]
    change_form_template = "admin/provider.html"

    def get_list_display(self, request: HttpRequest) -> Any:
        @admin.display(description="Redirect address, to give the provider")
        def redirect_address(app: SocialApp) -> str:
            callback = reverse("openid_connect_callback", args=[app.provider_id])
            return format_html("<code>{}</code>", full_url(request, callback))

        return ["name", redirect_address, "members"]

    def members(self, app: SocialApp) -> int:
        return int(_identities(app).count())

    @method_decorator(sensitive_post_parameters("new_secret"))
    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        callback = full_url(request, reverse("openid_connect_callback", args=["SHORT-NAME"]))
        return super().changeform_view(
            request, object_id, form_url, {"title": "Sign-in provider", "callback": callback}
        )

    def save_model(self, request: HttpRequest, obj: SocialApp, form: Any, change: bool) -> None:
        if not change:
            _identities(obj).delete()  # any that were made as a namesake was being deleted
        obj.provider, obj.settings = PROTOCOL, obj.settings | {"server_url": form.cleaned_data["issuer"]}
        obj.secret = form.cleaned_data["new_secret"] or obj.secret
        obj.save()

    def describe_deletion(self, obj: SocialApp) -> str:
        return f"{obj}. Members who sign in with it: {self.members(obj)}. Any with no password will need a reset link."

    @transaction.atomic
    def delete_model(self, request: HttpRequest, obj: SocialApp) -> None:
        _identities(obj).delete()
        obj.delete()

    def delete_queryset(self, request: HttpRequest, queryset: Any) -> None:
        for app in queryset:
            self.delete_model(request, app)


def _identities(app: SocialApp) -> Any:
    return SocialAccount.objects.filter(provider=app.provider_id)
