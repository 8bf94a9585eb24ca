from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse

from filmtrust.core.models import Site


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    """Redis and the workers are left out, as pages work without them."""
    try:
        Site.objects.exists()
    except DatabaseError:
        return HttpResponse("The database does not answer.", content_type="text/plain", status=503)
    return HttpResponse("ok", content_type="text/plain")
