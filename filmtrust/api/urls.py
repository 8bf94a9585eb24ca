from django.urls import path

from filmtrust.api import films, me, ratings, recommendations, trust

app_name = "api"
urlpatterns = [
    path("me/", me.Me.as_view(), name="me"),
    path("films/", films.FilmSearch.as_view(), name="films"),
    path("recommendations/", recommendations.Recommendations.as_view(), name="recommendations"),
    path("predictions/", recommendations.Predictions.as_view(), name="predictions"),
    path("ratings/<int:film_id>/", ratings.OwnRating.as_view(), name="rating"),
    path("trust/<str:username>/", trust.OwnTrust.as_view(), name="trust"),
]
