from django.urls import path

from filmtrust.pages.discovery import genres

urlpatterns = [
    path("people/<str:username>/trust/genres/", genres.genre_trust, name="genre_trust"),
    path("people/<str:username>/trust/genres/set/", genres.set_genre_trust, name="set_genre_trust"),
]
