from django.urls import path

from filmtrust.api import films, imports, me, ratings, recommendations, trust

app_name = "api"
urlpatterns = [
    path("me/", me.Me.as_view(), name="me"),
    path("films/", films.Films.as_view(), name="films"),
    path("films/<int:film_id>/", films.OneFilm.as_view(), name="film"),
    path("recommendations/", recommendations.Recommendations.as_view(), name="recommendations"),
    path("predictions/", recommendations.Predictions.as_view(), name="predictions"),
    path("ratings/<int:film_id>/", ratings.OwnRating.as_view(), name="rating"),
    path("trust/<str:username>/", trust.OwnTrust.as_view(), name="trust"),
    path("imports/", imports.Imports.as_view(), name="imports"),
    path("imports/<int:import_id>/", imports.OneImport.as_view(), name="import"),
    path("imports/<int:import_id>/items/", imports.Items.as_view(), name="import_items"),
    path("imports/<int:import_id>/items/<int:item_id>/", imports.OneItem.as_view(), name="import_item"),
    path("imports/<int:import_id>/<slug:command>/", imports.ImportCommand.as_view(), name="import_command"),
    path("export/", imports.Export.as_view(), name="export"),
]
