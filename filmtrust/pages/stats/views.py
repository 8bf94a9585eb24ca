from django.http import HttpResponse

from filmtrust.pages.base import Request, member_or_404, open_to_visitors
from filmtrust.pages.journal.tabs import render_tab


@open_to_visitors
def statistics(request: Request, username: str) -> HttpResponse:
    return render_tab(request, member_or_404(request, username), "journal/tab.html", {})
