from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render

from filmtrust.accounts import services
from filmtrust.accounts.selectors import open_invitations
from filmtrust.community import simulation
from filmtrust.core.errors import RefusedError
from filmtrust.core.links import full_url
from filmtrust.core.paging import page_of
from filmtrust.pages.base import MemberRequest, action, page_number
from filmtrust.pages.forms import InvitationForm


def invitations(request: MemberRequest) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            made = services.invite(request.user, **form.cleaned_data)
        except RefusedError as error:
            form.add_error(None, str(error))
        else:
            return redirect(f"{request.path}#link-{made.pk}")
    page = page_of(open_invitations().filter(inviter=request.user).order_by("-pk"), page_number(request), 20)
    context = {
        "form": form,
        "page": page,
        "links": [(one, full_url(request, one.get_absolute_url())) for one in page.items],
        "is_local": not settings.SITE_URL,
        "offer_removal": request.user.is_superuser and simulation.has_simulation(),
    }
    return render(request, "accounts/invitations.html", context)


@action
def withdraw(request: MemberRequest, invitation_id: int) -> HttpResponse:
    services.withdraw_invitation(request.user, invitation_id)
    return redirect("invitations")


@action
def remove_simulation(request: MemberRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise PermissionDenied
    simulation.remove_simulation()
    messages.success(request, "The simulated community is gone. Your own ratings are as you left them.")
    return redirect("invitations")
