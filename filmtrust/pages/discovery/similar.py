from django.http import HttpResponse

from filmtrust.films.selectors import film_or_404
from filmtrust.pages.base import Request, open_to_visitors, render_page
from filmtrust.pages.cards import cards_for
from filmtrust.recommendations.similar import similar_films

IN_A_SECTION, ON_A_PAGE = 10, 30


@open_to_visitors
def similar(request: Request, film_id: int) -> HttpResponse:
    film, count = film_or_404(film_id), IN_A_SECTION if request.htmx else ON_A_PAGE
    context = {"film": film, "cards": cards_for(request.user, similar_films(film, count))}
    return render_page(request, "discovery/similar.html", "cards", context)
