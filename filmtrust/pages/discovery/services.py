from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from filmtrust.lookups.streaming import MINE, Services
from filmtrust.pages.base import MemberRequest, action
from filmtrust.recommendations.services import MOST_SUBSCRIPTIONS


def my_services(request: MemberRequest) -> HttpResponse:
    services = _on_offer(request)
    return render(request, "discovery/services.html", {"services": services, "most": MOST_SUBSCRIPTIONS})


@action
def save_services(request: MemberRequest) -> HttpResponse:
    services = _on_offer(request)
    ticked = [pk for pk in services.names if str(pk) in request.POST.getlist("service")]
    services.subscribe(ticked)
    return redirect(reverse("picks", query={"service": MINE} if ticked else None))


def _on_offer(request: MemberRequest) -> Services:
    services = Services(request.user)
    if not services.names:
        raise Http404
    return services
