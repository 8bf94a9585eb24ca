from django.urls import path

from filmtrust.pages import picks
from filmtrust.pages.discovery import dismissals, genres, services, similar

urlpatterns = [
    path("picks/overlooked/", picks.overlooked, name="overlooked"),
    path("picks/overrated/", picks.overrated, name="overrated"),
    path("picks/not-interested/", dismissals.dismissed, name="dismissed"),
    path("picks/services/", services.my_services, name="my_services"),
    path("picks/services/save/", services.save_services, name="save_services"),
    path("films/<int:film_id>/dismiss/", dismissals.dismiss, name="dismiss"),
    path("films/<int:film_id>/dismiss/undo/", dismissals.undo, name="undo_dismissal"),
    path("films/<int:film_id>/similar/", similar.similar, name="similar_films"),
    path("people/<str:username>/trust/genres/", genres.genre_trust, name="genre_trust"),
    path("people/<str:username>/trust/genres/set/", genres.set_genre_trust, name="set_genre_trust"),
]
