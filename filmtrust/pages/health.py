from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse

from filmtrust.core.models import Site


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    Site.objects.exists()  # fails unless the database answers
    return HttpResponse("ok", content_type="text/plain")
