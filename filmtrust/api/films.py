"""The catalogue, and looking for films beyond it."""

from typing import Any

from django.core.files.storage import storages
from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from rest_framework.serializers import BooleanField, CharField, DictField, FloatField, IntegerField, ListField

from filmtrust.api.base import View, operation
from filmtrust.api.fields import Choice, FilmReply, HistogramReply, Shape, optional_text, search_text
from filmtrust.api.paging import PageQuery, paged
from filmtrust.films.browsing import RUNTIMES, Order, Wish, browse, has_rare_genre, search_within
from filmtrust.films.candidates import CANDIDATES
from filmtrust.films.facts import FIRST_YEAR, GENRES, LONGEST_RUNTIME, LONGEST_TITLE, last_year
from filmtrust.films.models import Film, Genre
from filmtrust.films.search import LONGEST_QUERY
from filmtrust.films.selectors import facts_of, film_or_404
from filmtrust.films.services import add_film
from filmtrust.lookups import selectors as lookups
from filmtrust.lookups import services as lookup_services
from filmtrust.lookups.models import Search, Service
from filmtrust.ratings.averages import film_histogram
from filmtrust.ratings.diary.selectors import has_seen
from filmtrust.ratings.lists.selectors import on_watchlist
from filmtrust.ratings.selectors import own_stars
from filmtrust.recommendations.selectors import well_known_films
from filmtrust.recommendations.similar import similar_films

MOST_SIMILAR = 30


class WishInput(Shape):
    genre = Choice(GENRES, required=False)
    decade = Choice(range(1870, 2100, 10), required=False)
    runtime = Choice(RUNTIMES, required=False, help_text="Under 90 minutes, up to 2 hours, or over 2 hours.")
    director = optional_text(LONGEST_TITLE)


class FilmsQuery(WishInput, PageQuery):
    q = search_text("A title, a director or an IMDb id. The best matches come first, whatever the order.")
    order = Choice([order.value for order in Order], default="known")


class FilmInput(Shape):
    title = CharField(max_length=LONGEST_TITLE)
    year = IntegerField(min_value=FIRST_YEAR, max_value=last_year(), allow_null=True, required=False)
    director = optional_text(LONGEST_TITLE, help_text="Separate several with commas.")
    runtime = IntegerField(min_value=1, max_value=LONGEST_RUNTIME, allow_null=True, required=False)
    genres = ListField(child=Choice(GENRES), max_length=len(GENRES), default=list)


class FilmHistogramReply(HistogramReply):
    weighted = BooleanField(
        source="is_weighted", help_text="If so, new accounts count for less in `average` and `counts`, but not `total`."
    )


class FullFilmReply(FilmReply):
    original_title = CharField()
    other_titles = ListField(child=CharField(), source="facts.other_titles")
    directors = ListField(child=CharField(), source="facts.directors")
    genres = ListField(child=CharField(), source="facts.genres")
    runtime = IntegerField(allow_null=True)
    country = CharField()
    tmdb_id = IntegerField(allow_null=True)
    popularity = IntegerField()
    synopsis = CharField(source="details.listing.synopsis", allow_null=True, help_text="From TMDB.")
    offers = DictField(child=ListField(child=CharField()), source="details.offers", help_text="From JustWatch.")
    has_poster = BooleanField(source="poster")
    fetching = BooleanField(help_text="Whether a worker is fetching its details.")
    ratings = FilmHistogramReply()
    my_stars = FloatField(allow_null=True)
    seen = BooleanField()
    on_watchlist = BooleanField()


class LookupInput(Shape):
    q = CharField(max_length=LONGEST_QUERY)


class FindReply(Shape):
    service = Choice(Service.values)
    title = CharField(source="facts.title")
    year = IntegerField(source="facts.year", allow_null=True)
    directors = ListField(child=CharField(), source="facts.directors")
    imdb_id = CharField(source="facts.imdb_id", allow_null=True)
    film = IntegerField(allow_null=True, help_text="Its id, if the catalogue has it.")


class LookupReply(Shape):
    id = IntegerField(source="search.pk")
    q = CharField(source="search.query")
    pending = BooleanField(source="search.is_pending", help_text="Read it again until this is false.")
    has_more = BooleanField(source="search.has_more")
    silent = ListField(child=CharField(), source="search.silent", help_text="The services that have not answered.")
    finds = FindReply(many=True, help_text="Their positions count from 0.")


class FilmView(View):
    def in_full(self, film: Film) -> dict[str, Any]:
        return vars(film) | {
            "poster": bool(film.poster),
            "facts": facts_of([film.pk])[film.pk],
            "details": lookups.details_of(film),
            "fetching": lookups.is_being_fetched(film),
            "ratings": film_histogram(film),
            "my_stars": own_stars(self.member, [film.pk]).get(film.pk),
            "seen": has_seen(self.member, film),
            "on_watchlist": bool(on_watchlist(self.member, [film.pk])),
        }


class Films(FilmView):
    @operation(paged(FilmReply), query=FilmsQuery)
    def get(self, q: str, order: str, **filters: Any) -> Any:
        """Search or browse the catalogue"""
        wish = Wish(**filters)
        if q:
            return self.pager.reply(self.pager.among(search_within(wish, q, CANDIDATES), lambda film: film.pk))
        chosen, is_rare, rows = Order(order), has_rare_genre(wish), self.pager.window
        return self.pager.reply(self.pager.fetch(lambda: browse(wish, chosen, is_rare)[rows]))

    @operation(FullFilmReply, body=FilmInput, status=201)
    def post(self, genres: list[str], **facts: Any) -> Any:
        """Add a film"""
        return self.in_full(add_film(Film(**facts), [Genre.objects.get_or_create(name=name)[0] for name in genres]))


class WellKnown(View):
    @operation(paged(FilmReply), query=PageQuery)
    def get(self) -> Any:
        """The films most rated here, for a newcomer to start with"""
        return self.pager.reply(self.pager.numbered(well_known_films))


class OneFilm(FilmView):
    @operation(FullFilmReply)
    def get(self, film_id: int) -> Any:
        """A film

        The id of a merged film leads to the kept one, on every path.
        """
        return self.in_full(film_or_404(film_id))


class Similar(View):
    @operation(paged(FilmReply), query=PageQuery)
    def get(self, film_id: int) -> Any:
        """Films like it"""
        return self.pager.reply(self.pager.among(similar_films(film_or_404(film_id), MOST_SIMILAR), lambda one: one.pk))


class Poster(View):
    @operation("image/*")
    def get(self, film_id: int) -> FileResponse:
        """Its poster, if TMDB has sent one"""
        name = film_or_404(film_id).poster
        if not (name and storages["posters"].exists(name)):
            raise Http404
        return FileResponse(storages["posters"].open(name), content_type=f"image/{name.rpartition('.')[2]}")


class Details(FilmView):
    @operation(FullFilmReply, status=202)
    def post(self, film_id: int) -> Any:
        """Have its details fetched, if a film data service is on and they are due"""
        film = film_or_404(film_id)
        if lookups.is_due(film):
            lookup_services.request_details(film.pk)
        return self.in_full(film)


class LookupView(FilmView):
    def search(self, search_id: int) -> Search:
        return get_object_or_404(Search.objects.visible_to(self.member), pk=search_id)


class Lookups(View):
    @operation(LookupReply, body=LookupInput, status=202)
    def post(self, q: str) -> Any:
        """Look for a film in the film data services"""
        return _with_finds(lookup_services.start_search(self.member, q))


class Lookup(LookupView):
    @operation(LookupReply)
    def get(self, search_id: int) -> Any:
        """What a look-up has found"""
        return _with_finds(self.search(search_id))


class MoreFinds(LookupView):
    @operation(LookupReply, status=202)
    def post(self, search_id: int) -> Any:
        """Ask for more finds"""
        lookup_services.extend_search(self.search(search_id))
        return _with_finds(self.search(search_id))


class AddFind(LookupView):
    @operation(FullFilmReply)
    def post(self, search_id: int, position: int) -> Any:
        """Add a find to the catalogue"""
        return self.in_full(film_or_404(lookup_services.add_found(self.search(search_id), position)))


def _with_finds(search: Search) -> dict[str, Any]:
    return {"search": search, "finds": lookups.finds_of(search)}
