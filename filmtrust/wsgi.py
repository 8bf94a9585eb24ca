import logging
import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.wsgi import get_wsgi_application

from filmtrust.core.proxy import undo_proxy

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "filmtrust.settings")
_django = get_wsgi_application()
log = logging.getLogger(__name__)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    undo_proxy(environ)
    _drop_charset(environ)
    try:
        return _django(environ, start_response)
    except Exception:  # the web server would log its message
        log.exception("A request failed, and so did its error page.")
        headers = [("Content-Type", "text/plain"), ("Content-Security-Policy", "default-src 'none'")]
        start_response("500 Internal Server Error", headers)
        return [b"The site failed."]


def _drop_charset(environ: WSGIEnvironment) -> None:
    """Everything is UTF-8. Django would try any codec that a request names, even `hex`, before any middleware runs."""
    kind, *parameters = environ.get("CONTENT_TYPE", "").split(";")
    boundary = [parameter for parameter in parameters if parameter.strip().lower().startswith("boundary=")]
    environ["CONTENT_TYPE"] = ";".join([kind, *boundary])
