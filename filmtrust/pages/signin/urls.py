"""Only those of allauth's routes that the site uses."""

from collections.abc import Callable

from allauth.account.decorators import reauthentication_required
from allauth.mfa.totp import views as totp
from allauth.socialaccount import views as social
from csp.decorators import csp_update
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import include, path
from django.utils.module_loading import import_string

from filmtrust.pages.signin import providers, views


def _on_demand(name: str) -> Callable[[HttpRequest], HttpResponse]:
    """These views import a library for security keys, which costs every process time and memory."""

    def view(request: HttpRequest) -> HttpResponse:
        response: HttpResponse = import_string(f"allauth.mfa.base.views.{name}")(request)
        return response

    return view


with_qr_code = csp_update({"img-src": ["data:"]})

urlpatterns = [
    path("", include("allauth.account.urls")),
    path("reauthenticate/provider/", views.confirm_by_provider, name="confirm_by_provider"),
    path("leave/", views.leave_without_password, name="leave_without_password"),
    path("2fa/", _on_demand("index"), name="mfa_index"),
    path("2fa/authenticate/", login_not_required(_on_demand("authenticate")), name="mfa_authenticate"),
    path("2fa/reauthenticate/", _on_demand("reauthenticate"), name="mfa_reauthenticate"),
    path("2fa/totp/activate/", with_qr_code(totp.activate_totp), name="mfa_activate_totp"),
    path("2fa/totp/deactivate/", totp.deactivate_totp, name="mfa_deactivate_totp"),
    path("2fa/recovery-codes/", include("allauth.mfa.recovery_codes.urls")),
    path("providers/", reauthentication_required(social.connections), name="socialaccount_connections"),
    path("providers/signup/", social.signup, name="socialaccount_signup"),
    path("providers/cancelled/", social.login_cancelled, name="socialaccount_login_cancelled"),
    path("oidc/<slug:provider_id>/login/", providers.start, name="openid_connect_login"),
    path("oidc/<slug:provider_id>/login/callback/", providers.callback, name="openid_connect_callback"),
]
